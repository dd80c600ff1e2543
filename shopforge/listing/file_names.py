"""Reads an artwork's title, artist, year and source from the name of its file.

Museums and Wikimedia Commons name files in a few usual forms, such as "Artist - Title (1908)" and
"Artist_-_Title,_1502_-_Google_Art_Project". Sellers add words of their own, such as "final".
"""

import unicodedata
from pathlib import PurePath
from urllib.parse import unquote

import regex

from shopforge.listing.painters import THE_ELDER, find_painters, has_given_name, respelt, short_name
from shopforge.listing.subject import SMALL_WORDS, artwork_title, is_machine_name, title_case
from shopforge.listing.word_lists import word_list
from shopforge.listing.wording import clipped
from shopforge.messages.pack.credits import Caption, Credit

LONGEST_TITLE = 140

_DOWNLOAD_PREFIX = regex.compile(r"(?i)^(?:file[: ]|(?:lossy-)?(?:page\d+-)?\d{2,5}px-)+")
# A seller's note on a copy's shape. It has a separator of its own, unlike "village_square".
_SHAPE_SUFFIX = regex.compile(
    r"(?i)(?<=^[^_]*[ -][^_]*)_(?:square|portrait|landscape|wide|tall)$"
    r"|[ _-]+(?:vertical|horizontal|sq|\((?:square|portrait|landscape)\))$"
)
_PIXEL_SIZE = regex.compile(r"(?i)[ _-]+\d{3,5}x\d{3,5}(?:px)?$")
_SLUG = regex.compile(r"[a-z\d]+(?:[_-][a-z\d]+)+")
# Two letters at either end that are no word, such as initials or a website's key.
_CODE = regex.compile(
    r"^(?!\L<words>)[a-z]{2}[_-]|[_-](?!\L<words>)[a-z]{2}$",
    words=word_list("subjects", "two_letters"),
)
# A photo library names a file after its photographer, and says nothing of the picture.
_FROM_LIBRARY = regex.compile(r"(?i)-(unsplash)\b|^(pexels)-|^image-from-(rawpixel)")
_ACCESSION = regex.compile(
    r"""(?x)(?<![\p{L}\d])(?:
        \d{2,4}(?:\.\d{1,4}[a-z]?){2,} | (?:1[89]|20)\d\d\.\d{2,4}  # 1992.9.1, 1933.1157
        | (?:SK|RP|BK|AK|NG)(?:-[A-Z]{1,3})+(?:-?\d+)+[A-Z]?        # The Rijksmuseum's
        | (?i:(?:met[ -]?)?(?:DP|DT|WGA|NG|KMS|LCCN|inv)[ .-]?\d{3,}(?:-\d+)*)
        | (?i:(?:met|aic|nga|cma|nypl)[ -]?\d{3,}(?:[.-]\d+)*)
    )(?![\p{L}\d])"""
)
_PROVENANCE = regex.compile(
    r"(?i)\.? ?(?:original (?:public domain image )?from|digitally enhanced)\b.*"
    r"|(?:\bfrom )?\b\L<websites>\b(?: retouched)?|(?-i:\bMET\b)",
    websites=word_list("subjects", "websites"),
)
_INSTITUTION = regex.compile(r"(?i)\b\L<words>\b", words=word_list("subjects", "institutions"))
_NUMBERED = regex.compile(r"^\S*\d{3}\S*$")
_A_YEAR = r"(?:(?:circa|ca?\.?) ?)?(?:1[2-9]|20)\d\d(?:[ –-]{1,3}(?:\d{4}|\d\d)|c)?|1\dth century"
# In brackets, or at the end of a part. "1984 Olympics" and "1920s jazz" have no year.
_YEAR = regex.compile(rf"(?i)[(\[]({_A_YEAR})[)\]]|(?:^|,? )({_A_YEAR})(?=$|,| by | [-–—] )")
_SEPARATOR = regex.compile(r"\s[-–—|]+\s|--")
_BRACKETED = regex.compile(r"[(\[]([^()\[\]]*)[)\]]")
_BY = regex.compile(r"(?i)(.+),? by (.+)")
_NAME = regex.compile(r"(?:\p{L}[\p{L}'’.-]*(?: |$)){2,5}")
_AT_AN_END = r"(?i)^(?P<name>\L<names>),? (?!as |with )|(?<!\b\L<sitter>),? (?P<name>\L<names>)$"
# After these, a name is part of the title: "Portrait of Bulwer", "Madame Monet".
_BEFORE_A_SITTER = (*SMALL_WORDS, "madame", "mme", "mrs", "mr")
_DESCRIBING = frozenset(
    word
    for key in ("adjectives", "styles", "subjects", "vague")
    for word in word_list("searches", key)
)


def caption_of_file(name: str, ai_used: bool = False) -> Caption:
    text = unicodedata.normalize("NFC", unquote(PurePath(name).stem))
    if library := _FROM_LIBRARY.search(text):
        return Caption(credit=Credit(source=library[library.lastindex or 0].capitalize()))
    text = _PIXEL_SIZE.sub("", _SHAPE_SUFFIX.sub("", _DOWNLOAD_PREFIX.sub("", text)))
    bare = _CODE.sub("", text) if _SLUG.fullmatch(text) and not is_machine_name(text) else text
    caption = caption_of_words(bare, ai_used)
    # One word beside a code, as in "vg_self", is a note to oneself and no title.
    return caption if bare == text or " " in caption.title else caption.but(title="")


def without_artist(caption: Caption) -> Caption:
    """Takes the artist's name off either end of a title that a file gave.

    A file's name alone cannot show that "Bulwer" is a person, but a credit from elsewhere does.
    """
    artist = caption.credit.artist
    last_name = artist.rpartition(" ")[2]
    if caption.is_owners or not artist or _describes(last_name.lower()):
        return caption
    surname = short_name(artist)
    in_title = (each for each in find_painters(caption.title) if short_name(each.name) == surname)
    names = [artist, last_name, *(caption.title[slice(*each.span)] for each in in_title)]
    found = regex.search(_AT_AN_END, caption.title, names=names, sitter=_BEFORE_A_SITTER)
    title = caption.title[: found.start()] + caption.title[found.end() :] if found else ""
    # In "Poppy Field" by Jane Field, one word would be too little to be the title.
    is_enough = found and (" " in title or " " in found["name"])
    return caption.but(title=title_case(title)) if is_enough else caption


def caption_of_words(words: str, ai_used: bool = False) -> Caption:
    """Reads a file's name without its suffix, or a title that is stored inside the file."""
    text, sources = _without_sources(respelt(words.replace("_", " ")))
    # Asked before the year is taken out, which would break up a screenshot's date.
    is_named = bool(artwork_title(text, ai_used))
    if " " not in text:
        text = regex.sub(r"(?<!\d{4})-|-(?!\d)", " ", text)
    year = ""
    if is_named and (found := _YEAR.search(text)):
        year, text = found[1] or found[2], f"{text[: found.start()]} {text[found.end() :]}"
    parts = [part for each in _SEPARATOR.split(text) if (part := _trimmed(each))]
    artist, parts = _take_artist(parts, is_catalogued=bool(year or sources))
    titles = filter(None, (artwork_title(part, ai_used) for part in parts if is_named))
    credit = Credit(
        artist=clipped(artist, 100) if is_named else "",
        year=_as_written(year),
        source=clipped(", ".join(sources), 300),
    )
    return Caption(title=clipped(", ".join(titles), LONGEST_TITLE), credit=credit)


def _as_written(year: str) -> str:
    """Undoes what a file's name does to a year: "1516 18" is 1516-18, and "1867c" is c. 1867."""
    return regex.sub(r"^(\d+)c$", r"c. \1", regex.sub(r"(?<=\d) +(?=\d)", "-", year))


def _without_sources(text: str) -> tuple[str, list[str]]:
    """Takes out museums, websites and accession numbers, and returns them too."""
    sources: list[str] = []

    def take(found: regex.Match[str]) -> str:
        sources.append(_trimmed(found[0]))
        return " "

    text = _ACCESSION.sub(take, _PROVENANCE.sub(take, text, count=1))
    text = _PROVENANCE.sub(take, text)
    text = _BRACKETED.sub(
        lambda each: take(each) if _INSTITUTION.search(each[1]) else each[0], text
    )
    parts = _SEPARATOR.split(text)
    # The first two parts may be an artist and a title such as "The Louvre in Snow".
    later = [part for part in parts[2:] if _INSTITUTION.search(part) or _NUMBERED.search(part)]
    sources += (_trimmed(part) for part in later if not _YEAR.fullmatch(part.strip()))
    kept = (part for part in parts if _trimmed(part) not in sources)
    return _trimmed(" - ".join(kept)), [source.strip("()[]") for source in sources]


def _take_artist(parts: list[str], is_catalogued: bool) -> tuple[str, list[str]]:
    """Finds the artist among a name's parts, and returns them with the parts that remain.

    A wrong artist is a false claim, so "Misty Forest - Morning" has none. `is_catalogued` means
    that a year or a source has shown the name to be in a museum's form.
    """
    if len(parts) > 1:
        parts = [_surname_last(parts[0]), *parts[1:]]
    elif parts and not _BY.fullmatch(parts[0]) and ", " in parts[0]:
        first, rest = parts[0].split(", ", 1)
        if _listed_name(first) or _listed_name(rest) or (is_catalogued and _is_person(first)):
            parts = [first, rest]
        elif artist := _listed_name(rest.partition(",")[0].strip()):
            # What follows "Title, Artist" is where the work hangs.
            return artist, [first]
    for place, part in enumerate(parts):
        if name := _listed_name(part):
            return name, [*parts[:place], *parts[place + 1 :]]
    for place, part in enumerate(parts):
        if (by := _BY.fullmatch(part)) and (_listed_name(by[2]) or _is_name_like(by[2])):
            name = _listed_name(by[2]) or title_case(by[2])
            return name, [*parts[:place], _trimmed(by[1]), *parts[place + 1 :]]
    if len(parts) > 1:
        if _is_person(parts[1]) and not _is_person(parts[0]):
            return title_case(parts[1]), [parts[0], *parts[2:]]
        if _is_person(parts[0]) or (is_catalogued and _is_name_like(parts[0])):
            return title_case(parts[0]), parts[1:]
    return _take_unseparated(parts)


def _take_unseparated(parts: list[str]) -> tuple[str, list[str]]:
    """Finds a listed artist at either end of the words, as in "monet water lilies"."""
    words = artwork_title(parts[0], ai_used=False) if parts else ""
    for painter in find_painters(words):
        start, end = painter.span
        before, after = words[:start].lower().split(), words[end:]
        # "Monet's Garden" and "In the style of Monet" need not be by Monet.
        is_about = regex.match(r"(?i)['’]| (?:inspired|style)", after) or (
            before and before[-1] in (*SMALL_WORDS, "after", "like")
        )
        if not (is_about or (before and after)):
            return painter.name, [_trimmed(words[:start] + after), *parts[1:]]
    return "", parts


def _listed_name(part: str) -> str:
    """The part as a name, if it is a listed artist's and nothing else."""
    name = THE_ELDER.sub("", part)
    for painter in find_painters(name):
        if painter.span == (0, len(name)):
            return painter.name + title_case(part)[len(name) :]
        if painter.span[1] == len(name) and _is_person(name):
            return title_case(part)
    return ""


def _surname_last(part: str) -> str:
    """Turns round a name in a catalogue's order, "Gogh, Vincent van". Other words stay."""
    surname, _, given = part.partition(" ")
    name = f"{given} {surname.rstrip(',')}"
    is_listed = [painter.span for painter in find_painters(name)] == [(0, len(name))]
    is_inverted = surname.endswith(",") and " " not in given and _is_person(name)
    return name if is_listed or is_inverted else part


def _is_person(part: str) -> bool:
    return _is_name_like(part) and has_given_name(part)


def _is_name_like(part: str) -> bool:
    words = THE_ELDER.sub("", part).lower().split()
    is_phrase = any(word in word_list("subjects", "joiners") for word in words)
    return bool(_NAME.fullmatch(" ".join(words))) and not (is_phrase or any(map(_describes, words)))


def _describes(word: str) -> bool:
    return bool({word, word.removesuffix("s")} & _DESCRIBING)


def _trimmed(text: str) -> str:
    return " ".join(text.split()).strip(" ,.-–—|")
