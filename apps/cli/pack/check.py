"""`shopforge check`: the image gates on any files."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, report_gates, say
from shopforge.errors import UnusableInputError

if TYPE_CHECKING:
    from shopforge.gates.variety import Compared
    from shopforge.imaging.pixels import Pixels
    from shopforge.messages.gates import GateAnswer
    from shopforge.messages.settings import Settings

# Each holds a whole picture in memory.
AT_ONCE = 2


def check(
    images: Annotated[
        list[Path], typer.Argument(metavar="IMAGE", help="Images, or folders of them.")
    ],
    crops: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save each crop that holds lettering in this folder."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check images for size, sharpness, signatures and repeats."""
    from concurrent.futures import ThreadPoolExecutor

    from shopforge.gates.variety import check_variety
    from shopforge.home import Home
    from shopforge.settings import load_settings

    settings = load_settings(Home.locate())
    paths = _image_paths(images)
    subjects = _subjects(paths)
    answers: list[GateAnswer] = []
    compared: list[Compared] = []
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = pool.map(lambda path: _inspect(subjects[path], path, settings), paths)
        for path, (its_answers, its_crops, artwork) in zip(paths, results, strict=True):
            answers += its_answers
            compared += [artwork] if artwork else []
            if crops:
                _save_crops(its_crops, crops, path.stem)
    if len(compared) > 1:
        answers += check_variety(compared)
    report_gates(answers, as_json)


def _image_paths(named: Sequence[Path]) -> list[Path]:
    """Each file once, however often it is named: a file is no duplicate of itself."""
    from shopforge.files.folders import find_images
    from shopforge.messages.skipped import passed_over

    paths: dict[Path, Path] = {}
    for found in [find_images(path) for path in named]:
        for note in passed_over(found.skipped):
            say(note)
        for path in found.images:
            paths.setdefault(path.parent.resolve() / path.name, path)
    return list(paths.values())


def _subjects(paths: Sequence[Path]) -> dict[Path, str]:
    """A file's name, or its path where two files share a name."""
    names = [path.name for path in paths]
    return {path: path.name if names.count(path.name) == 1 else str(path) for path in paths}


def _inspect(
    subject: str, path: Path, settings: "Settings"
) -> tuple[list["GateAnswer"], dict[str, "Pixels"], "Compared | None"]:
    from shopforge.gates.signature import check_signature
    from shopforge.gates.technical import check_technical, unreadable
    from shopforge.gates.variety import Compared
    from shopforge.imaging.fingerprint import fingerprint
    from shopforge.imaging.loading import load

    try:
        pixels = load(path)
    except UnusableInputError as error:
        return [unreadable(subject, str(error))], {}, None
    signature = check_signature(subject, pixels, settings.gates)
    artwork = Compared(subject=subject, fingerprint=fingerprint(pixels))
    technical = check_technical(subject, pixels, settings.prints)
    return [technical, signature.answer], signature.crops, artwork


def _save_crops(crops: dict[str, "Pixels"], folder: Path, stem: str) -> None:
    from shopforge.imaging.jpeg import encode_jpeg

    for place, crop in crops.items():
        data = encode_jpeg(crop, 92)
        path, number = folder / f"{stem}-{place}.jpg", 1
        try:
            folder.mkdir(parents=True, exist_ok=True)
            while path.exists() and path.read_bytes() != data:
                number += 1
                path = folder / f"{stem}-{place}-{number}.jpg"
            path.write_bytes(data)
        except OSError as error:
            raise UnusableInputError(
                f"Cannot write {path}: {error.strerror}. Give --crops a writable folder."
            ) from error
        say(f"Saved {path}")
