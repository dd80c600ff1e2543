import io
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, JpegImagePlugin

from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.loading import load
from shopforge.imaging.pixels import resize_into, resized
from shopforge.imaging.print_sheet import placement
from shopforge.imaging.prints import PrintMaster, preview_print
from shopforge.imaging.sizes import LADDERS, sizes_up_to
from shopforge.imaging.weights import estimate_print_bytes
from shopforge.messages.pack.prints import Fit, PrintLayout, Ratio, Window
from tests.support.layouts import lay_out
from tests.support.posters import CLAY, dots, flat, painting, paper, with_disc
from tests.support.sweeps import sweep

SMALLEST = {ratio: ladder[0] for ratio, ladder in LADDERS.items()}


def layout_of(pixels, ratio, **framing):
    return lay_out(pixels, [ratio], **framing)[ratio]


def printed(pixels, layout, **options):
    return load(PrintMaster(pixels).render(layout, SMALLEST[layout.ratio], 90, **options))


@pytest.fixture(scope="module")
def canvas():
    return painting()


@pytest.mark.parametrize("optimise", [False, True])
def test_a_print_is_a_baseline_srgb_jpeg_at_300_dpi(canvas, optimise):
    layout = layout_of(canvas, Ratio.ISO)
    image = Image.open(
        io.BytesIO(PrintMaster(canvas).render(layout, layout.size, 90, optimise=optimise))
    )
    assert (image.size, image.info["dpi"]) == ((1748, 2480), (300, 300))
    assert "progressive" not in image.info
    assert JpegImagePlugin.get_sampling(image) == 2
    assert [marker for marker, _ in image.applist] == ["APP0", "APP2"]
    profile = ImageCms.getOpenProfile(io.BytesIO(image.info["icc_profile"])).profile
    assert "sRGB" in profile.profile_description
    assert image.info["icc_profile"][24:26] == (2000).to_bytes(2)


def test_optimising_a_photo_changes_its_weight_alone(canvas):
    plain, optimised = (encode_jpeg(canvas[:200], 85, optimise=flag) for flag in (False, True))
    assert len(optimised) < len(plain)
    assert np.array_equal(load(plain), load(optimised))
    assert cv2.PSNR(load(plain), canvas[:200]) > 35
    assert "dpi" not in Image.open(io.BytesIO(plain)).info


@pytest.mark.parametrize("fit", Fit)
@pytest.mark.parametrize("short", [496, 497])
def test_odd_sides_are_exact_and_clean_to_the_last_pixel(short, fit):
    size = SMALLEST[Ratio.ISO].but(short_px=short, long_px=701)
    layout = PrintLayout(size=size, fit=fit, landscape=False)
    sheet = load(PrintMaster(flat((200, 200, 200), 300, 450)).render(layout, size, 90))
    assert sheet.shape == (701, short, 3)
    assert np.unique(sheet).tolist() == [200]


@pytest.mark.parametrize("fit", Fit)
@pytest.mark.parametrize("ratio", [Ratio.FOUR_FIVE, Ratio.ISO])
def test_a_circle_stays_round(canvas, ratio, fit):
    art = with_disc(canvas, 0.5, 0.5, 0.3, (255, 0, 0))
    red = cv2.inRange(printed(art, layout_of(art, ratio, fit=fit)), (200, 0, 0), (255, 60, 60))
    _, _, width, height = cv2.boundingRect(red)
    assert width == pytest.approx(height, abs=3)


@given(st.integers(900, 9000), st.floats(0.7, 1), st.sampled_from(LADDERS[Ratio.ISO]))
def test_no_size_of_a_ladder_stretches_the_art(width, kept, size):
    height = round(width * 2**0.5 / kept)
    layout = PrintLayout(size=size, fit=Fit.CROP, landscape=False, window=Window(top=1 - kept))
    source, place = placement(layout, (width, height), layout.dimensions(size))
    assert source.top + source.height <= height
    assert place.width / source.width == pytest.approx(place.height / source.height, rel=1e-3)


@sweep("master_width", [640, 1000, 1300, 2600], quick=2)
def test_planes_are_as_faithful_as_cubic_rgb_from_any_master(canvas, master_width):
    art = with_disc(canvas, 0.5, 0.4, 0.2)
    layout = layout_of(art, Ratio.FOUR_FIVE)
    master = resized(art, master_width, master_width * 3 // 2)
    ideal = preview_print(master, layout, 1200, 1500)
    by_rgb = cv2.PSNR(printed(master, layout, optimise=True), ideal)
    assert cv2.PSNR(printed(master, layout), ideal) > by_rgb - 0.5
    assert cv2.PSNR(ideal, preview_print(art, layout, 1200, 1500)) > 32


def test_fine_lines_are_averaged_when_shrinking():
    lines = flat((0, 0, 0), 3600, 5400)
    lines[:, ::3] = 255
    assert np.ptp(printed(lines, layout_of(lines, Ratio.TWO_THREE))) <= 2


@pytest.mark.parametrize("width", [1060, 850, 610])
def test_a_slight_reduction_keeps_and_loses_the_same_detail_as_averaging(width):
    for waves in range(50, 600, 50):
        levels = 128 + 100 * np.sin(np.linspace(0, 2 * np.pi * waves, 1200, endpoint=False))
        stripes, shrunk = (
            np.tile(levels.round().astype(np.uint8), (8, 1)),
            np.empty((4, width), "B"),
        )
        resize_into(stripes, shrunk)
        averaged = cv2.resize(stripes, (width, 4), interpolation=cv2.INTER_AREA)
        assert abs(shrunk.std() - averaged.std()) < 0.15 * stripes.std()


@pytest.mark.parametrize("optimise", [False, True])
def test_a_mat_goes_all_round_in_its_colour(canvas, optimise):
    layout = layout_of(canvas, Ratio.FOUR_FIVE, fit=Fit.BORDER)
    sheet = printed(canvas, layout, optimise=optimise).astype(int)
    colour = list(bytes.fromhex(layout.border_colour[1:]))
    for side in (sheet[:60], sheet[-60:], sheet[:, :60], sheet[:, -60:]):
        assert np.abs(side - colour).max() <= 2


@sweep("optimise", [False, True])
@pytest.mark.parametrize("turned", [False, True])
def test_continued_paper_keeps_its_shading_and_grain(turned, optimise):
    art = with_disc(paper(), 0.5, 0.5, 0.3)
    art = art.swapaxes(0, 1).copy() if turned else art
    sheet = printed(art, layout_of(art, Ratio.FOUR_FIVE, fit=Fit.BORDER), optimise=optimise)
    sheet = sheet.swapaxes(0, 1) if turned else sheet
    for rows in (slice(0, 100), slice(1400, 1500)):
        inside = sheet[rows, 110:200, 1]
        for border in (sheet[rows, :90, 1], sheet[rows, -90:, 1]):
            assert border.mean() == pytest.approx(inside.mean(), abs=1)
            assert border.std() == pytest.approx(inside.std(), rel=0.25)


def test_a_speck_or_a_hairline_is_not_repeated_across_the_border():
    art = with_disc(flat(), 0.008, 0.5, 0.002, CLAY)
    art[:, -1] = 255
    layout = PrintLayout(size=SMALLEST[Ratio.FOUR_FIVE], fit=Fit.BORDER, landscape=False)
    sheet = preview_print(art, layout, 1200, 1500)[..., 2]
    assert np.ptp(sheet[:, :100]) <= 1
    assert np.ptp(sheet[:, -100:]) <= 1


@pytest.mark.parametrize(("width", "height"), [(1, 3000), (5000, 2), (3, 2)])
def test_a_sliver_is_printed_and_weighed(width, height):
    art = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    layout = PrintLayout(size=SMALLEST[Ratio.FOUR_FIVE], fit=Fit.BORDER, landscape=False)
    assert printed(art, layout).shape == (1500, 1200, 3)
    assert all(weight.bytes > 0 for weight in estimate_print_bytes(art, [layout]))


def test_the_bytes_are_the_same_from_any_thread(canvas):
    layout = layout_of(canvas, Ratio.FOUR_FIVE)
    size = SMALLEST[Ratio.FOUR_FIVE]
    with ThreadPoolExecutor(2) as pool:
        results = set(pool.map(lambda _: PrintMaster(canvas).render(layout, size, 90), range(4)))
    assert results == {PrintMaster(canvas).render(layout, size, 90)}


def errors_of_weights(pixels, step):
    layouts = lay_out(pixels)
    weights = estimate_print_bytes(pixels, tuple(layouts.values()))
    assert [(weight.size, weight.quality) for weight in weights] == [
        (size, quality)
        for layout in layouts.values()
        for size in sizes_up_to(layout.size)
        for quality in (80, 85, 90)
    ]
    for weight in weights[::step]:
        layout = layouts[weight.size.ratio]
        actual = PrintMaster(pixels).render(layout, weight.size, weight.quality, optimise=True)
        yield abs(weight.bytes / len(actual) - 1)


@sweep(
    "make", [lambda: painting(1300, 1300), lambda: with_disc(paper(), 0.5, 0.5, 0.3), dots, flat]
)
def test_weights_are_predicted(make):
    assert max(errors_of_weights(make(), step=5)) < 0.12


def test_nothing_to_weigh(canvas):
    assert estimate_print_bytes(canvas, ()) == ()


@pytest.mark.slow
def test_the_weights_of_the_samples_are_predicted(sample_art):
    for path in sorted(sample_art.glob("*.jpg")):
        assert max(errors_of_weights(load(path.read_bytes()), step=7)) < 0.12, path.name
