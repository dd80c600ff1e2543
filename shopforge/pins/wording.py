"""Writes a pin's words from templates, and finds words that no pin may use."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from shopforge.imaging.colours import shared_colours
from shopforge.imaging.plates.catalogue import SCENES
from shopforge.listing.denylist import find_names
from shopforge.listing.etsy_rules import AI_DISCLOSURE
from shopforge.listing.headings import own_title
from shopforge.listing.statements import ai_denials, handmade_claims
from shopforge.listing.subject import subject_of, title_case
from shopforge.listing.word_lists import words_for
from shopforge.listing.wording import clipped, series
from shopforge.messages.pack.credits import Caption
from shopforge.messages.pack.kinds import Kind, without_device
from shopforge.messages.pack.pack import Pack
from shopforge.messages.pack.scenes import OwnScene
from shopforge.messages.pins.pins import MAX_TITLE, PinArt, PinKind, PinWords, Shot

# The longest name that fits in a title with the longest template.
LONGEST_NAME = 52
UNNAMED = "New"
AI_ROOM_NOTICE = "The room is a mockup made with AI."


@dataclass(frozen=True)
class Copywriter:
    pack: Pack
    # How many artworks the buyer gets.
    count: int

    def write(self, shot: Shot) -> PinWords:
        words = words_for("pins", self.pack.kind)
        room = shot.scene if shot.kind is PinKind.ROOM and isinstance(shot.scene, str) else None
        templates, product = templates_for(shot.kind, self.pack.kind, room), words["product"]
        template = templates[shot.variant % len(templates)]
        is_of_one = shot.kind is PinKind.ARTWORK or self.count == 1
        piece = self._artwork_name(shot.artworks[0]) if is_of_one else self.subject
        # The colours of a few artworks may not be those of the whole set.
        is_partial = shot.kind is PinKind.COLLECTION and len(shot.artworks) < self.count
        colours = shared_colours([art.colours for art in shot.artworks], most=2)
        hues = "" if is_partial else series(colours)
        facts = {"name": self.subject, "piece": piece, "count": self.count}
        in_hues = f" in {hues}" if hues else ""
        title = template["title"].format(**facts, hues=f" in {title_case(hues)}" if hues else "")
        steps = tuple(template.get("steps", ()))
        if steps:
            description = f"{' '.join(steps)} Shown: {self.subject} {product}{in_hues}."
        else:
            closing = words["closings"][self.pack.settings.shop.voice]
            description = f"{template['description'].format(**facts, hues=in_hues)} {closing}"
        return PinWords(
            eyebrow=words["eyebrows"][shot.kind].format(**facts),
            headline=template.get("headline", piece),
            steps=steps,
            title=clipped(title, MAX_TITLE),
            description=self.with_notices(description, shot),
            alt_text=" ".join([_alt_text(words["alt"], shot, f"“{piece}”{in_hues}"), *steps]),
            keywords=(template["keyword"], f"{self.subject.lower()} art", product.lower()),
        )

    @property
    def subject(self) -> str:
        return _short(subject_of(self.pack.theme, self.pack.brief.ai_used)) or UNNAMED

    def with_notices(self, description: str, shot: Shot) -> str:
        """Appends the AI notices, because the bulk CSV has no column for an AI label."""
        notices = [AI_DISCLOSURE] * self.pack.brief.ai_used + [AI_ROOM_NOTICE] * _is_ai_room(shot)
        return " ".join([description, *notices])

    def needs_ai_label(self, shot: Shot) -> bool:
        return self.pack.brief.ai_used or _is_ai_room(shot)

    def barred_words(self, text: str) -> Iterator[str]:
        """Yields the words in the text that ETSY_COMPLIANCE would block in a listing."""
        lists = self.pack.settings.denylists
        yield from find_names(without_device(text, self.pack.kind), "brands", lists.brands)
        if self.pack.brief.ai_used:
            yield from find_names(text, "artists", lists.artists)
            spans = (*handmade_claims(text), *ai_denials(text))
            yield from (text[start:end] for start, end in spans)

    def _artwork_name(self, art: PinArt) -> str:
        title = art.title
        if self.count == 1:
            title = own_title(Caption(title=title), self.pack.theme, self.pack.brief.ai_used)
        # Checked here, because no gate has seen a title that the listing left out.
        return _short(title) if title and not any(self.barred_words(title)) else self.subject


def templates_for(kind: PinKind, listing: Kind, room: str | None = None) -> list[dict[str, Any]]:
    """The templates that describe this built-in room, or else those that name no room."""
    return [each for each in words_for("pins", listing)[kind] if each.get("scene") == room]


def _short(name: str) -> str:
    return clipped(name, LONGEST_NAME).rstrip(" ,:;-")


def _is_ai_room(shot: Shot) -> bool:
    return isinstance(shot.scene, OwnScene) and shot.scene.ai_made


def _alt_text(words: Mapping[str, str], shot: Shot, art: str) -> str:
    if shot.kind is PinKind.ARTWORK:
        return words["artwork"].format(art=art)
    if isinstance(shot.scene, str):
        where = SCENES[shot.scene].description
    else:
        where = words["own_scene"] if shot.scene else "side by side"
    return words["shown"].format(art=art, where=where)
