"""Says which built-in scenes and which frame suit some art, from its tone, palette and style."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from shopforge.imaging.colours import shared_colours
from shopforge.imaging.fingerprint import lightness
from shopforge.imaging.plates.catalogue import Scene
from shopforge.messages.pack.art import Selection
from shopforge.messages.pack.frames import Frame
from shopforge.messages.pack.pack import Pack

# Lightness, from 0 to 100. A night scene is under the first, and work on paper over the second.
_DARK, _PALE = 40, 62
_OLD = (
    *("vintage", "antique", "classical", "old master", "oil painting", "victorian", "baroque"),
    *("renaissance", "romanticism", "impressionist", "impressionism", "academia"),
)
_MOODY = ("dark", "moody", "gothic", "academia")
_GRAPHIC = ("modern", "graphic", "poster", "photography", "bauhaus", "typography", "line art")
_GREYS = {"white", "gray", "charcoal", "black"}
# A coloured wall suits art that has one of these colours.
_PALETTES = {
    "sage-panelling": {"sage green", "olive green", "forest green", "green", "mint"},
    "clay-ledge": {"terracotta", "rust", "burnt orange"},
    "blush-flutes": {"blush pink", "dusty rose", "pink", "lavender"},
}


@dataclass(frozen=True)
class ArtLook:
    """What a pack's art is like, as a whole."""

    lightness: float = 50
    colours: frozenset[str] = frozenset()
    # Its theme, style and years. Titles are left out: "Children's Games" is not for a nursery.
    words: str = ""

    @classmethod
    def of(cls, pack: Pack, selection: Selection) -> Self:
        pictures = [art.picture for art in selection.kept]
        years = [art.credit.year for art in selection.kept]
        return cls(
            lightness=fmean(lightness(picture.fingerprint) for picture in pictures),
            colours=frozenset(shared_colours([picture.colours for picture in pictures], most=3)),
            words=" ".join((pack.brief.theme, pack.brief.style, *years)),
        )

    def mentions(self, styles: Iterable[str]) -> bool:
        return any(re.search(rf"(?i)\b{re.escape(style)}s?\b", self.words) for style in styles)

    @property
    def is_dark(self) -> bool:
        """Whether it is dark, or is sold as dark and is not pale."""
        return self.lightness < (_PALE if self.mentions(_MOODY) else _DARK)

    @property
    def is_old(self) -> bool:
        dated = re.search(r"\b1[3-8][0-9]{2}s?\b|\b1[4-9]th[ -]century\b", self.words)
        return bool(dated) or self.mentions(_OLD)


def suitability(scene: Scene, look: ArtLook) -> float:
    """How well a scene suits the art. At zero or below it clashes."""
    is_named = look.mentions(scene.styles)
    if scene.is_dark:
        # The dark rooms have gilt and candlesticks.
        if look.mentions(_GRAPHIC):
            return 0
        if look.is_dark:
            return 3 + is_named / 2
        return 2.5 if look.lightness < _PALE and look.is_old and scene.styles else 0
    if not scene.styles:
        return 2
    if look.is_dark:
        return 0
    if palette := _PALETTES.get(scene.name):
        return 2.25 + is_named if palette & look.colours else 0
    return 3 if is_named else 0


def frame_for(look: ArtLook, scene: Scene | None) -> Frame:
    """The one finish for a listing whose first photo is in this scene, or in one of the owner's."""
    is_graphic = look.mentions(_GRAPHIC) or (bool(look.colours) and look.colours <= _GREYS)
    if scene and scene.is_dark:
        # Walnut and black are lost on a dark wall.
        return Frame.GOLD
    if look.is_old and look.lightness < _PALE:
        return Frame.GOLD
    if is_graphic:
        return Frame.BLACK
    return Frame.WALNUT if look.is_dark else Frame.OAK
