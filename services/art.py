"""Imports or draws each artwork, runs the image gates on it, and selects the ones to keep."""

import re
from pathlib import PurePath

from services.steps import Step, Steps
from shopforge.errors import UnusableInputError
from shopforge.gates.signature import check_signature
from shopforge.gates.technical import check_technical, unreadable
from shopforge.imaging.colours import colour_names
from shopforge.imaging.fingerprint import fingerprint
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.loading import load, measure
from shopforge.imaging.patterns.generator import draw_pattern
from shopforge.imaging.pixels import shrunk_to
from shopforge.messages.art import Artwork, Picture, Selection
from shopforge.messages.base import FileRef, Message, NamedFile, Receipt
from shopforge.messages.gates import Gate, GateAnswer, Verdict
from shopforge.messages.pack import MAX_ARTWORKS, ArtSource, Waiver
from shopforge.messages.runs import ArtworkOrder, Selected, SelectionOrder
from shopforge.messages.settings import Settings
from shopforge.selection import select
from shopforge.store import FileStore

PATTERN_QUALITY = 95
PREVIEW_PIXELS = 2000
THUMBNAIL_PIXELS = 480
PREVIEW_QUALITY = 92

# `select` gives each answer its subject, which holds the artwork's number.
UNNAMED = ""
UNJUDGED = GateAnswer(
    name=Gate.VISUAL_SCORE,
    subject=UNNAMED,
    verdict=Verdict.NOT_RUN,
    reason="No model has judged it.",
    remedy="Look at it before you approve.",
)


class PatternSeed(Message):
    theme: str
    style: str
    number: int


class Inspection(Message):
    name: str
    title: str
    master: FileRef
    settings: Settings


class Shortlist(Message):
    artworks: tuple[Artwork, ...]
    dropped: tuple[int, ...]
    waivers: tuple[Waiver, ...]


def _draw(seed: PatternSeed, store: FileStore) -> NamedFile:
    pattern = draw_pattern(seed.theme, seed.style, seed.number)
    master = store.put(encode_jpeg(pattern.pixels, PATTERN_QUALITY))
    return NamedFile(name=pattern.name, file=master)


def _inspect(inputs: Inspection, store: FileStore) -> Artwork:
    def artwork(*answers: GateAnswer, picture: Picture | None = None) -> Artwork:
        return Artwork(name=inputs.name, title=inputs.title, answers=answers, picture=picture)

    data = store.get(inputs.master)
    try:
        pixels = load(data)
    except UnusableInputError as error:
        return artwork(unreadable(UNNAMED, str(error)))
    technical = check_technical(UNNAMED, pixels, inputs.settings)
    if technical.verdict is Verdict.BLOCK and not technical.waivable:
        return artwork(technical)
    signature = check_signature(UNNAMED, pixels, inputs.settings.gates)
    preview = shrunk_to(pixels, PREVIEW_PIXELS)
    picture = Picture(
        master=inputs.master,
        suffix=measure(data).suffix,
        width=pixels.shape[1],
        height=pixels.shape[0],
        preview=store.put(encode_jpeg(preview, PREVIEW_QUALITY)),
        thumbnail=store.put(encode_jpeg(shrunk_to(preview, THUMBNAIL_PIXELS), PREVIEW_QUALITY)),
        fingerprint=fingerprint(pixels),
        colours=colour_names(preview),
        crops=tuple(
            NamedFile(name=place, file=store.put(encode_jpeg(crop, PREVIEW_QUALITY)))
            for place, crop in signature.crops.items()
        ),
    )
    return artwork(technical, signature.answer, UNJUDGED, picture=picture)


def _select(inputs: Shortlist, _: FileStore) -> Selection:
    return select(inputs.artworks, inputs.dropped, inputs.waivers)


DRAW = Step("draw pattern", 1, NamedFile, _draw)
INSPECT = Step("inspect artwork", 1, Artwork, _inspect)
SELECT = Step("select art", 1, Selection, _select, holds_images=False)


class ArtService:
    def __init__(self, steps: Steps) -> None:
        self._steps = steps

    async def prepare_artwork(self, order: ArtworkOrder) -> Receipt:
        pack = await self._steps.pack(order.pack_id)
        brief = pack.brief
        if brief.source is ArtSource.PATTERNS:
            # A redo draws a pattern from beyond any that the pack could hold.
            number = order.number + MAX_ARTWORKS * pack.choices.takes.get(order.number, 0)
            seed = PatternSeed(theme=brief.theme, style=brief.style, number=number)
            _, original = await self._steps.run(DRAW, seed)
            title = original.name
        else:
            original = brief.originals[order.number - 1]
            title = _title_of_file(original.name)
        settings = Settings(prints=pack.settings.prints, gates=pack.settings.gates)
        inputs = Inspection(
            name=original.name, title=title, master=original.file, settings=settings
        )
        receipt, _ = await self._steps.run(INSPECT, inputs)
        return receipt

    async def select_art(self, order: SelectionOrder) -> Selected:
        choices = (await self._steps.pack(order.pack_id)).choices
        artworks = await self._steps.results(Artwork, order.artworks)
        inputs = Shortlist(artworks=artworks, dropped=choices.dropped, waivers=choices.waivers)
        receipt, selection = await self._steps.run(SELECT, inputs)
        return Selected(selection=receipt, kept=tuple(art.number for art in selection.kept))


def _title_of_file(name: str) -> str:
    words = " ".join(re.split(r"[\s_-]+", PurePath(name).stem)).strip()
    return words[:1].upper() + words[1:]
