"""Checks what the owner brings to a new pack, then stores it. Checking needs no stack."""

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from shopforge.brand import read_font
from shopforge.errors import UnusableInputError
from shopforge.folders import find_images
from shopforge.home import Home
from shopforge.imaging.loading import TooManyPixelsError, UnreadableImageError, measure
from shopforge.imaging.sizes import least_dimensions, supports_wall_size
from shopforge.listing.wording import counted
from shopforge.messages.base import Message, NamedFile
from shopforge.messages.pack import (
    MAX_ARTWORKS,
    PACK_ID_PATTERN,
    ArtSource,
    Brief,
    Choices,
    Pack,
    Snapshot,
)
from shopforge.messages.scenes import OwnScene, SceneReading
from shopforge.messages.settings import Settings
from shopforge.messages.text import Line, Link
from shopforge.settings import load_settings
from shopforge.store import FileStore

DEFAULT_PATTERNS = 6
MAX_SCENES = 50
MAX_FILE_BYTES = 1_000_000_000
UNUSABLE_NAMED = 5

Say = Callable[[str], None]


class PackRequest(Message):
    theme: Annotated[Line, Field(min_length=1, max_length=200)]
    style: Annotated[Line, Field(max_length=200)] = ""
    art: Path | None = None
    ai: bool | None = None
    patterns: bool = False
    count: Annotated[int, Field(ge=1, le=MAX_ARTWORKS)] | None = None
    id: str | None = None
    scenes: Path | None = None
    link: Link = ""


@dataclass(frozen=True)
class Intake:
    request: PackRequest
    settings: Settings
    art: list[Path]
    scenes: dict[Path, SceneReading]
    fonts: tuple[bytes, bytes]
    upscaler: bytes | None

    def store_in(self, store: FileStore) -> Pack:
        """From here on the owner may move or change their files. The id is empty if not chosen."""
        request = self.request
        brief = Brief(
            theme=request.theme,
            style=request.style,
            source=ArtSource.PATTERNS if request.patterns else ArtSource.FOLDER,
            count=len(self.art) or request.count or DEFAULT_PATTERNS,
            ai_used=bool(request.ai),
            originals=tuple(
                NamedFile(name=_name_of(path), file=store.put_original(_read(path)))
                for path in self.art
            ),
            scenes=tuple(
                OwnScene(name=_name_of(path), file=store.put_original(_read(path)), **dict(reading))
                for path, reading in self.scenes.items()
            ),
        )
        heading_font, body_font = map(store.put_original, self.fonts)
        snapshot = Snapshot(
            settings=self.settings,
            heading_font=heading_font,
            body_font=body_font,
            upscaler=store.put_original(self.upscaler) if self.upscaler else None,
        )
        choices = Choices(link=request.link)
        return Pack(id=request.id or "", brief=brief, snapshot=snapshot, choices=choices)


def take_in(request: PackRequest, home: Home, say: Say) -> Intake:
    _check_options(request)
    settings = load_settings(home)
    look = settings.brand
    return Intake(
        request=request,
        settings=settings,
        fonts=(_font(home, look.heading_font), _font(home, look.body_font)),
        upscaler=_upscaler(home, settings),
        art=_find_art(request.art, request.count, settings, say) if request.art else [],
        scenes=_read_scenes(request.scenes, home, say) if request.scenes else {},
    )


def _check_options(request: PackRequest) -> None:
    if request.id is not None and not re.fullmatch(PACK_ID_PATTERN, request.id):
        raise UnusableInputError(
            f"{request.id[:80]!r} cannot be a pack's id. Use up to 60 lower-case letters, digits, "
            "hyphens and underscores, starting with a letter or digit."
        )
    if (request.art is None) != request.patterns:
        raise UnusableInputError("Say where the art comes from: --art DIR or --patterns, not both.")
    if request.art and request.ai is None:
        raise UnusableInputError(
            "Say whether AI was used to make this art, with --ai or --no-ai. "
            "Etsy requires AI art to be disclosed."
        )
    if request.patterns and request.ai is not None:
        raise UnusableInputError("--ai and --no-ai go with --art. Patterns are drawn without AI.")


def _find_art(folder: Path, count: int | None, settings: Settings, say: Say) -> list[Path]:
    found = find_images(folder)
    images = found.images[:count]
    if count and count > len(images):
        raise UnusableInputError(
            f"--count is {count}, but {folder} holds {counted(len(images), 'image')}."
        )
    if len(images) > MAX_ARTWORKS:
        raise UnusableInputError(
            f"{folder} holds {len(images)} images, and a pack takes at most {MAX_ARTWORKS}. "
            "Split the folder, or take the first ones with --count."
        )
    unusable = [why for path in images if (why := _why_unusable(path, settings))]
    if len(unusable) == len(images):
        named = "".join(f"\n  {why}" for why in unusable[:UNUSABLE_NAMED])
        raise UnusableInputError(f"No image in {folder} can be printed:{named}")
    for skipped in found.skipped:
        say(f"Passed over {skipped}")
    if len(images) < len(found.images):
        say(f"Taking the first {len(images)} of {len(found.images)} images.")
    return images


def _why_unusable(path: Path, settings: Settings) -> str | None:
    """From the header alone. The pack's own gates name these images and leave them out."""
    try:
        image = measure(path)
    except TooManyPixelsError as error:
        raise UnusableInputError(f"{path}: {error}") from error
    except UnreadableImageError as error:
        return f"{path.name}: {error}"
    if supports_wall_size(image.width, image.height, settings.prints):
        return None
    short, long = least_dimensions(settings.prints)
    return (
        f"{path.name}: {image.width}x{image.height} px is too small for an 8x10 in print. "
        f"{short}x{long} px is enough."
    )


def _read_scenes(folder: Path, home: Home, say: Say) -> dict[Path, SceneReading]:
    from shopforge.imaging.compositor.reading import (
        SCENE_SUFFIXES,
        draw_guess,
        how_to_confirm,
        read_scene_file,
    )
    from shopforge.imaging.jpeg import encode_jpeg

    found = find_images(folder, SCENE_SUFFIXES)
    if len(found.images) > MAX_SCENES:
        raise UnusableInputError(f"{folder} holds over {MAX_SCENES} scenes. Choose fewer.")
    say(f"Reading the scenes in {folder}…")
    scenes = {path: read_scene_file(path) for path in found.images}
    doubts = []
    for path, reading in scenes.items():
        if not reading.sure:
            home.create()
            guess = home.root / "scene-guesses" / f"{path.name}.jpg"
            guess.parent.mkdir(exist_ok=True)
            guess.write_bytes(encode_jpeg(draw_guess(_read(path), reading), 85))
            doubts.append(f"{how_to_confirm(path, reading)}\nThe guess is drawn in {guess}")
    if doubts:
        raise UnusableInputError("\n\n".join(doubts))
    return scenes


def _font(home: Home, family_or_path: str) -> bytes:
    is_file = bool(Path(family_or_path).suffix)
    return read_font(str(home.resolve(family_or_path)) if is_file else family_or_path)


def _upscaler(home: Home, settings: Settings) -> bytes | None:
    if not settings.prints.upscaler:
        return None
    from shopforge.imaging.upscale import check_upscaler

    model = _read(home.resolve(settings.prints.upscaler))
    check_upscaler(model)
    return model


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UnusableInputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise UnusableInputError(f"Cannot read {path}: {error.strerror}.") from error


def _name_of(path: Path) -> str:
    """The same for a file from a Mac, which spells accents its own way, and always printable."""
    name = unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="replace"))
    return "".join(char if char.isprintable() else " " for char in name)
