"""`shopforge prints`: print files for any images."""

from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.pack import other_size
from apps.cli.pack.framing_options import RATIOS_HELP, TRIM_HELP, read_ratios, read_spot, read_trim
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from shopforge.imaging.any_size import SizedPrint
    from shopforge.messages.pack.prints import PrintLayout
    from shopforge.pack.print_folder import Printed


# The library's own enum would bring pydantic into every `--help`.
class FitChoice(StrEnum):
    CROP = auto()
    BORDER = auto()


def prints(
    images: Annotated[
        list[Path] | None, typer.Argument(metavar="IMAGE", help="Image files, or folders of them.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder to write to, or with --size the file."),
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="One file at any size: 13x19, 50x70cm, A3 or A3+."),
    ] = None,
    pack: Annotated[
        str | None, typer.Option(metavar="ID", help="With --size: take the art from this pack.")
    ] = None,
    artwork: Annotated[
        int | None, typer.Option(metavar="N", help="With --pack: the artwork's number.")
    ] = None,
    focus: Annotated[
        str | None,
        typer.Option(
            metavar="X,Y", help="Crop round this point: 0,0 is top left, 1,1 bottom right."
        ),
    ] = None,
    fit: Annotated[
        FitChoice | None,
        typer.Option(help="Always crop, or always add a border. Default: what suits the picture."),
    ] = None,
    trim: Annotated[
        str | None, typer.Option(metavar="L,T,R,B", help=f"A scan's edge: {TRIM_HELP}.")
    ] = None,
    ratio: Annotated[
        list[str] | None,
        typer.Option(metavar="R,R", help=f"Only these, of {RATIOS_HELP}. Repeat, or use commas."),
    ] = None,
    upscaler: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A Real-ESRGAN ONNX model, to enlarge up to 4 times instead of 2."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make 300 DPI print files of any images, each ratio in the largest size that stays sharp."""
    from shopforge.files.folders import find_images
    from shopforge.home import Home
    from shopforge.listing.wording import counted
    from shopforge.messages.pack.prints import Fit, Framing
    from shopforge.messages.skipped import passed_over
    from shopforge.pack.print_folder import PrintFolder
    from shopforge.settings import load_settings

    framing = Framing(
        focus=read_spot("--focus", focus or "auto"),
        fit=Fit(fit) if fit else None,
        trim=read_trim(trim or "auto"),
    )
    if (pack is None) == (not images):
        raise UnusableInputError("Name the images to print, or --pack ID --artwork N --size WxH.")
    if (pack is None) != (artwork is None) or (pack is not None and (size is None or upscaler)):
        raise UnusableInputError("--pack goes with --artwork and --size, and no --upscaler.")
    if size is not None and ratio:
        raise UnusableInputError("Give --size or --ratio, not both.")
    if size is not None and pack is not None and artwork is not None:
        _report_sized(*other_size.of_pack(pack, artwork, size, framing, out), as_json)
        return
    home = Home.locate()
    shop = load_settings(home)
    settings, ratios = shop.prints, read_ratios(ratio or [])
    if settings.upscaler and not upscaler:
        upscaler = home.resolve(settings.upscaler)
    model = _model(upscaler) if upscaler else None
    if size is not None:
        sized = other_size.of_file(images or [], size, framing, shop, model, out)
        _report_sized(*sized, as_json)
        return
    if out is None:
        raise UnusableInputError("Say where the print files go, with --out DIR.")
    settings = settings.but(upscaler=str(upscaler or ""))
    sources: dict[Path, Path] = {}
    for found in [find_images(path) for path in images or []]:
        sources |= {image.resolve(): image for image in found.images}
        for note in passed_over(found.skipped):
            say(note)

    folder = PrintFolder(out, ratios, framing, settings, shop.gates, model)
    results = []
    for printed in folder.fill(list(sources.values())):
        results.append(printed)
        if printed.error:
            say(f"Left out {printed.source}: {printed.error}")
        elif not as_json:
            _show(printed)
    written = sum(len(printed.files) for printed in results)
    if as_json:
        show_json([_json(printed) for printed in results])
    elif written:
        show(f"Wrote {counted(written, 'print file')} to {out}")
    if any(printed.error for printed in results):
        raise typer.Exit(1 if written else 2)


def _model(path: Path) -> bytes:
    from shopforge.imaging.upscale import read_upscaler

    model = read_upscaler(path)
    say(f"Upscaling with {path.name}. This can take many minutes for each image.")
    return model


def _show(printed: "Printed") -> None:
    show(f"{printed.source} -> {next(iter(printed.files)).parent}", bold=True)
    for path, layout in printed.files.items():
        show(f"  {path.name:<10} {layout.size.label:<13} {_treatment(layout)}")
    for ratio, reason in printed.left_out.items():
        show(f"  {ratio} left out: {reason}", colour="yellow")


def _treatment(layout: "PrintLayout") -> str:
    trimmed = "trimmed, " if any(layout.trim.margins) else ""
    if layout.border_reason:
        return f"{trimmed}border, because {layout.border_reason}"
    return trimmed + (f"cropped by {layout.lost:.0%}" if layout.lost > 0.005 else "whole")


def _report_sized(path: Path, made: "SizedPrint", as_json: bool) -> None:
    layout = made.layout
    if as_json:
        show_json(_file_json(path, layout) | {"true_ppi": made.true_ppi})
        return
    width, height = layout.dimensions(layout.size)
    show(f"Wrote {path}: {layout.size.label}, {width}x{height} px, {_treatment(layout)}.")
    show(made.verdict)


def _file_json(path: Path, layout: "PrintLayout") -> dict[str, object]:
    return {
        "file": str(path),
        "size": layout.size.label,
        "pixels": layout.dimensions(layout.size),
        "fit": layout.fit,
        "lost": round(layout.lost, 3),
        "border_reason": layout.border_reason,
        "trim": [round(share, 3) for share in layout.trim.margins],
    }


def _json(printed: "Printed") -> dict[str, object]:
    files = [
        _file_json(path, layout) | {"ratio": layout.ratio} for path, layout in printed.files.items()
    ]
    return {
        "source": str(printed.source),
        "prints": files,
        "left_out": [{"ratio": ratio, "reason": why} for ratio, why in printed.left_out.items()],
        "error": printed.error,
    }
