import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.imaging import sizes
from shopforge.imaging.crop_cues import CropCues
from shopforge.imaging.framing import lay_out_set
from shopforge.imaging.loading import load
from shopforge.messages.pack.prints import BorderReason, Fit, Framing, Ratio, Window
from shopforge.messages.settings import PrintSettings
from shopforge.pack.layouts import notes_on_framing
from tests.support import posters
from tests.support.layouts import holds, lay_out
from tests.support.posters import flat, painting, paper, with_disc, with_words
from tests.support.samples import labelled, named
from tests.support.shown_art import painting as discs
from tests.support.sweeps import sweep

WHITE = (255, 255, 255)
SKIN = (230, 180, 150)


def plan(pixels, focus=None, fit=None, **settings):
    chosen = PrintSettings(**settings)
    ratios = (*sizes.STANDARD_RATIOS, *map(Ratio, chosen.extra_ratios))
    return lay_out(pixels, ratios, chosen, focus=focus, fit=fit)


def as_a_set(pictures, ratio=Ratio.FOUR_FIVE, framings=None):
    pieces = [
        (CropCues.of(each), (framings or {}).get(at, Framing())) for at, each in enumerate(pictures)
    ]
    return lay_out_set(pieces, sizes.LADDERS[ratio][-1], PrintSettings())


def labels(layouts):
    return [layout.size.label for layout in layouts.values()]


def blank(width, height):
    return np.zeros((height, width, 3), np.uint8)


@pytest.fixture(scope="module")
def canvas():
    return painting()


def test_each_ratio_takes_the_largest_size_within_twice():
    assert labels(plan(blank(3392, 5056))) == ["20x30 in", "18x24 in", "16x20 in", "11x14 in", "A2"]


def test_an_upscaler_allows_four_times_and_a_ratio_with_no_size_is_left_out(canvas):
    assert labels(plan(canvas)) == ["8x12 in", "6x8 in", "8x10 in", "A5"]
    assert labels(plan(canvas, upscaler="x4.onnx")) == [
        "16x24 in", "12x16 in", "16x20 in", "11x14 in", "A3",
    ]  # fmt: skip


def test_a_border_reaches_further_than_a_crop():
    assert plan(blank(3392, 5056), fit=Fit.BORDER)[Ratio.ISO].size.label == "A1"


def test_prints_turn_with_the_artwork_but_the_television_does_not(canvas):
    layouts = plan(canvas, extra_ratios=("TV", "5:7"))
    assert [ratio for ratio, layout in layouts.items() if layout.landscape] == [Ratio.TV]
    assert layouts[Ratio.FIVE_SEVEN].size.label == "5x7 in"
    assert all(layout.landscape for layout in plan(blank(1800, 1200)).values())


@pytest.mark.parametrize("y", [0.1, 0.9])
def test_a_crop_moves_to_the_subject(canvas, y):
    layout = plan(with_disc(canvas, 0.5, y, 0.1, SKIN))[Ratio.FOUR_FIVE]
    assert layout.fit is Fit.CROP
    assert holds(layout, 0.4, y - 0.08, 0.6, y + 0.08)


def test_a_large_loss_gets_a_pale_mat_all_round():
    layouts = plan(painting(1500, 1500))
    matted = layouts[Ratio.TWO_THREE]
    assert (matted.border_reason, matted.lost) == (BorderReason.LOSS, 0)
    assert matted.mat > 0.05
    assert min(bytes.fromhex(matted.border_colour[1:])) > 220
    assert layouts[Ratio.FOUR_FIVE].lost == pytest.approx(0.2)


def test_the_limit_on_loss_is_a_setting(canvas):
    assert plan(canvas, max_crop_loss=0.1)[Ratio.THREE_FOUR].border_reason is BorderReason.LOSS


@sweep("family", ["Inter", "Cormorant", "Playfair Display"])
def test_lettering_on_a_painting_is_not_cut(canvas, family):
    titled = with_words(canvas, "FLOWER MARKET", 0.06, 0.05, WHITE, family)
    assert holds(plan(titled)[Ratio.FOUR_FIVE], 0.2, 0.03, 0.8, 0.09)
    captioned = with_words(titled, "Summer exhibition", 0.95, 0.03, WHITE, family)
    assert plan(captioned)[Ratio.FOUR_FIVE].border_reason is BorderReason.LETTERING


def test_a_plate_with_a_small_caption_gets_more_of_its_own_paper():
    plate = with_words(with_disc(paper(), 0.5, 0.25, 0.3), "Plate IV", 0.95, 0.015)
    layouts = plan(plate)
    assert layouts[Ratio.TWO_THREE].fit is Fit.CROP
    assert (layouts[Ratio.FOUR_FIVE].fit, layouts[Ratio.FOUR_FIVE].mat) == (Fit.BORDER, 0)


def test_a_subject_with_room_round_it_is_cropped_and_stays_centred():
    window = plan(with_disc(flat(), 0.5, 0.5, 0.3))[Ratio.FOUR_FIVE].window
    assert 0 < window.top == pytest.approx(1 - window.bottom, abs=0.005)


def test_shapes_near_both_ends_get_their_ground_continued():
    layout = plan(with_disc(with_disc(flat(), 0.5, 0.1, 0.1), 0.5, 0.9, 0.1))[Ratio.FOUR_FIVE]
    assert (layout.border_reason, layout.border_colour) == (BorderReason.SUBJECT, "#F3EADC")


def test_what_runs_off_the_edge_may_be_cropped_but_the_sun_may_not():
    layout = plan(with_disc(posters.hills(), 0.6, 0.12, 0.12))[Ratio.FOUR_FIVE]
    assert layout.fit is Fit.CROP
    assert holds(layout, 0.48, 0.03, 0.72, 0.2)


def test_an_all_over_pattern_is_cropped():
    assert {layout.fit for layout in plan(posters.dots()).values()} == {Fit.CROP}
    assert {each.fit for each in as_a_set([discs(seed) for seed in range(4)])} == {Fit.CROP}


def test_lettering_that_a_gate_has_read_is_kept_however_faint(canvas):
    foot, head = Window(left=0.3, top=0.95, right=0.5, bottom=0.98), Window(top=0.01, bottom=0.03)
    assert holds(lay_out(canvas, read=[foot])[Ratio.FOUR_FIVE], 0.3, 0.95, 0.5, 0.98)
    both = lay_out(canvas, read=[foot, head])[Ratio.FOUR_FIVE]
    assert both.border_reason is BorderReason.LETTERING


@pytest.mark.parametrize(("busy_at", "fit"), [(0, Fit.BORDER), (0.4, Fit.CROP)])
def test_a_signature_does_not_push_the_crop_off_the_busiest_part(canvas, busy_at, fit):
    signature = Window(left=0.05, top=0.96, right=0.15, bottom=0.99)
    rows = tuple(5.0 if 0 <= row / 100 - busy_at < 0.25 else 1.0 for row in range(100))
    cues = CropCues.of(canvas).but(lettering=(signature,), subjects=(), interest=(rows, rows))
    size = sizes.LADDERS[Ratio.FOUR_FIVE][-1]
    assert lay_out_set([(cues, Framing())], size, PrintSettings())[0].fit is fit


@pytest.mark.parametrize(("lesser_at", "fit"), [(0.8, Fit.CROP), (0.93, Fit.BORDER)])
def test_a_lesser_subject_of_a_painting_is_kept_beside_the_main_one(lesser_at, fit):
    table = painting(1300, 800) // 2
    table[500:] += 60
    still_life = with_disc(with_disc(table, 0.3, 0.5, 0.18), lesser_at, 0.4, 0.04, WHITE)
    (layout,) = as_a_set([still_life], Ratio.THREE_FOUR)
    assert layout.fit is fit
    assert holds(layout, 0.12, 0.2, lesser_at + 0.04, 0.8)


def test_one_print_that_needs_a_border_gives_the_set_the_same_one(canvas):
    pale = with_disc(flat(WHITE, 600, 900), 0.5, 0.5, 0.2)
    assert {each.fit for each in as_a_set([canvas, pale])} == {Fit.CROP}
    layouts = as_a_set([canvas, pale, painting(500, 1000)])
    assert len({(each.mat, each.border_colour) for each in layouts}) == 1
    assert [each.border_reason.name for each in layouts] == ["SET", "SET", "LOSS"]


@pytest.mark.parametrize(("ground", "mat"), [(WHITE, "#FFFFFF"), ((250, 240, 200), "#F8F6F1")])
def test_paper_that_is_paler_than_the_mat_gives_the_mat_its_colour(ground, mat):
    plate = with_disc(flat(ground, 600, 600), 0.5, 0.5, 0.498)
    (layout,) = as_a_set([plate], Ratio.TWO_THREE)
    assert (layout.mat > 0, layout.border_colour) == (True, mat)


def test_the_review_names_what_was_trimmed_and_what_brought_the_border():
    scan = np.pad(painting(1400, 2000), ((40, 40), (40, 40), (0, 0)))
    layouts = as_a_set([scan, painting(500, 1000)])
    trimmed, bordered = notes_on_framing({1: layouts[:1], 2: layouts[1:]})
    assert trimmed.startswith("The edge of artwork 1 is trimmed off.")
    assert bordered.startswith("The prints in 4:5 have a border, because artwork 2 would not")


def test_a_continued_ground_counts_as_no_border(canvas):
    cropped, continued = as_a_set([canvas, with_disc(flat(width=500, height=1000), 0.5, 0.5, 0.3)])
    assert (cropped.fit, continued.fit, continued.has_border) == (Fit.CROP, Fit.BORDER, False)


def test_the_owners_choice_for_one_print_neither_leads_nor_follows_the_set(canvas):
    def borders(pictures, **framing):
        return [each.has_border for each in as_a_set(pictures, framings={0: Framing(**framing)})]

    tall = painting(500, 1000)
    assert borders([canvas, canvas], fit=Fit.BORDER) == [True, False]
    assert borders([canvas, tall], fit=Fit.CROP) == [False, True]
    assert borders([tall, canvas], crops={"4:5": (0.5, 0.3)}) == [False, False]


def test_borders_that_the_owner_asks_for_match_whatever_the_ground(canvas):
    asked = dict.fromkeys((0, 1), Framing(fit=Fit.BORDER))
    first, second = as_a_set([canvas, with_disc(flat(), 0.5, 0.5, 0.3)], framings=asked)
    assert (first.mat, first.border_colour) == (second.mat, second.border_colour)


def test_a_dragged_crop_moves_only_its_own_ratio(canvas):
    before, after = lay_out(canvas), lay_out(canvas, crops={"4:5": (0.5, 1)})
    assert after.pop(Ratio.FOUR_FIVE).window.bottom == pytest.approx(1)
    assert after.items() < before.items()


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        ([(3000, 3000), (3000, 2900)], "1:1"),
        ([(3000, 4500)], "2:3 3:4 4:5 11:14 ISO"),
        ([(3000, 3300)], "3:4 4:5 11:14 ISO 1:1"),
        ([(6000, 2500)], "2:3"),
        ([(3000, 3000), (3000, 4500), (4500, 3000)], "2:3 3:4 4:5 11:14 ISO"),
        ([(1600, 800)], "2:3 3:4 4:5 11:14 ISO"),
    ],
    ids=["square", "upright", "nearly square", "panorama", "mixed", "sold only with a border"],
)
def test_a_set_gets_the_ratios_that_suit_it(shapes, expected):
    assert " ".join(sizes.default_ratios(shapes, PrintSettings())) == expected


def test_the_owner_decides(canvas):
    shapes = with_disc(with_disc(flat(), 0.5, 0.1, 0.1), 0.5, 0.9, 0.1)
    assert plan(shapes, focus=(0.5, 1))[Ratio.FOUR_FIVE].window.bottom == pytest.approx(1)
    assert plan(shapes, fit=Fit.CROP)[Ratio.FOUR_FIVE].fit is Fit.CROP
    assert plan(canvas, fit=Fit.BORDER)[Ratio.TWO_THREE].border_reason is BorderReason.OWNER
    window = plan(blank(1500, 1500), focus=(0.6, 0.5), fit=Fit.CROP)[Ratio.TWO_THREE].window
    assert (window.left + window.right) / 2 == pytest.approx(0.6)


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 3000), (5000, 2), (17, 9)])
def test_slivers_and_specks_get_no_print(width, height):
    noise = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    assert plan(noise) == {}


@hypothesis.settings(max_examples=20)
@given(st.integers(500, 1900), st.integers(500, 1900))
def test_the_size_rule_holds_for_any_shape(width, height):
    layouts = plan(blank(width, height)).values()
    for layout in layouts:
        assert sizes.enlargement(width, height, layout.size, layout.fit, layout.mat) <= 2
        assert layout.lost <= 0.2 + 1e-6
    if sizes.supports_wall_size(width, height, PrintSettings()):
        assert any(sizes.is_wall_size(layout.size) for layout in layouts)


@pytest.mark.parametrize(("upscaler", "least"), [("", (1200, 1500)), ("x4.onnx", (600, 750))])
def test_the_least_dimensions_are_the_least(upscaler, least):
    settings = PrintSettings(upscaler=upscaler)
    short, long = sizes.least_dimensions(settings)
    assert (short, long) == least
    assert sizes.supports_wall_size(long, short, settings)
    assert not sizes.supports_wall_size(short - 1, long - 1, settings)


# Model-labelled: left, top, right and bottom of what must stay in every print.
MUST_KEEP = {
    "drawn-harbour": (0.03, 0.05, 0.23, 0.11),
    "drawn-plate": (0.1, 0.06, 0.9, 0.95),
    "drawn-portrait": (0.35, 0.12, 0.75, 0.48),
    "drawn-candle": (0.3, 0.5, 0.6, 0.85),
    "hokusai-great-wave": (0.015, 0.09, 0.09, 0.33),
    "edwards-botanical-plate": (0.05, 0.04, 0.95, 0.96),
    "vermeer-pearl-earring": (0.28, 0.12, 0.93, 0.8),
    "latour-magdalen": (0.17, 0.07, 0.89, 0.86),
    "manet-garden": (0.13, 0.16, 0.88, 0.82),
    "munch-scream": (0.42, 0.48, 0.64, 0.75),
    "friedrich-wanderer": (0.4, 0.32, 0.62, 0.72),
}


@pytest.mark.slow
def test_the_samples_keep_their_faces_and_lettering(sample_art):
    for path, box in labelled(sample_art, MUST_KEEP):
        layouts = plan(load(path.read_bytes()), extra_ratios=("5:7", "TV")).values()
        assert all(holds(layout, *box) for layout in layouts), path.name


@pytest.mark.slow
def test_mist_foam_and_brushwork_are_no_reason_for_a_border(sample_art):
    drawn = ("drawn-mist", "drawn-mosaic", "drawn-night")
    public = ("friedrich-wanderer", "signac-calanque", "vangogh-starry-night")
    for path in named(sample_art, *drawn, *public):
        fits = {layout.fit for layout in plan(load(path.read_bytes())).values()}
        assert fits == {Fit.CROP}, path.name
