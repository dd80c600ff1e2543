"""`shopforge prints`: print files for any images."""

from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, say, show, show_json

if TYPE_CHECKING:
    from shopforge.messages.prints import PrintLayout, Ratio
    from shopforge.print_folder import Printed


# The library's own enum would bring pydantic into every `--help`.
class FitChoice(StrEnum):
    CROP = auto()
    BORDER = auto()


def prints(
    images: Annotated[list[Path], typer.Argument(help="Image files, or folders of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each artwork.")],
    focus: Annotated[
        str | None,
        typer.Option(
            metavar="X,Y", help="Crop round this point: 0,0 is top left, 1,1 bottom right."
        ),
    ] = None,
    fit: Annotated[
        FitChoice | None, typer.Option(help="Always crop, or never. Default: by the picture.")
    ] = None,
    ratio: Annotated[
        list[str] | None,
        typer.Option(
            help="Only these, of 2:3, 3:4, 4:5, 11:14, ISO, 5:7 and TV. Repeat, or use commas."
        ),
    ] = None,
    upscaler: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Real-ESRGAN ONNX model: up to 4x, not 2x."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make 300 DPI print files of any images, each ratio in the largest size that stays sharp."""
    from shopforge.folders import find_images
    from shopforge.home import Home
    from shopforge.imaging.sizes import STANDARD_RATIOS, chosen_ratios
    from shopforge.messages.prints import Fit, Framing
    from shopforge.print_folder import PrintFolder
    from shopforge.settings import load_settings

    framing = Framing(focus=_parse_focus(focus) if focus else None, fit=Fit(fit) if fit else None)
    home = Home.locate()
    settings = load_settings(home).prints
    ratios = _parse_ratios(ratio) if ratio else chosen_ratios(settings)
    if settings.upscaler and not upscaler:
        upscaler = home.resolve(settings.upscaler)
    settings = settings.model_copy(
        update={
            "extra_ratios": tuple(one.value for one in ratios if one not in STANDARD_RATIOS),
            "upscaler": str(upscaler or ""),
        }
    )
    sources: dict[Path, Path] = {}
    for found in [find_images(path) for path in images]:
        sources |= {image.resolve(): image for image in found.images}
        for skipped in found.skipped:
            say(f"Skipped {skipped}")

    folder = PrintFolder(out, ratios, framing, settings, _model(upscaler) if upscaler else None)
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
        show(f"Wrote {written} print file{'s' * (written > 1)} to {out}")
    if any(printed.error for printed in results):
        raise typer.Exit(1 if written else 2)


def _parse_focus(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        x = y = -1
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise typer.BadParameter(
            f"{text} is not two numbers from 0 to 1, such as 0.5,0.3.", param_hint="--focus"
        )
    return x, y


def _parse_ratios(texts: list[str]) -> tuple["Ratio", ...]:
    from shopforge.messages.prints import Ratio

    known = {name: ratio for ratio in Ratio for name in (ratio.lower(), ratio.file_stem)}
    names = [name.strip().lower() for text in texts for name in text.split(",")]
    for name in names:
        if name not in known:
            raise typer.BadParameter(
                f"{name!r} is none of {', '.join(Ratio)}.", param_hint="--ratio"
            )
    return tuple(dict.fromkeys(known[name] for name in names))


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
    if layout.border_reason:
        return f"border, because {layout.border_reason}"
    return f"cropped by {layout.lost:.0%}" if layout.lost > 0.005 else "whole"


def _json(printed: "Printed") -> dict[str, object]:
    files = [
        {
            "file": str(path),
            "ratio": layout.ratio,
            "size": layout.size.label,
            "pixels": layout.dimensions(layout.size),
            "fit": layout.fit,
            "lost": round(layout.lost, 3),
            "border_reason": layout.border_reason,
        }
        for path, layout in printed.files.items()
    ]
    return {
        "source": str(printed.source),
        "prints": files,
        "left_out": [{"ratio": ratio, "reason": why} for ratio, why in printed.left_out.items()],
        "error": printed.error,
    }
