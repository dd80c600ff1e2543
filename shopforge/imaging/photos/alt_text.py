"""Writes each photo's alt text, which opens with the listing's heading."""

import textwrap
from collections.abc import Sequence

from shopforge.imaging.photos.contents import contents_title
from shopforge.imaging.photos.download import APP_WARNING, download_steps
from shopforge.imaging.photos.wall_sizes import yardstick_for
from shopforge.imaging.plates.catalogue import SCENES
from shopforge.imaging.sizes import orientation_of
from shopforge.listing.etsy_rules import AI_DISCLOSURE, DOWNLOAD_NOTICE
from shopforge.listing.gallery.wording import extent, frames_needed
from shopforge.listing.size_names import size_names
from shopforge.listing.word_lists import data_file, words_for
from shopforge.messages.pack.frames import Frame
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.photos import (
    ContentsCard,
    DownloadCard,
    HangingPlanCard,
    ScreenCard,
    ShownArt,
    WallSizesCard,
)
from shopforge.messages.pack.scenes import OwnScene
from shopforge.messages.pack.walls import Wall

# Leaves room for the rest of any sentence within Etsy's 500 characters.
_LONGEST_HEADING = 200
_NO_FRAME = data_file("photos")["alt"]["without"]


def of_room(
    heading: str,
    kind: Kind,
    arts: Sequence[ShownArt],
    scene: str | OwnScene,
    frame: Frame,
    wall: Wall | None = None,
) -> str:
    words = words_for("photos", kind)["alt"]
    template: str = words["wall" if wall else "many" if len(arts) > 1 else "one"]
    shown = template.format(
        where=SCENES[scene].described(frame) if isinstance(scene, str) else words["own_scene"],
        shape=orientation_of(arts[0].width, arts[0].height),
        count=len(arts),
        extent=wall and extent(wall),
        without=words["without"],
    )
    return _under(heading, shown)


def of_own(heading: str) -> str:
    return _under(heading, "A photo of the art.")


def of_detail(heading: str) -> str:
    return _under(heading, "A close-up of the art.")


def of_contents(card: ContentsCard) -> str:
    how = "shown whole" if card.total == 1 else "numbered, and each one whole"
    return _under(card.theme, f"What is included: {contents_title(card)}, {how}.")


def of_wall_sizes(card: WallSizesCard, art: ShownArt) -> str:
    landscape = art.width > art.height
    sizes = ", ".join(" or ".join(size_names(size, card.units, landscape)) for size in card.sizes)
    noun = yardstick_for(card.sizes).noun
    return f"Size guide: an artwork drawn to scale above a {noun}, at {sizes}. {_NO_FRAME}"


def of_hanging_plan(card: HangingPlanCard) -> str:
    frames = frames_needed(card.wall, card.units)
    return f"The hanging plan, {extent(card.wall)}, with frames of {frames}. {_NO_FRAME}"


def of_screen(card: ScreenCard) -> str:
    return f"Size guide: an artwork on a screen. Each file is a 16:9 JPEG of {card.size.label}."


def of_download(card: DownloadCard) -> str:
    steps = " ".join(
        f"{number}. {step.title}." for number, step in enumerate(download_steps(card), 1)
    )
    text = f"How it works: {steps} {APP_WARNING} {DOWNLOAD_NOTICE}"
    return f"{text} {AI_DISCLOSURE}" if card.ai_used else text


def _under(heading: str, shown: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in heading)
    lines = textwrap.wrap(" ".join(printable.split()), _LONGEST_HEADING)
    return f"{lines[0]}. {shown}" if lines else shown
