"""The start-here PDF that every buyer gets."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from string import printable
from typing import Any
from urllib.parse import quote

from pypdf import PdfReader
from reportlab import rl_config
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    KeepTogether,
    PageBreak,
    PageTemplate,
    Spacer,
)

from shopforge.brand import Brand, read_font
from shopforge.imaging.sizes import DPI
from shopforge.listing import guide_design as design
from shopforge.listing.gallery.plan_pages import plan_pages, wall_for_cover
from shopforge.listing.guide_design import GuideDesign
from shopforge.listing.pdf_fonts import PdfFont
from shopforge.listing.size_names import border_note, printable_sizes
from shopforge.listing.subject import keywords_of
from shopforge.listing.word_lists import words_for
from shopforge.listing.wording import clipped, counted, series, up_to
from shopforge.messages.pack.delivery import DeliveryPlan
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.prints import Orientation

FALLBACK_FONT = "Inter"
TITLE_LENGTH = 200
CAPTION_LENGTH = 36
HEADING_LENGTH = 50
# reportlab keeps its fonts in one table for the whole process.
_REPORTLAB = threading.Lock()
# Binary streams are a fifth smaller than the ASCII ones that reportlab writes by default.
rl_config.useA85 = 0

Story = Iterator[Flowable]
# `guide.toml`, as this kind of listing has it.
Words = dict[str, Any]


def write_guide(
    heading: str,
    promise: Promise,
    plan: DeliveryPlan,
    thumbnails: Sequence[tuple[int, str, bytes]],
    brand: Brand,
    ai_used: bool,
    link: str | None,
    licence: str = "",
    thanks: str = "",
) -> bytes:
    """Renders the PDF. `thumbnails` holds each artwork's number, name and a JPEG of any size.

    `licence` and `thanks` are the owner's words, if they have written any.
    """
    words, fallback = words_for("guide", promise.kind), read_font(FALLBACK_FONT)
    faces = {
        design.HEADING: PdfFont([brand.heading_font, fallback], weight=600),
        design.BODY: PdfFont([brand.body_font, fallback], weight=400),
        design.STRONG: PdfFont([brand.body_font, fallback], weight=600),
    }

    def name(text: str, font: str, length: int) -> str:
        # Romanising or cutting words can create a new claim, so the result is cleaned again.
        whole = " ".join(faces[font].writable(text).split())
        kept = faces[font].writable(keywords_of(clipped(whole, length), ai_used))
        return f"{kept}…" if kept and len(whole) > length else kept

    def passage(text: str) -> str:
        """The text if the font can set it as written, or else nothing.

        Whole sentences are of no use romanised.
        """
        body = faces[design.BODY]
        return "\n".join(map(body.writable, text.splitlines())) if body.can_write(text) else ""

    title = name(keywords_of(heading, ai_used), design.HEADING, TITLE_LENGTH)
    title = title or words["cover"]["untitled"]
    shop = faces[design.STRONG].writable(unicodedata.normalize("NFC", brand.shop_name))
    pictures = [
        (number, name(keywords_of(file_name, ai_used), design.BODY, CAPTION_LENGTH), jpeg)
        for number, file_name, jpeg in thumbnails
    ]
    notices = [passage(each) for each in brand.notices.or_built_in(passage).due(ai_used)]
    licence = licence and (passage(licence) or words["licence"]["elsewhere"])
    thanks = passage(thanks)
    captions = (caption for _, caption, _ in pictures)
    characters = "".join([printable, "’·…", title, shop, *captions, *notices, licence, thanks])

    pdf, jpegs = BytesIO(), [jpeg for *_, jpeg in pictures]
    document = BaseDocTemplate(
        pdf,
        pagesize=design.PAGE,
        title=f"{title}: start here",
        author=shop,
        subject="",
        creator="",
        lang="en",
        invariant=True,
        initialFontName=design.BODY,
    )
    with _registered(faces, characters):
        look = GuideDesign(brand)
        frame = Frame(*design.TEXT_AREA, 0, 0, 0, 0)
        document.addPageTemplates(PageTemplate(frames=[frame], onPage=partial(look.page, shop)))
        document.build(
            [
                *_cover(look, words["cover"], title, promise, jpegs, notices, link),
                *plan_pages(look, words, promise.walls[:1], jpegs),
                CondPageBreak(200) if promise.walls else PageBreak(),
                *_files(look, words["files"], promise, plan),
                *_frames(look, words["frames"], promise),
                *_contents(look, words["contents"], pictures),
                *_section(look, words["printing"]["heading"], words["printing"]["advice"]),
                *_licence(look, words["licence"], licence),
                *plan_pages(look, words, promise.walls[1:]),
                *_thanks(look, words["thanks"], thanks),
            ]
        )
    return pdf.getvalue()


def guide_text(pdf: bytes) -> str:
    """The text, line by line as it stands on the pages."""
    # The plain mode can run a centred paragraph's last word into the next one's first.
    pages = PdfReader(BytesIO(pdf)).pages
    text = "\n".join(page.extract_text(extraction_mode="layout") for page in pages)
    # Two spaces are enough to keep a table's columns apart.
    return "\n".join(re.sub(" {3,}", "  ", line.strip()) for line in text.splitlines() if line)


@contextmanager
def _registered(faces: dict[str, PdfFont], characters: str) -> Iterator[None]:
    built = {name: face.truetype(name, characters) for name, face in faces.items()}
    with _REPORTLAB:
        fonts = [TTFont(name, BytesIO(font), shapable=False) for name, font in built.items()]
        for font in fonts:
            pdfmetrics.registerFont(font)
        try:
            yield
        finally:
            for font in fonts:
                font.unregister()


def _cover(
    look: GuideDesign,
    words: Words,
    title: str,
    promise: Promise,
    jpegs: Sequence[bytes],
    notices: Sequence[str],
    link: str | None,
) -> Story:
    artworks, ratios = counted(promise.artworks, "artwork"), counted(len(promise.sizes), "ratio")
    above = [
        look.logo(34) or Spacer(0, 22),
        look.text(words["kicker"].upper(), "kicker"),
        look.title(title),
        look.text(words["facts"].format(artworks=artworks, ratios=ratios, dpi=DPI), "centred"),
    ]
    below: list[Flowable] = [look.text(words["thanks"], "centred")]
    if link:
        # A PDF holds an address as ASCII.
        address = quote(link, safe="%/:?#[]@!$&'()*+,;=")
        below += [look.button(words["button"], address), look.address(address)]
    below += [Spacer(0, 10), *(look.text(notice, "note") for notice in notices), Spacer(0, 14)]
    room = design.room_beside([*above, *below])
    if promise.walls:
        art = wall_for_cover(look, promise.walls[0], jpegs, room)
    else:
        art = look.wall(jpegs[:3], room, matted=promise.kind.traits.is_printed)
    yield from (*above, art, *below)


def _frames(look: GuideDesign, words: Words, promise: Promise) -> Story:
    rows = [
        (size, size.ratio.file_stem, printable_sizes(size, promise.units)) for size in promise.sizes
    ]
    if rows and promise.kind.traits.is_printed:
        heading = look.text(words["heading"], "heading")
        turned = words["turned"] if Orientation.LANDSCAPE in promise.orientations else ""
        lead = look.text(f"{words['lead']} {turned} {border_note(promise)}", "body")
        yield KeepTogether([heading, lead, look.size_table(words["columns"], rows)])


def _files(look: GuideDesign, words: Words, promise: Promise, plan: DeliveryPlan) -> Story:
    steps = [words["browser"]]
    if promise.by_link:
        hosted = f" {words['hosted']} {series(map(up_to, plan.sizes))}." if plan.sizes else ""
        steps.append({**words["link"], "text": words["link"]["text"] + hosted})
    # A shared folder downloads as a ZIP too.
    if promise.zipped or promise.by_link:
        steps += words["unzipping"]
    yield from _section(look, words["heading"], steps)


def _contents(look: GuideDesign, words: Words, pictures: Sequence[tuple[int, str, bytes]]) -> Story:
    # The cover already shows a single artwork whole.
    if len(pictures) > 1:
        yield CondPageBreak(220)
        yield look.text(words["heading"], "heading")
        yield look.contact_sheet(pictures)


def _licence(look: GuideDesign, words: Words, own: str) -> Story:
    """The owner's licence takes the place of the first of the built-in terms."""
    if not own:
        yield from _section(look, words["heading"], words["terms"])
        return
    yield CondPageBreak(140)
    yield look.text(words["heading"], "heading")
    yield from look.passage(own, "prose")
    yield from (look.entry(term["title"], term["text"]) for term in words["terms"][1:])


def _thanks(look: GuideDesign, words: Words, own: str) -> Story:
    """The owner's closing page. A short first paragraph is its heading."""
    if not own:
        return
    heading, _, rest = own.partition("\n\n")
    if not rest or len(heading) > HEADING_LENGTH:
        heading, rest = words["heading"], own
    yield PageBreak()
    yield from look.centred_on_page(
        [*filter(None, [look.logo(60)]), look.title(heading), *look.passage(rest, "letter")]
    )


def _section(look: GuideDesign, heading: str, entries: Sequence[dict[str, str]]) -> Story:
    rows = [look.entry(entry["title"], entry["text"]) for entry in entries]
    yield KeepTogether([look.text(heading, "heading"), *rows])
