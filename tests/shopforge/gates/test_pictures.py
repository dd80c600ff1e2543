import pytest

from shopforge.gates.pictures import (
    Shown,
    are_alike,
    check_borders_told,
    check_pictures,
    pairs_to_compare,
)
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.prints import preview_print
from shopforge.messages.gates import Verdict
from shopforge.messages.pack.delivery import ReceivedPrint
from shopforge.messages.pack.prints import Ratio
from tests.support.layouts import lay_out
from tests.support.shown_art import keep, painting, promised, read, shown

RATIO = Ratio.FOUR_FIVE
ART = painting(1, 1200, 1800)


def printed(width, **framing):
    layout = lay_out(ART, [RATIO], **framing)[RATIO]
    return layout, preview_print(ART, layout, width, width * 5 // 4)


def checked(art):
    file = keep(encode_jpeg(printed(1200, fit="crop", focus=(0.5, 0.5))[1], 80))
    received = [ReceivedPrint(number=1, ratio=RATIO, file=file)]
    places = [Shown(place="the video", art=art)]
    pairs = pairs_to_compare(places, received)
    return check_pictures(places, {each for each in pairs if are_alike(pairs[each], read)})


def test_the_buyers_print_passes_at_another_size():
    layout, pixels = printed(400, fit="crop", focus=(0.5, 0.5))
    assert checked(shown(pixels, number=1).but(layout=layout)).verdict is Verdict.PASS


@pytest.mark.parametrize("framing", [{"fit": "border"}, {"fit": "crop", "focus": (0.5, 0.47)}])
def test_another_crop_or_a_border_that_the_file_lacks_is_blocked(framing):
    layout, pixels = printed(400, **framing)
    answer = checked(shown(pixels, number=1).but(layout=layout))
    assert answer.verdict is Verdict.BLOCK
    assert "artwork 1 in the video" in answer.reason


def test_the_whole_artwork_or_a_ratio_that_is_not_sold_is_blocked():
    whole = shown(ART, number=1)
    for art in (whole, whole.in_ratio(RATIO), whole.in_ratio(Ratio.TWO_THREE)):
        assert checked(art).verdict is Verdict.BLOCK


def test_a_description_that_hides_a_border_is_flagged():
    bordered = promised(borders=((RATIO, 1),))
    assert [each.verdict for each in check_borders_told("A fern.", bordered)] == [Verdict.FLAG]
    assert not list(check_borders_told("A fern, with a white border.", bordered))
    assert not list(check_borders_told("A fern.", promised()))
