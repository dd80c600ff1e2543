"""What the commands that need the stack share."""

import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from apps.cli.output import say
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from apps.operations.context import AppContext

Result = TypeVar("Result")
Model = TypeVar("Model", bound="BaseModel")

PackId = Annotated[str, typer.Argument(metavar="ID", help="The pack's id.")]
Budget = Annotated[
    str | None, typer.Option(metavar="USD", help="The most to spend on AI models, in US dollars.")
]
KindName = Annotated[
    Literal["print", "gallery", "tv"] | None,
    typer.Option(
        case_sensitive=False,
        help="Prints, a gallery wall with a hanging plan, or Frame TV art. A theme can name it.",
    ),
]
NoWait = Annotated[
    bool,
    typer.Option("--no-wait", help="Return at once, and let the work finish in the background."),
]


def text_option(metavar: str, help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=help_text)
    return option


def with_context(
    work: Callable[["AppContext"], Awaitable[Result]],
    *,
    mentions_standby: bool = True,
    if_stopped: str = "Stopped watching. Any pack that had begun goes on: `status` shows it.",
) -> Result:
    import asyncio

    from apps.operations.context import open_context
    from services.common.standby import find_standby
    from shopforge.messages.standby import NOTICE, REMEDY

    # Not returned, as Python 3.11's `asyncio.run` would spend time on the result's `repr`.
    results: list[Result] = []

    async def opened() -> None:
        async with open_context(say) as context:
            if mentions_standby and await find_standby(context.database):
                say(f"{NOTICE} {REMEDY}")
            results.append(await work(context))

    try:
        asyncio.run(opened())
    except KeyboardInterrupt:
        say(f"\n{if_stopped}")
        sys.exit(130)
    return results[0]


def validated(kind: type[Model], /, **fields: object) -> Model:
    """Builds a message from the options that were given."""
    with explaining_invalid_input():
        return kind.model_validate({k: v for k, v in fields.items() if v is not None})


@contextmanager
def explaining_invalid_input() -> Iterator[None]:
    """Turns pydantic's refusal of a value into an error that is written for the owner."""
    try:
        yield
    except ValueError as error:
        # Imported late, since `--help` does without pydantic.
        from pydantic import ValidationError

        from shopforge.messages.invalid import explain_invalid

        if isinstance(error, ValidationError):
            raise UnusableInputError(explain_invalid(error)) from error
        raise


def items_in(values: list[str] | None) -> list[str]:
    return [item.strip() for value in values or [] for item in value.split(",") if item.strip()]


def numbers_in(option: str, values: list[str] | None) -> list[int] | None:
    if not values:
        return None
    items = items_in(values)
    # An empty list must not turn `approve --drop "$NONE"` into a plain approval.
    if not items or not all(re.fullmatch("[0-9]{1,6}", item) for item in items):
        raise UnusableInputError(f"{option} takes artwork numbers, such as {option} 2,5.")
    return [int(item) for item in items]
