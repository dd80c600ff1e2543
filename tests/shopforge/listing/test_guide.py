from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO

import numpy as np
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from PIL import Image
from pypdf import PdfReader

from shopforge.gates.claims import check_size_claims
from shopforge.imaging.photos.layout import Box
from shopforge.listing.etsy_rules import AI_DISCLOSURE, DOWNLOAD_NOTICE
from shopforge.listing.fitting import GUIDE_BYTES, GUIDE_BYTES_PER_ARTWORK
from shopforge.listing.guide import guide_text, write_guide
from shopforge.listing.pdf_fonts import PdfFont
from shopforge.listing.statements import discloses_ai
from shopforge.messages.pack.delivery import DeliveryPlan
from shopforge.messages.pack.kinds import Kind
from tests.shopforge.listing.packs import LARGEST, jpeg, kept, promise, sizes
from tests.support.shown_art import hung

LINK = "https://example.com/s/A0-36x48_x?dl=0&name=été"


def guide(brand, promised=None, theme="Ferns", name="fern", ai_used=False, link=None, picture=None):
    promised = promised or promise(3, by_link=bool(link))
    plan = DeliveryPlan(sizes=sizes("8x12"), quality=80, zipped=promised.zipped)
    thumbnails = [
        (number, name, picture(number) if picture else jpeg(60, 90))
        for number in range(1, promised.artworks + 1)
    ]
    return write_guide(theme, promised, plan, thumbnails, brand, ai_used, link)


def words(pdf):
    return " ".join(guide_text(pdf).split())


def links(pdf):
    pages = PdfReader(BytesIO(pdf)).pages
    return [note["/A"]["/URI"] for page in pages for note in page.get("/Annots", [])]


def test_tells_a_buyer_what_they_need(brand):
    pdf = guide(brand, promise(3, ("12x18", "A3")), name="Lady Fern")
    text = words(pdf)
    for phrase in (
        "3 artworks · 2 ratios",
        "No. 03",
        "Lady Fern",
        "4x6, 8x12, 12x18 in",
        "10x15, 20x30, 30x45 cm",
        "iso A5, A4, A3",
        "On Android",
        "matte",
        "Screens glow",
        "Personal use",
        "Print release",
        "Atelier Été",
        DOWNLOAD_NOTICE,
    ):
        assert phrase in text
    assert not discloses_ai(text)
    assert links(pdf) == []


def test_plain_files_need_no_unzipping(brand):
    assert "ZIP" not in words(guide(brand, promise(1, ["24x36"], zipped=False)))


def test_ai_art_is_disclosed_whatever_the_theme_says(brand):
    text = guide_text(guide(brand, theme="Hand-painted ferns, no AI", ai_used=True))
    assert AI_DISCLOSURE in text and discloses_ai(text)
    assert "painted" not in text.lower()


@pytest.mark.parametrize("link", [LINK, LINK + "-A0-" * 200])
def test_the_link_is_clickable_on_the_first_page_and_claims_nothing(brand, link):
    promised = promise(2, (*LARGEST, "20x28", "3840x2160 px"), by_link=True)
    pdf = guide(brand, promised, "Set of 9 ferns 36x48", "12 prints_600dpi", True, link)
    assert links(pdf) == [link.replace("é", "%C3%A9")]
    assert "Open the full set" in PdfReader(BytesIO(pdf)).pages[0].extract_text()
    assert check_size_claims({}, promised, kept(promised, guide_text(pdf))).verdict == "pass"


def test_a_titles_last_digit_does_not_join_the_count_below_it(brand):
    text = guide_text(guide(brand, theme="A long walk through the summer hills, volume 2"))
    assert check_size_claims({}, promise(3), kept(promise(3), text)).verdict == "pass"


def test_an_owners_text_stays_text(brand):
    markup = 'X <img src="nowhere.png"/> &amp; <a href="https://example.com">y</a> z'
    pdf = guide(replace(brand, shop_name="<b>Shop"), theme=markup, name="Salt & <pepper> mill")
    assert "&amp; <a href=" in words(pdf).lower()
    assert "<b>Shop" in words(pdf)
    assert links(pdf) == []


@pytest.mark.parametrize(
    ("theme", "shown"),
    [
        ("Łódź à l'aube, Ελλάδα", "Łódź à L'aube, Ελλάδα"),
        ("山水 🌿", "ShanShui"),
        ("🌿", "Your printable wall art"),
        ("w" * 200, "Wwwww"),
        ("漢字" * 100, "…"),
    ],
)
def test_any_theme_fits_the_cover(brand, theme, shown):
    pdf = guide(replace(brand, shop_name="W" * 60), None, theme, theme, True, LINK)
    cover = words(pdf).partition("Page 1")[0]
    assert shown in cover and AI_DISCLOSURE in cover


def test_fifty_detailed_artworks_stay_within_the_planners_allowance(brand):
    def grain(seed):
        buffer = BytesIO()
        pixels = np.random.default_rng(seed).integers(0, 256, (100, 100, 3), dtype=np.uint8)
        Image.fromarray(pixels).resize((300, 300)).save(buffer, "JPEG")
        return buffer.getvalue()

    pdf = guide(brand, promise(50), picture=grain)
    assert "No. 50" in words(pdf)
    assert len(pdf) < GUIDE_BYTES + 50 * GUIDE_BYTES_PER_ARTWORK < 1_000_000


def test_the_same_input_gives_the_same_bytes_in_any_thread(brand):
    with ThreadPoolExecutor(4) as pool:
        first, other, again, _ = pool.map(lambda t: guide(brand, theme=t), ["Ærø", "Ōsaka"] * 2)
    assert first == again != other


def test_a_variable_font_is_drawn_at_the_asked_weight(brand):
    def stem(weight):
        font = TTFont(BytesIO(PdfFont([brand.body_font], weight).truetype("Test", "l")))
        glyph = font["glyf"][font.getBestCmap()[ord("l")]]
        return glyph.xMax - glyph.xMin

    assert stem(100) * 2 < stem(400) < stem(600)


def block_font():
    """An OpenType font with CFF outlines, whose only letter is a black F-sized block."""
    pen = T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 900))
    pen.curveTo((300, 950), (600, 950), (900, 900))
    pen.lineTo((900, 0))
    pen.closePath()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", "F"])
    builder.setupCharacterMap({ord("F"): "F"})
    builder.setupCFF("Block", {}, dict.fromkeys([".notdef", "F"], pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys([".notdef", "F"], (1000, 0)))
    builder.setupHorizontalHeader()
    buffer = BytesIO()
    builder.save(buffer)
    return buffer.getvalue()


def test_a_cff_font_is_drawn_and_its_gaps_are_filled(brand):
    def ink(pdf):
        cover = pypdfium2.PdfDocument(pdf)[0].render(grayscale=True).to_numpy()
        return (cover[:140] < 80).sum()

    pdf = guide(replace(brand, heading_font=block_font()))
    assert "Ferns" in words(pdf)
    assert ink(pdf) > ink(guide(brand)) + 34 * 34


@pytest.mark.parametrize("count", [2, 7, 12])
def test_each_hanging_plan_fits_on_one_page_with_every_nail(brand, count):
    wall = hung([Box(12 * (at % 4), 16 * (at // 4), 8, 12) for at in range(count)])
    pdf = guide(brand, promise(count).but(kind=Kind.GALLERY, walls=(wall, wall)))
    pages = [page.extract_text() for page in PdfReader(BytesIO(pdf)).pages]
    first, other = (page for page in pages if "Nail from the floor" in page)
    assert first.count("4x6 in") == other.count("4x6 in") == count
    assert "Mark the edge" in other


def test_a_title_that_breaks_before_its_artist_has_each_half_on_one_line(brand):
    halves = ["Self-Portrait with a Soft Grey Felt Hat", "by Vincent van Gogh"]
    cover = PdfReader(BytesIO(guide(brand, theme=" ".join(halves)))).pages[0]
    assert set(halves) < {line.strip() for line in cover.extract_text().splitlines()}
