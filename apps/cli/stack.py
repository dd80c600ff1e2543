"""`up`, `down` and `doctor`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invocation import command_name
from apps.cli.output import JsonFlag, say, show, show_json
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from shopforge.home import Home

STATUS_COLOURS = {"ok": None, "note": "yellow", "problem": "red"}


def up(
    at_login: Annotated[
        bool | None,
        typer.Option("--at-login/--not-at-login", help="Also start whenever you log in, or not."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Start ShopForge's local servers and its dashboard, in the background."""
    import asyncio

    from apps.stack.addresses import addresses_of
    from apps.stack.control import ensure_running, worker_trouble
    from apps.stack.probes import postgres_version, retention, wait_for_local_worker
    from shopforge.home import Home

    home = Home.locate()
    endpoints = ensure_running(home, say)
    if at_login is not None:
        _set_start_at_login(home, at_login, is_local=bool(endpoints.pids))
    if not endpoints.pids:
        asyncio.run(postgres_version(endpoints))
        asyncio.run(retention(home, endpoints))
        say(
            "Started nothing: TEMPORAL_ADDRESS and DATABASE_URL name your own servers, and both "
            f"answer. `{command_name()} worker` runs a worker for them."
        )
    elif trouble := worker_trouble(home):
        # Starting the stack has already said why, on standard error.
        if as_json:
            show_json({"error": trouble})
        raise typer.Exit(1)
    else:
        asyncio.run(wait_for_local_worker(home, endpoints))

    addresses = addresses_of(home, endpoints, say)
    if as_json:
        show_json(asdict(addresses))
        return
    lines = (
        ("Shop", home.root),
        ("Dashboard", addresses.dashboard),
        ("Storefront", addresses.storefront),
    )
    details = (
        ("Logs", endpoints.pids and home.logs),
        ("Temporal", addresses.temporal),
        ("Temporal UI", addresses.temporal_ui),
    )
    show("\n".join(f"{label:<12} {place}" for label, place in lines if place))
    show("\nOnly for troubleshooting:")
    show("\n".join(f"  {label:<12} {place}" for label, place in details if place))


def _set_start_at_login(home: "Home", is_wanted: bool, *, is_local: bool) -> None:
    from apps.stack.desktop import start_at_login, stop_starting_at_login

    if not is_wanted:
        stop_starting_at_login(home)
        say("ShopForge will not start when you log in.")
    elif is_local:
        say(f"ShopForge will start when you log in, by {start_at_login(home)}.")
        say(f"It will then have only the keys that are in {home.keys_file}.")
    else:
        raise UnusableInputError("--at-login is for the local servers, and you use your own.")


def down() -> None:
    """Stop the local servers. Packs carry on at the next start."""
    from apps.stack.control import stop
    from shopforge.home import Home

    if stop(Home.locate()):
        show("Stopped the local servers. Packs carry on where they were at the next start.")
    else:
        show("The local servers are not running.")


def doctor(
    vendor: Annotated[
        str | None,
        typer.Argument(
            help="Only gemini, claude, etsy, pinterest, bucket, webhook, stripe or printful."
        ),
    ] = None,
    live: Annotated[
        bool,
        typer.Option(
            "--live",
            help="Try each vendor that has keys, for under a cent in all. Starts the servers.",
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Say what works, what is missing and how to get it."""
    from apps.operations.keys import offer_named
    from apps.stack.doctor import examine
    from shopforge.home import Home

    only = None if vendor is None else offer_named(vendor)
    findings = []
    for finding in examine(Home.locate(), only, live=live, say=say):
        findings.append(finding)
        if not as_json:
            label = f"{finding.status:<8} {finding.name:<10} "
            text = "\n".join(filter(None, [finding.detail, finding.remedy]))
            aligned = text.replace("\n", "\n" + " " * len(label))
            show(label + aligned, colour=STATUS_COLOURS[finding.status])
    if as_json:
        show_json([asdict(finding) for finding in findings])
    if any(finding.status == "problem" for finding in findings):
        raise typer.Exit(1)
