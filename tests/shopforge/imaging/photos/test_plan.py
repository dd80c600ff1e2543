import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.imaging.sizes import LADDERS
from shopforge.listing.etsy_rules import AI_DISCLOSURE, DOWNLOAD_NOTICE
from shopforge.messages.pack.listing import PhotoKind
from shopforge.messages.pack.photos import PhotoPlan
from shopforge.messages.pack.prints import Ratio
from tests.support.scene_choice import planned
from tests.support.shown_art import described, own_scene, promised

CENTRED = (800, 600, 800, 1200)
WIDE = (600, 800, 1200, 800)


def pack(count):
    return [described(number) for number in range(count)]


def of_kind(plans, *kinds):
    return [plan for plan in plans if plan.kind in kinds]


@pytest.mark.parametrize("count", [1, 2, 6, 12, 50])
def test_ten_photos_come_in_the_best_sellers_order_with_three_cards_at_the_end(count):
    assert [plan.kind for plan in planned(pack(count))] == [
        *("hero", "room" if count == 1 else "gallery", "detail"),
        *["room"] * 4,
        *("contents", "size_guide", "download"),
    ]


@given(st.integers(1, 50), st.integers(0, 25), st.text(max_size=600), st.booleans())
def test_any_pack_keeps_etsys_limits_and_lists_each_artwork_once(count, scenes, theme, ai_used):
    arts = pack(count)
    own = [own_scene(f"scene {number}", CENTRED) for number in range(scenes)]
    promise = promised(count, tuple(Ratio), by_link=True)
    plans = planned(arts, promise, theme=theme, ai_used=ai_used, scenes=own)

    assert len(plans) <= 20
    assert all(20 < len(plan.alt_text) <= 500 and plan.alt_text.isprintable() for plan in plans)
    assert [plan.artworks for plan in of_kind(plans, PhotoKind.CONTENTS)] == [tuple(arts)]
    disclosing = [plan.kind for plan in plans if AI_DISCLOSURE in plan.alt_text]
    assert disclosing == [PhotoKind.DOWNLOAD] * ai_used
    assert DOWNLOAD_NOTICE in plans[-1].alt_text


def test_no_print_hangs_over_furniture_larger_than_it_is_sold():
    arts = [art.in_ratio(Ratio.FOUR_FIVE) for art in pack(3)]
    eight_by_ten = LADDERS[Ratio.FOUR_FIVE][1]
    (wall,) = of_kind(planned(arts, promised(3, sizes=(eight_by_ten,))), PhotoKind.GALLERY)
    assert wall.longest == pytest.approx(25.4)


def test_a_theme_makes_no_claims_of_its_own():
    plans = planned(pack(6), theme="Set of 3 hand-painted arches, 30x40", ai_used=True)
    assert of_kind(plans, PhotoKind.CONTENTS)[0].card.theme == "Arches"
    assert "Arches. Printable" in plans[0].alt_text


def test_plans_come_back_whole_from_json():
    for plan in planned(pack(4), scenes=[own_scene("mine", CENTRED)]):
        assert PhotoPlan.model_validate_json(plan.model_dump_json()) == plan


@pytest.mark.parametrize("count", [3, 10])
def test_rooms_differ_in_scene_and_artwork(count):
    hero, *rooms = of_kind(planned(pack(count)), PhotoKind.HERO, PhotoKind.ROOM)
    assert len({plan.scene for plan in (hero, *rooms)}) == 5
    assert len({art for plan in rooms for art in plan.artworks}) == min(count, 4)
    assert len({art for plan in (hero, *rooms) for art in plan.artworks}) == count


@pytest.mark.parametrize(
    "shapes", [[(2, 3)] * 2, [(2, 3)] * 20, [(3, 2)] * 3, [(2, 3), (3, 2), (1, 1)]]
)
def test_any_sets_first_photo_shows_a_set(shapes):
    arts = [described(at, 1000 * wide, 1000 * tall) for at, (wide, tall) in enumerate(shapes)]
    assert planned(arts)[0].artworks == tuple(arts[:6])


def test_the_leads_fill_the_hero_and_then_the_rooms_in_their_order():
    arts = pack(12)
    leads = arts[:1:-1]
    staged = of_kind(planned(arts, leads=leads), PhotoKind.HERO, PhotoKind.ROOM)
    assert [art for plan in staged for art in plan.artworks] == leads


def test_a_new_promise_changes_only_the_cards_that_state_it():
    arts = pack(8)
    smaller = promised(8, [Ratio.FOUR_FIVE, Ratio.ISO], zipped=False, by_link=True)
    changed = set(planned(arts, smaller)) - set(planned(arts))
    assert {plan.kind for plan in changed} == {PhotoKind.SIZE_GUIDE, PhotoKind.DOWNLOAD}


def test_dropping_an_artwork_that_no_room_shows_changes_none():
    arts = pack(20)
    kinds = PhotoKind.HERO, PhotoKind.ROOM
    before = of_kind(planned(arts), *kinds)
    for dropped in set(arts) - {art for plan in before for art in plan.artworks}:
        assert of_kind(planned([art for art in arts if art != dropped]), *kinds) == before


def test_the_owners_scenes_come_first_each_with_the_print_of_its_shape():
    arts = [*pack(5), described(9, 3000, 2000)]
    pair = own_scene("pair", (200, 600, 800, 1200), (1400, 600, 800, 1000))
    scenes = [own_scene("wide", WIDE), pair, own_scene("tall", CENTRED)]
    plans = planned(arts, hero="tall", scenes=scenes)
    hero, wide, two, built_in, _ = of_kind(plans, PhotoKind.HERO, PhotoKind.ROOM)
    assert (hero.scene, hero.artworks) == (scenes[2], (arts[0],))
    assert (wide.scene, wide.artworks) == (scenes[0], (arts[5],))
    assert two.scene == pair
    assert len({art.number for art in two.artworks} & {1, 2, 3, 4}) == 2
    assert two.artworks[1].aspect == 0.8
    assert isinstance(built_in.scene, str)


def test_renaming_artworks_moves_none_to_another_photo():
    def shown(arts):
        return [[art.master for art in plan.artworks] for plan in planned(arts)]

    arts = pack(12)
    assert shown([art.but(name=f"{art.name}!") for art in arts]) == shown(arts)
