"""`start` and `retry`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from apps.cli.output import JsonFlag, say
from apps.cli.pack.framing_options import RATIOS_HELP
from apps.cli.shared import (
    Budget,
    KindName,
    NoWait,
    PackId,
    items_in,
    numbers_in,
    validated,
    with_context,
)

if TYPE_CHECKING:
    from apps.operations.context import AppContext
    from apps.operations.pack.status import PackStatus


def _for_gemini(metavar: str | None, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        metavar=metavar, help=text, rich_help_panel="When Gemini makes the art"
    )
    return option


def start(
    theme: Annotated[
        str, typer.Argument(help="What the pack is, as a buyer would search for it.")
    ] = "",
    art: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of your own art, or one file.")
    ] = None,
    ai: Annotated[
        bool | None, typer.Option("--ai/--no-ai", help="Whether AI was used to make your art.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of your files' titles, artists, tags and prices."),
    ] = None,
    each: Annotated[
        bool, typer.Option("--each", help="Make a separate listing for each artwork.")
    ] = False,
    reuse: Annotated[
        list[str] | None,
        typer.Option(
            "--from", metavar="ID[:N,N]", help="Reuse another pack's art. May be repeated."
        ),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Copy a listing's art, price, tags and photo choices."),
    ] = None,
    new_tags: Annotated[
        bool, typer.Option("--new-tags", help="With --like: write tags for the new theme.")
    ] = False,
    patterns: Annotated[
        bool, typer.Option("--patterns", help="Draw geometric prints, to try ShopForge out.")
    ] = False,
    count: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many artworks. Default: 6, or all of your own."),
    ] = None,
    kind: KindName = None,
    style: Annotated[
        str, typer.Option(metavar="TEXT", help="The art's style, such as boho or mid-century.")
    ] = "",
    pack_id: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="The pack's id. Default: made from the theme."),
    ] = None,
    scenes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of your own mockup scenes.")
    ] = None,
    link: Annotated[
        str, typer.Option(metavar="URL", help="Where buyers will find the full set of prints.")
    ] = "",
    ratio: Annotated[
        list[str] | None,
        typer.Option(metavar="R,R", help=f"Of {RATIOS_HELP}. Default: those that suit the art."),
    ] = None,
    budget: Budget = None,
    palette: Annotated[
        str, _for_gemini("TEXT", "The art's colours, such as 'sage, cream and ochre'.")
    ] = "",
    orientation: Annotated[
        Literal["portrait", "landscape", "square", "mixed"] | None,
        _for_gemini(None, "The art's shape. Default: portrait, or mixed for a gallery wall."),
    ] = None,
    occasion: Annotated[
        str, _for_gemini("TEXT", "What it is for, such as Easter or a new baby.")
    ] = "",
    notes: Annotated[str, _for_gemini("TEXT", "Anything else that you want or do not want.")] = "",
    prompts: Annotated[Path | None, _for_gemini("FILE", "Your own prompts, one to a line.")] = None,
    reference: Annotated[
        list[Path] | None,
        _for_gemini("IMAGE", "An image of yours whose look the art should follow."),
    ] = None,
    upscale: Annotated[
        bool, typer.Option("--upscale", help="Have Gemini upscale the kept AI art, at a cost.")
    ] = False,
    upscaler: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Upscale on this computer, with this Real-ESRGAN ONNX model."
        ),
    ] = None,
    economy: Annotated[
        bool, typer.Option("--economy", help="Pay half price for Gemini's art. It can take hours.")
    ] = False,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Start a pack: one listing, made of your own art or of art that Gemini draws."""
    from apps.operations.pack.intake import take_in
    from apps.operations.pack.request import PackRequest, origin_in
    from shopforge.home import Home

    if like and not theme:
        from apps.operations.pack.reuse import theme_of_pack

        theme = with_context(lambda context: theme_of_pack(context, like), mentions_standby=False)
    request = validated(
        PackRequest,
        theme=theme,
        style=style,
        kind=kind,
        art=art,
        sheet=sheet,
        ai=ai,
        each=each,
        reuse=[origin_in(text) for text in reuse or ()],
        like=like,
        new_tags=new_tags,
        patterns=patterns,
        count=count,
        id=pack_id,
        scenes=scenes,
        link=link,
        ratios=items_in(ratio),
        budget=budget,
        upscale=upscale,
        upscaler=upscaler,
        economy=economy,
        direction={
            "palette": palette,
            **({"orientation": orientation} if orientation else {}),
            "occasion": occasion,
            "notes": notes,
        },
        prompts=prompts,
        references=reference,
    )
    # Before the stack starts, so that a refusal is quick.
    intake = take_in(request, Home.locate(), say)
    if each:
        from apps.cli.pack.batches import start_each

        start_each(intake, wait=not no_wait, as_json=as_json)
        return

    from apps.cli.pack.report import report, watch
    from apps.operations.pack import start as operation

    async def work(context: "AppContext") -> "PackStatus":
        return await watch(context, await operation.start(context, intake, say), wait=not no_wait)

    report(with_context(work), as_json)


def retry(
    pack_id: PackId,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="N,N", help="Go on without these artworks.")
    ] = None,
    no_wait: NoWait = False,
    as_json: JsonFlag = False,
) -> None:
    """Continue a failed, rejected or held pack. Finished work and your choices are kept."""
    from apps.cli.pack.report import report, watch
    from apps.operations.pack import retry as operation

    async def work(context: "AppContext") -> "PackStatus":
        await operation.retry(context, pack_id, tuple(numbers_in("--drop", drop) or ()))
        return await watch(context, pack_id, wait=not no_wait)

    report(with_context(work), as_json)
