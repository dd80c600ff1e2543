"""The `shopforge merch` commands for the storefront, its checkout and its orders."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from apps.cli.help import Commands
from apps.cli.output import JsonFlag, say, show_result
from apps.cli.shared import with_context
from shopforge.errors import ShopForgeError

if TYPE_CHECKING:
    from apps.operations.context import AppContext
    from apps.operations.shirts.orders import Book, OrderDetails
    from shopforge.messages.shirts.orders import Order

commands = Commands()
PANEL = "Orders"

Number = Annotated[int, typer.Argument(metavar="ORDER", help="The order's number.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@commands.command(rich_help_panel=PANEL)
def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=1, max=65535, metavar="N", help="The port to listen on.")
    ] = 8481,
) -> None:
    """Serve the storefront in this terminal. `up` also serves one in the background."""
    from apps import serving
    from apps.storefront.app import open_app

    serving.serve("storefront", open_app, serving.listen_on(host, port))


@commands.command(rich_help_panel=PANEL)
def checkout(
    switch: Annotated[
        Literal["on", "off"] | None, typer.Argument(help="Leave it out to see the current setting.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Let the store take payments, or stop it. Orders already taken go on either way."""
    from apps.cli.shirts.order_report import checkout_json, checkout_lines
    from apps.operations.shirts import orders as operations

    async def work(context: "AppContext") -> "Book":
        if switch == "on":
            await operations.turn_checkout_on(context)
        elif switch == "off":
            await operations.turn_checkout_off(context)
        return await operations.order_book(context, limit=0)

    book = with_context(work)
    show_result(checkout_json(book), checkout_lines(book), as_json)


@commands.command(rich_help_panel=PANEL)
def orders(
    number: Annotated[
        int | None, typer.Argument(metavar="ORDER", help="Show this one in full.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="How many to list.")
    ] = 50,
    as_json: JsonFlag = False,
) -> None:
    """List the newest orders, and any that need you."""
    from apps.cli.shirts.order_report import book_json, book_lines
    from apps.operations.shirts import orders as operations

    if number is None:
        book = with_context(lambda context: operations.order_book(context, limit=limit))
        show_result(book_json(book), book_lines(book), as_json)
    else:
        _report_order(with_context(lambda context: operations.find_order(context, number)), as_json)


@commands.command(rich_help_panel=PANEL)
def refund(
    number: Number,
    amount: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="Refund only this much.")
    ] = None,
    yes: Yes = False,
    as_json: JsonFlag = False,
) -> None:
    """Give the buyer their money back. A full refund stops the print, if it still can."""
    from apps.operations.shirts import orders as operations
    from shopforge.shirts.order_acts import why_no_refund

    part = operations.amount_in(amount)
    question = f"Refund {part} of it?" if part else "Refund it in full?"
    order = _agreed(number, lambda _: question, why_no_refund, yes or as_json)
    _report_act(
        with_context(lambda context: operations.refund(context, number, part, order.revision)),
        as_json,
    )


@commands.command(rich_help_panel=PANEL)
def reorder(
    number: Number,
    printful_order: Annotated[
        int | None,
        typer.Option(metavar="ID", min=1, help="Follow an order you placed at Printful yourself."),
    ] = None,
    yes: Yes = False,
    as_json: JsonFlag = False,
) -> None:
    """Let a held order go to print, or print a shipped or cancelled one again, at your cost."""
    from apps.operations.shirts import orders as operations
    from shopforge.shirts.order_acts import why_no_reorder

    def question(order: "Order") -> str:
        if printful_order:
            return "Follow that order?"
        again = " again" if order.prints[-1].status == "shipped" else ""
        return f"Print it{again}? Printful will bill you."

    order = _agreed(number, question, why_no_reorder, yes or as_json)
    found = with_context(
        lambda context: operations.reorder(context, number, printful_order, order.revision)
    )
    _report_act(found, as_json)


@commands.command(rich_help_panel=PANEL)
def mark(
    number: Number,
    ending: Annotated[Literal["shipped", "cancelled"], typer.Argument(help="How it ended.")],
    yes: Yes = False,
    as_json: JsonFlag = False,
) -> None:
    """Say what became of an order that Printful has no record of."""
    from apps.operations.shirts import orders as operations
    from shopforge.shirts.order_acts import why_no_mark

    order = _agreed(number, lambda _: f"Mark it as {ending}?", why_no_mark, yes or as_json)
    _report_act(
        with_context(lambda context: operations.mark(context, number, ending, order.revision)),
        as_json,
    )


@commands.command(rich_help_panel=PANEL)
def dismiss(
    number: Annotated[
        int | None,
        typer.Argument(
            metavar="ORDER",
            help="The order's number. Leave it out for alarms about the whole store.",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Clear an alarm that you have dealt with at Stripe or Printful. It moves no money."""
    from apps.operations.shirts import orders as operations

    if number is None:
        ended = with_context(operations.dismiss_for_store)
        lines = [f"Dismissed: {alarm.reason}" for alarm in ended]
        nothing = "No alarm is about the whole store. For an order's alarm, give its number."
        dismissed = [alarm.model_dump(mode="json") for alarm in ended]
        show_result({"dismissed": dismissed}, lines or [nothing], as_json)
    else:
        order = with_context(lambda context: operations.find_order(context, number)).order
        _report_order(
            with_context(lambda context: operations.dismiss(context, number, order.revision)),
            as_json,
        )


@commands.command(rich_help_panel=PANEL)
def drain(as_json: JsonFlag = False) -> None:
    """Compare Stripe, the orders and Printful now. It also happens every ten minutes."""
    from apps.cli.shirts.order_report import drained_json
    from apps.operations.shirts import orders as operations

    drained = with_context(operations.drain)
    show_result(drained_json(drained), [operations.outcome_of(drained)], as_json)
    if drained.troubles:
        raise typer.Exit(1)


def _agreed(
    number: int,
    question: Callable[["Order"], str],
    why_not: Callable[["Order"], str | None],
    unasked: bool,
) -> "Order":
    """A slip in the number would move another buyer's money, so a terminal shows which it is."""
    from apps.cli.shirts.order_report import order_lines
    from apps.operations.shirts.orders import find_order

    found = with_context(lambda context: find_order(context, number))
    if not unasked and sys.stdin is not None and sys.stdin.isatty() and not why_not(found.order):
        say("\n".join(order_lines(found)))
        if not typer.confirm(question(found.order), err=True):
            raise ShopForgeError("Nothing was done.")
    return found.order


def _report_act(found: "OrderDetails", as_json: bool) -> None:
    from apps.operations.shirts.orders import UNDER_WAY
    from shopforge.shirts.order_moves import has_work

    _report_order(found, as_json)
    if has_work(found.order):
        say(UNDER_WAY)


def _report_order(found: "OrderDetails", as_json: bool) -> None:
    from apps.cli.shirts.order_report import order_json, order_lines

    show_result(order_json(found), order_lines(found), as_json)
