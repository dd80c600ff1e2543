import numpy as np
import pytest
from psd_tools.psd.descriptor import Bool, Double, Enumerated

from tests.shopforge.imaging.compositor.studio import difference, mock_up, plain, rectangle, wall
from tests.shopforge.imaging.compositor.templates import (
    add_layer,
    add_smart_object,
    descriptor,
    saved,
    style,
    template,
)

SIZE = (200, 200)
PLACE = rectangle(40, 20, 120, 160)
ART = np.array([200, 160, 80])


def shadowed(layer, angle=90, distance=10, size=0, colour=(0, 0, 0), mode=b"Mltp"):
    """At half opacity."""
    tint = descriptor(**dict(zip(("Rd  ", "Grn ", "Bl  "), map(Double, colour), strict=True)))
    tint.classID = b"RGBC"
    entries = {"Md  ": Enumerated(b"BlnM", mode), "Clr ": tint, "uglg": Bool(False)}
    numbers = {"Opct": 50, "lagl": angle, "Dstn": distance, "blur": size}
    return style(layer, b"IrSh", **entries, **{key: Double(n) for key, n in numbers.items()})


def with_art(document):
    return add_smart_object(document, PLACE, size=SIZE)


def photo_of(document):
    return mock_up(saved(document), plain(ART)).staged.pixels


def on_the_object(document):
    shadowed(with_art(document))


def on_its_clipping_base(document):
    shadowed(add_layer(document, PLACE, (255, 255, 255), SIZE))
    with_art(document).clipping = True


def on_the_object_while_it_is_clipped(document):
    add_layer(document, PLACE, (255, 255, 255), SIZE)
    shadowed(with_art(document)).clipping = True


def on_its_group(document):
    with_art(shadowed(document.create_group(name="Frame")))


def on_an_unfilled_layer_above(document):
    with_art(document)
    shadowed(add_layer(document, PLACE, (255, 0, 0), SIZE)).fill_opacity = 0


@pytest.mark.parametrize(
    "arrange",
    [
        on_the_object,
        on_its_clipping_base,
        on_the_object_while_it_is_clipped,
        on_its_group,
        on_an_unfilled_layer_above,
    ],
)
def test_light_from_above_darkens_the_top_of_the_art_alone(arrange):
    document = template(SIZE)
    arrange(document)
    expected = wall(SIZE)
    expected[20:180, 40:160] = ART
    expected[20:30, 40:160] = ART / 2
    assert difference(photo_of(document), expected).max() <= 1


def test_a_soft_shadow_fades_inwards_from_the_lit_side():
    document = template(SIZE)
    shadowed(with_art(document), angle=180, distance=6, size=12)
    row = photo_of(document)[100, 40:160, 0].astype(int)
    assert row[0] < 0.62 * ART[0]
    assert row[6] == pytest.approx(0.75 * ART[0], abs=6)
    assert (np.diff(row[:20]) >= 0).all()
    assert (row[20:110] == ART[0]).all()


def test_a_shadow_has_its_own_colour_and_mode_and_stays_under_what_is_in_front():
    document = template(SIZE)
    shadowed(with_art(document), colour=(0, 0, 240), mode=b"Nrml")
    add_layer(document, rectangle(0, 0, 80, 80), (9, 90, 9), SIZE)
    photo = photo_of(document)
    assert difference(photo[25, 120], (100, 80, 160)) <= 1
    assert tuple(photo[25, 60]) == (9, 90, 9)


def test_a_shadow_follows_the_layers_mask():
    document = template(SIZE)
    layer = shadowed(with_art(document))
    layer.create_mask_from_array(np.full((100, 120), 255, np.uint8), top=80, left=40)
    photo = photo_of(document)
    assert difference(photo[85, 100], ART / 2) <= 1
    assert difference(photo[25, 100], wall(SIZE)[25, 100]) <= 1


def test_a_shadow_that_is_switched_off_is_not_drawn():
    document = template(SIZE)
    shadowed(with_art(document)).effects.low_level[b"masterFXSwitch"] = Bool(False)
    assert difference(photo_of(document)[20:180, 40:160], ART).max() == 0
