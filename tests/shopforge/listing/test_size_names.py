import pytest

from shopforge.gates.claims import check_size_claims
from shopforge.imaging.sizes import LADDERS
from shopforge.listing.size_names import border_note, printable_sizes, size_names
from shopforge.messages.gates import Verdict
from shopforge.messages.pack.prints import Ratio
from tests.shopforge.listing.packs import SIZES, kept, promise


@pytest.mark.parametrize(
    ("label", "units", "names"),
    [
        ("16x20", "both", ("16x20 in", "40x50 cm")),
        ("24x36", "centimetres", ("60x90 cm",)),
        ("12x12", "inches", ("12x12 in",)),
        ("9x12", "centimetres", ("9x12 in",)),
        ("A4", "both", ("A4", "21x29.7 cm")),
    ],
)
def test_a_size_is_named_as_frame_shops_name_it(label, units, names):
    assert size_names(SIZES[label], units) == names


def test_a_file_lists_the_frames_that_it_fills():
    assert printable_sizes(SIZES["12x16"]) == "6x8, 9x12, 12x16 in (15x20, 18x24, 30x40 cm)"
    assert printable_sizes(SIZES["8x10"], "centimetres") == "20x25 cm"


@pytest.mark.parametrize("ratio", Ratio)
def test_every_name_is_a_claim_that_the_file_bears_out(ratio):
    for size in LADDERS[ratio]:
        promised = promise().but(sizes=(size,))
        texts = {
            "list": printable_sizes(size),
            "label": ", ".join(size_names(size, landscape=True)),
        }
        answer = check_size_claims(texts, promised, kept(promised))
        assert answer.verdict is Verdict.PASS, answer.reason


@pytest.mark.parametrize(
    ("artworks", "borders", "opening"),
    [
        (6, {}, ""),
        (6, {"2:3": 6, "ISO": 6}, "The 2:3 and ISO files have"),
        (6, {"4:5": 1}, "Some of the 4:5 files have"),
        (1, {"4:5": 1}, "The 4:5 file has"),
    ],
)
def test_the_buyer_is_told_which_files_have_a_border(artworks, borders, opening):
    note = border_note(promise(artworks).but(borders=tuple(borders.items())))
    assert note.partition(" a pale border")[0] == opening
