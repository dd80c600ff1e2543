"""Says what buyers see a listing called, in its description, photos, guide and pins."""

from collections.abc import Sequence

import regex

from shopforge.listing.denylist import find_names
from shopforge.listing.searches import names_a_subject
from shopforge.listing.subject import in_the_singular, keywords, keywords_of, subject_of
from shopforge.messages.pack.credits import Caption, Credit

_FORM = regex.compile(r"(?i)\b(?:printables?|downloadable|(?:digital|instant) downloads?)\b")


def heading_of(theme: str, captions: Sequence[Caption], ai_used: bool) -> str:
    """A single artwork's title and artist, or else the theme as a name."""
    if len(captions) == 1 and (title := own_title(captions[0], theme, ai_used)):
        return known_credit(captions[0].credit, ai_used).but(year="").with_title(title)
    return theme_as_name(theme, len(captions), ai_used)


def theme_as_name(theme: str, artworks: int, ai_used: bool) -> str:
    """What the art shows, with the goods if it needs them: "Ferns", but "Christian Wall Art"."""
    subject = subject_of(theme, ai_used)
    if not subject or subject.endswith("s") or (artworks == 1 and names_a_subject(subject)):
        return subject
    name = keywords_of(_FORM.sub(" ", theme), ai_used)
    return in_the_singular(name) if artworks == 1 else name


def own_title(caption: Caption, theme: str, ai_used: bool) -> str:
    """A title as buyers may read it, or "" if it only echoes the theme, like "line face 2"."""
    title = keywords_of(caption.title, ai_used)
    words, said = keywords(regex.sub(r"\d", "", title)), keywords(theme)
    echoes_theme = words & said and len(words - said) < 2 and not theme.startswith(title)
    return "" if echoes_theme and not known_credit(caption.credit, ai_used).artist else title


def known_credit(credit: Credit, ai_used: bool) -> Credit:
    """On AI art, a famous name is an imitation and no credit."""
    return Credit() if ai_used and find_names(credit.artist, "artists") else credit
