import pytest

from shopforge.gates.claims import check_size_claims
from tests.shopforge.listing.packs import kept, promise

PROMISE = promise(6, ("12x18", "12x16", "8x10", "A3"))


def judged(text, **options):
    return check_size_claims({"title": text}, PROMISE, kept(PROMISE), **options)


@pytest.mark.parametrize(
    "claim",
    [
        "24x36", '24 x 36"', "24×36 in", "36 X 24 inches", "24” x 36”", "24in x 36in", "24 by 36",
        "２４ｘ３６", "24x36in", "16x20", "11x14", "5x7", "12x12", "8.5x11", "50x70 cm", "50x70",
        "40 x 60cm", "420x594 mm", "2x3 ft", "7200x10800 px", "7200 x 10800", "A1", "a2", "A0",
        "11:14", "5:7", "16:9", "1:1 ratio", "Frame TV", "600 DPI", "72dpi", "set of 3",
        "Set of Twelve", "bundle of 20", "20 prints", "12 vintage botanical prints", "100+ designs",
        "three printable posters", "3-piece", "10 pack", "3 print set", "pair of prints",
        "5 ratios", "30 files", "7 high-resolution JPG files", "40 sizes", "2 ZIP files",
        "5 files per artwork", "twenty-four prints", "over 50 artworks", "20 Art Prints",
        "set of 1", "access to 20 prints", "8x10,16x20", "cropped at 5:7",
        "9 JPEGs", "24x36 gallery wall", "20x30, 30x45 in",
    ],
)  # fmt: skip
def test_a_false_claim_blocks(claim):
    answer = judged(f"Ferns, {claim}, framed")
    assert (answer.verdict, answer.waivable) == ("block", True)
    assert "(title)" in answer.reason and "6 artworks" in answer.reason


@pytest.mark.parametrize(
    "claim",
    [
        "12x18", '18 x 12"', "4x6", "10x15 in", "30x40 cm", "30x45", "21x29.7 cm", "21 x 30 cm",
        "8.3x11.7 in", "20x25cm", "210x297 mm", "3600x5400 px", "A3", "A6", "ISO", "2:3", "3:2",
        "2x3", "4x5", "300 DPI", "set of 6", "six prints", "6-piece", "5+ prints", "4 ratios",
        "24 JPG files", "4 files for each print", "11 sizes", "4 ZIPs", "set of 4 ratios",
    ],
)  # fmt: skip
def test_a_true_claim_is_seen_and_passes(claim):
    answer = judged(f"Ferns, {claim}, framed")
    assert answer.verdict == "pass"
    assert answer.reason.endswith("1 claim.")


@pytest.mark.parametrize(
    "text",
    [
        "1920s prints", "1890 botanical prints", "19th century posters", "Route 66 posters",
        "Apollo 11 prints", "Four Seasons prints", "John 3:16", "Proverbs 5:7", "Genesis 1:1",
        "open 10:30 to 5:00", "at 11:14 pm", "a 3x3 grid", "a 4x4 truck", "2x faster", "180 gsm",
        "Buy 2 prints, get 10% off", "Hang two prints side by side", "Hang them as a set of 3",
        "up to 5 prints for your home", "$5 prints", "4.50 prints", "No. 12 Botanical prints",
        "Order #A1", "an A1 quality paper", "ISO 400 film", "one line prints", "two tone posters",
        "within 24 hours", "https://example.com/a1/24x36", "3 wise monkeys", "1:1 support",
        "2. Download the files", "Call 555-0100", "size 8 by the door", "Files are 20 MB",
        "a wall takes 2 to 3 prints",
    ],
)  # fmt: skip
def test_ordinary_numbers_claim_nothing(text):
    assert judged(text).reason.endswith(" 0 claims.")


def test_a_list_shares_its_last_unit():
    assert judged("20x30, 15x20 or 30x40 cm").reason.endswith("3 claims.")
    assert judged("20x30").verdict == "block"


def test_a_shops_name_claims_nothing():
    assert judged("Thanks from A1 Prints").verdict == "block"
    assert judged("Thanks from A1 Prints", shop_name="A1 Prints").verdict == "pass"


def test_a_short_shop_name_does_not_hide_a_claim():
    assert judged("24x36", shop_name="x").verdict == "block"


def test_the_guide_is_read_too():
    answer = check_size_claims({}, PROMISE, kept(PROMISE, guide_text="Prints at 24x36 in"))
    assert '"24x36 in" (guide)' in answer.reason


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"width": 2400, "height": 3600}, "artwork 1 has 2400x3600 px"),
        ({"width": 5400}, "artwork 1 has 5400x5400 px"),
        ({"dpi": 72}, "at 72 DPI"),
        ({"ratio": "5:7"}, "artwork 1 has no 2:3 file"),
        ({"number": 9}, "7 artworks, not 6"),
    ],
)
def test_the_promise_must_match_the_measured_files(change, cause):
    delivered = kept(PROMISE)
    first, *rest = delivered.hosted
    altered = delivered.but(hosted=(first.but(**change), *rest))
    answer = check_size_claims({}, PROMISE, altered)
    assert answer.verdict == "block" and cause in answer.reason


def test_a_link_is_held_to_the_full_set():
    linked = PROMISE.but(by_link=True)
    assert check_size_claims({}, linked, kept(linked)).verdict == "pass"
    assert check_size_claims({}, linked, kept(PROMISE)).verdict == "block"


def test_a_damaged_file_cannot_be_waived():
    answer = check_size_claims({}, PROMISE, kept(PROMISE).but(damaged=("a.zip",)))
    assert (answer.verdict, answer.waivable) == ("block", False)
    assert "a.zip does not open" in answer.reason
