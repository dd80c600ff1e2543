import pytest

from shopforge.gates.delivery import check_delivery
from tests.shopforge.listing.packs import promise

GUIDE = ("START-HERE.pdf", 90_000)


def test_five_files_at_the_limits_pass():
    zips = [(f"{'a' * 65}{part}.zip", 20_000_000) for part in range(4)]
    assert check_delivery([GUIDE, *zips], promise()).verdict == "pass"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([(f"{part}.zip", 1) for part in range(5)], "6 files"),
        ([("art.zip", 20_000_001)], "20,000,001 bytes"),
        ([("a" * 67 + ".zip", 1)], "at most 70"),
        ([("été 1.zip", 1)], "plain letters"),
        ([("art.rar", 1)], "not a JPEG, PNG, PDF or ZIP"),
        ([("art.zip", 0)], "empty"),
        ([("art.zip", 1), ("ART.zip", 1)], "2 files are named"),
    ],
)
def test_etsys_limits_cannot_be_waived(files, cause):
    answer = check_delivery([GUIDE, *files], promise())
    assert (answer.verdict, answer.waivable) == ("block", False)
    assert cause in answer.reason


def test_a_guide_with_no_art_blocks_and_gives_the_ways_out():
    answer = check_delivery([GUIDE], promise(50, largest=()))
    assert (answer.verdict, answer.waivable) == ("block", False)
    assert "--link URL" in answer.remedy and "--drop" in answer.remedy


def test_a_guide_with_a_link_is_enough():
    assert check_delivery([GUIDE], promise(50, by_link=True)).verdict == "pass"
