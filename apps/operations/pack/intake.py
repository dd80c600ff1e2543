"""Checks what the owner brings to a new pack, then stores it. Checking needs no stack."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from apps.operations.context import Say
from apps.operations.pack.captions import Captions, read_captions
from apps.operations.pack.kinds import choose_kind
from apps.operations.pack.request import MAX_BATCH, PackRequest, check_request
from apps.stack.endpoints import load_environment
from services.pack.scenes import MAX_SCENES
from shopforge.agents.panel import load_personas
from shopforge.errors import UnusableInputError
from shopforge.files.folders import FoundImages, find_images, name_of
from shopforge.files.store import FileStore
from shopforge.gates.technical import why_unprintable
from shopforge.home import Home
from shopforge.house_style import StyleFiles, read_style
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.loading import TooManyPixelsError, UnreadableImageError, load, measure
from shopforge.listing.wording import counted
from shopforge.messages.base import NamedFile
from shopforge.messages.invalid import explain_invalid
from shopforge.messages.pack.advice import Persona
from shopforge.messages.pack.kinds import MAX_ARTWORKS, Kind
from shopforge.messages.pack.pack import ArtDirection, Brief, Choices, Pack, Snapshot
from shopforge.messages.pack.scenes import OwnScene, SceneReading
from shopforge.messages.settings import PrintSettings, Settings
from shopforge.messages.skipped import Skipped, passed_over
from shopforge.pack.upscaling import UPSCALE_IT, allowing_for_upscale
from shopforge.remedies import Remedy, joined
from shopforge.settings import load_settings
from shopforge.vendors.prices import CLAUDE_IMAGE_PIXELS

DEFAULT_COUNT = 6
MAX_REFERENCES = 14
REFERENCE_QUALITY = 90
MAX_FILE_BYTES = 1_000_000_000
UNUSABLE_NAMED = 5
FILES_AT_ONCE = 3


@dataclass(frozen=True)
class Intake:
    request: PackRequest
    settings: Settings
    art: list[Path]
    captions: Captions
    skipped: list[Skipped]
    scenes: dict[Path, SceneReading]
    style: StyleFiles
    upscaler: bytes | None
    prompts: tuple[str, ...]
    references: list[bytes]
    # None when Claude has no part in the pack.
    personas: tuple[Persona, ...] | None

    def store_in(self, store: FileStore, library: tuple[OwnScene, ...]) -> Pack:
        """Copies the owner's files into the store, and returns the pack that they make.

        The owner may then move or change their files. The pack's id is empty if none was chosen.
        """
        request = self.request
        # Each file waits for the disk, and several can wait together.
        with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
            originals = tuple(threads.map(lambda path: store_original(path, store), self.art))
        brief = Brief(
            theme=request.theme,
            style=request.style,
            source=request.source,
            count=len(self.art) or request.count or len(self.prompts) or DEFAULT_COUNT,
            ai_used=request.ai_used,
            advised=self.personas is not None,
            upscaled=request.upscale,
            started_on=datetime.now().astimezone().date(),
            direction=request.direction.but(
                prompts=self.prompts, references=tuple(map(store.put_original, self.references))
            ),
            originals=originals,
            captions=tuple(self.captions.by_file[path] for path in self.art),
            scenes=store_scenes(self.scenes, store) or _usual_scenes(library, self.settings),
        )
        style = self.style.stored(store.put_original)
        snapshot = Snapshot(
            settings=self.settings.for_a_pack(),
            heading_font=style.heading_font,
            body_font=style.body_font,
            logo=style.logo,
            upscaler=store.put_original(self.upscaler) if self.upscaler else None,
            personas=self.personas or (),
        )
        price = next(filter(None, map(self.captions.prices.get, self.art)), None)
        choices = Choices(
            link=request.link,
            ratios=request.ratios,
            budget=request.budget,
            economy=request.economy,
            price=price,
        )
        return Pack(id=request.id or "", brief=brief, snapshot=snapshot, choices=choices)


def store_original(path: Path, store: FileStore) -> NamedFile:
    return NamedFile(name=name_of(path), file=store.put_original(_read(path)))


def store_scenes(scenes: dict[Path, SceneReading], store: FileStore) -> tuple[OwnScene, ...]:
    return tuple(
        OwnScene(**dict(store_original(path, store)), **dict(reading))
        for path, reading in scenes.items()
    )


def _usual_scenes(library: tuple[OwnScene, ...], settings: Settings) -> tuple[OwnScene, ...]:
    usual = settings.photos.scenes
    return tuple(scene for scene in library if scene.name in usual or not usual)


def take_in(request: PackRequest, home: Home, say: Say) -> Intake:
    environment = load_environment(home)
    check_request(request, home, environment)
    settings = load_settings(home)
    if request.upscaler:
        settings = settings.but(
            prints=settings.prints.but(upscaler=str(request.upscaler.resolve()))
        )
    if request.upscale and settings.prints.upscaler:
        raise UnusableInputError(Remedy.USE_ONE_UPSCALER() + ".")
    # Patterns are for a first try, which must cost nothing.
    is_advised = environment.anthropic_api_key is not None and not request.patterns
    art = _find_art(request.art, request, settings, say) if request.art else FoundImages([], [])
    return Intake(
        request=request,
        settings=settings,
        style=read_style(home, settings),
        upscaler=_upscaler(home, settings),
        prompts=_read_prompts(request.prompts, request.count) if request.prompts else (),
        references=_read_references(request.references),
        personas=load_personas(home) if is_advised else None,
        art=art.images,
        skipped=art.skipped,
        captions=read_captions(
            {path: name_of(path) for path in art.images}, request, settings.shop.currency, say
        ),
        scenes=read_scenes(request.scenes, home, settings, say) if request.scenes else {},
    )


def _read_prompts(path: Path, count: int | None) -> tuple[str, ...]:
    """One to a line."""
    try:
        lines = [line for line in _read(path).decode("utf-8-sig").splitlines() if line.strip()]
        prompts = ArtDirection(prompts=tuple(lines[: MAX_ARTWORKS + 1])).prompts
    except UnicodeDecodeError as error:
        raise UnusableInputError(f"{path} is not UTF-8 text. Save it as plain text.") from error
    except ValidationError as error:
        raise UnusableInputError(f"{path}: {explain_invalid(error)}") from error
    most = count or MAX_ARTWORKS
    if not 1 <= len(lines) <= most:
        raise UnusableInputError(
            f"{path} holds {counted(len(lines), 'prompt')}, one to a line. It may hold 1 to {most}."
        )
    return prompts


def _read_references(paths: tuple[Path, ...]) -> list[bytes]:
    """Reads reference images as small plain JPEGs, so that no GPS location reaches a vendor."""
    images = [image for path in paths for image in find_images(path).images]
    if len(images) > MAX_REFERENCES:
        raise UnusableInputError(f"Gemini takes at most {MAX_REFERENCES} reference images.")
    references = []
    for image in images:
        try:
            references.append(
                encode_jpeg(load(_read(image), CLAUDE_IMAGE_PIXELS), REFERENCE_QUALITY)
            )
        except (UnreadableImageError, TooManyPixelsError) as error:
            raise UnusableInputError(f"{image}: {error}") from error
    return references


def _find_art(folder: Path, request: PackRequest, settings: Settings, say: Say) -> FoundImages:
    found, count = find_images(folder), request.count
    whole, most = ("batch", MAX_BATCH) if request.each else ("pack", MAX_ARTWORKS)
    images = found.images[:count]
    if count and count > len(images):
        raise UnusableInputError(
            f"--count is {count}, but {folder} holds {counted(len(images), 'image')}."
        )
    if len(images) > most:
        raise UnusableInputError(
            f"{folder} holds {len(images)} images, and a {whole} takes at most {most}. "
            + Remedy.TAKE_FEWER_FILES()
            + "."
        )
    kind = choose_kind(request, 1 if request.each else len(images))
    prints = allowing_for_upscale(
        settings.prints, request.upscale or bool(settings.prints.upscaler)
    )
    unusable = {path: why for path in images if (why := _why_unusable(path, prints, kind))}
    if len(unusable) == len(images):
        named = (why.sentence for why in [*unusable.values()][:UNUSABLE_NAMED])
        use = "printed" if kind.traits.is_printed else "used"
        raise UnusableInputError(joined(f"No image in {folder} can be {use}:", *named, by="\n  "))
    if len(images) < len(found.images):
        say(f"Taking the first {len(images)} of {len(found.images)} images.")
    if request.each:
        usable = [path for path in images if path not in unusable]
        return FoundImages(usable, [*found.skipped, *unusable.values()])
    for note in passed_over(found.skipped):
        say(note)
    return FoundImages(images, found.skipped)


def _why_unusable(path: Path, settings: PrintSettings, kind: Kind) -> Skipped | None:
    """Says why an image cannot be used, judging by its header alone, or returns None.

    The pack's own gates name these images and leave them out.
    """
    try:
        image = measure(path)
    except TooManyPixelsError as error:
        raise UnusableInputError(f"{path}: {error}") from error
    except UnreadableImageError as error:
        return Skipped(name=name_of(path), reason=str(error))
    if (fault := why_unprintable(image.width, image.height, settings, kind)) is None:
        return None
    return Skipped(
        name=name_of(path),
        reason=f"{fault.reason}. " + (UPSCALE_IT if fault.upscale_would_do else fault.remedy),
        detail=f"{image.width}x{image.height} px",
    )


def read_scenes(folder: Path, home: Home, settings: Settings, say: Say) -> dict[Path, SceneReading]:
    from shopforge.imaging.compositor.reading import (
        draw_guess,
        find_scenes,
        how_to_confirm,
        read_scene_file,
    )
    from shopforge.imaging.compositor.scene_files import why_too_small

    found = find_scenes(folder)
    if len(found.images) > MAX_SCENES:
        raise UnusableInputError(f"{folder} holds over {MAX_SCENES} scenes. Choose fewer.")
    say(f"Reading the scenes in {folder}…")
    scenes = {path: read_scene_file(path) for path in found.images}
    for path in found.images:
        if why := why_too_small(scenes[path], settings.gates):
            say(f"Skipped {path.name}: {why}")
            del scenes[path]
    if not scenes:
        raise UnusableInputError(f"No scene in {folder} is large enough for a listing photo.")
    doubts = []
    for path, reading in scenes.items():
        if not reading.sure:
            home.create()
            guess = home.scene_guesses / f"{path.name}.jpg"
            guess.parent.mkdir(exist_ok=True)
            guess.write_bytes(encode_jpeg(draw_guess(_read(path), reading), 85))
            doubts.append(f"{how_to_confirm(path, reading)}\nThe guess is drawn in {guess}")
    if doubts:
        raise UnusableInputError("\n\n".join(doubts))
    return scenes


def _upscaler(home: Home, settings: Settings) -> bytes | None:
    if not settings.prints.upscaler:
        return None
    from shopforge.imaging.upscale import read_upscaler

    return read_upscaler(home.resolve(settings.prints.upscaler))


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UnusableInputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise UnusableInputError(f"Cannot read {path}: {error.strerror}.") from error
