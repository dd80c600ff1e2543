"""`shopforge dashboard`: the address that logs the owner in."""

import sys
from typing import Annotated

import typer

from apps.cli.output import JsonFlag, say, show, show_json
from shopforge.errors import ShopForgeError, UnusableInputError

USUAL_PORT = 8420
# With no address of its own, the dashboard answers only to these names.
LOOPBACK_OF = {
    **dict.fromkeys(("127.0.0.1", "localhost", "0.0.0.0"), "127.0.0.1"),
    **dict.fromkeys(("::1", "::"), "[::1]"),
}


def dashboard(
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="With your own servers: the address to listen on."),
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            min=1, max=65535, metavar="N", help="With your own servers: the port to listen on."
        ),
    ] = USUAL_PORT,
    as_json: JsonFlag = False,
) -> None:
    """Open the dashboard in your browser."""
    from apps.stack.addresses import addresses_of
    from apps.stack.control import ensure_running
    from apps.stack.login import login_link
    from shopforge.home import Home

    home = Home.locate()
    endpoints = ensure_running(home, say)
    link = addresses_of(home, endpoints, say).dashboard
    if endpoints.pids:
        if link is None:
            raise ShopForgeError("The dashboard is not running. See `doctor`.")
        _offer(link, as_json)
        return

    from apps.dashboard.app import open_app
    from apps.serving import listen_on, serve

    if link is None and host not in LOOPBACK_OF:
        raise UnusableInputError(
            f"To serve on {host}, set SHOPFORGE_DASHBOARD_ADDRESS to the address you will open."
        )
    with listen_on(host, port) as listener:
        _offer(link or login_link(home, f"http://{LOOPBACK_OF[host]}:{port}"), as_json)
        serve("dashboard", open_app, listener)


def _offer(link: str, as_json: bool) -> None:
    import threading
    import webbrowser

    if as_json:
        show_json({"dashboard": link})
    else:
        show(link)
        say("This link logs in whoever opens it, so keep it to yourself.")
    sys.stdout.flush()
    if sys.stdout.isatty() and not as_json:
        # Some browsers keep their caller waiting.
        opening = threading.Thread(target=webbrowser.open, args=(link,), daemon=True)
        opening.start()
        opening.join(timeout=2)
