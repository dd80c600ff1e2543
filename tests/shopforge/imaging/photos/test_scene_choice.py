from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.imaging.fingerprint import fingerprint
from shopforge.imaging.photos.suitability import ArtLook
from shopforge.imaging.plates.catalogue import SCENES, ShotType, StagedHome
from shopforge.imaging.sizes import LADDERS
from shopforge.messages.pack.art import PicturedArt, Selection
from shopforge.messages.pack.frames import Frame
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.prints import Ratio
from tests.support.packs import a_pack, a_picture
from tests.support.scene_choice import a_choice
from tests.support.shown_art import described, own_scene, painting

ONE = [described(1)]
TRIO = [described(number) for number in (1, 2, 3)]
CENTRED, ASIDE, WIDE = (800, 600, 800, 1200), (100, 600, 800, 1200), (600, 800, 1200, 800)
DARK_FOREST = ArtLook(24, frozenset({"forest green", "black"}), "Dark forest, abstract")
TURNER = ArtLook(66, frozenset({"ochre", "beige", "peach"}), "Romantic seascapes 1835")


def scenes_in(staging):
    return [name for name in (staging.hero, *staging.rooms, staging.wall) if name]


def every_scene_used(choice):
    return {name for hero in choice.rotation() for name in scenes_in(choice.staging(hero))}


def test_a_paintings_title_does_not_put_it_in_a_nursery():
    picture = a_picture().but(fingerprint=fingerprint(painting(1, 200, 300)))
    art = PicturedArt(number=1, title="Children's Games", slug="games", picture=picture)
    look = ArtLook.of(a_pack(), Selection(artworks=(), kept=(art,), left_out=(), answers=()))
    assert "nursery" not in every_scene_used(a_choice(ONE, replace(look, lightness=55)))


def test_dark_art_leads_on_a_dark_wall_in_gold_and_never_meets_white_brick():
    choice = a_choice(ONE, DARK_FOREST)
    hero = choice.rotation()[0]
    assert SCENES[hero].is_dark
    assert choice.staging(hero).frame is Frame.GOLD
    assert not every_scene_used(choice) & {"brick-loft", "nursery", "blush-flutes"}


def test_a_gallery_that_is_sold_as_dark_opens_in_the_dark_room():
    def first_room(look):
        return a_choice(TRIO, look, kind=Kind.GALLERY).rotation()[0]

    assert first_room(ArtLook(46, words="Dark academia")) == "dark-living-room"
    assert first_room(ArtLook(80, words="Dark academia")) == "living-room"


def test_a_small_print_is_kept_out_of_whole_rooms_unless_the_owner_names_one():
    large = ONE[0].in_ratio(Ratio.TWO_THREE)
    small = large.but(layout=large.layout.but(size=LADDERS[Ratio.TWO_THREE][1]))
    assert "living-room" in every_scene_used(a_choice([large]))
    used = every_scene_used(a_choice([small], ranking=("bedroom", "linen")))
    assert ShotType.ROOM not in {SCENES[name].shot for name in used}
    assert "bedroom" in every_scene_used(a_choice([small], usual=("linen", "bedroom")))


@pytest.mark.parametrize(("count", "has_room"), [(3, False), (6, True)])
def test_a_few_small_prints_are_shown_from_closer_than_a_whole_room(count, has_room):
    prints = [described(number).in_ratio(Ratio.TWO_THREE) for number in range(1, count + 1)]
    size = next(size for size in LADDERS[Ratio.TWO_THREE] if size.label == "8x12 in")
    choice = a_choice([art.but(layout=art.layout.but(size=size)) for art in prints])
    assert all(choice.staging(hero).wall for hero in choice.rotation())
    used = every_scene_used(choice)
    assert (ShotType.ROOM in {SCENES[name].shot for name in used}) == has_room


def test_a_pale_seascape_keeps_off_pink_clay_and_dark_walls():
    used = every_scene_used(a_choice(ONE, TURNER))
    assert not used & {"blush-flutes", "clay-ledge", "nursery"}
    assert not any(SCENES[name].is_dark for name in used)


@pytest.mark.parametrize(
    ("look", "hero", "frame"),
    [
        (ArtLook(80, words="Safari nursery"), "nursery", Frame.OAK),
        (ArtLook(70, frozenset({"black", "white"}), "Bauhaus posters"), "brick-loft", Frame.BLACK),
        (ArtLook(65, frozenset({"terracotta"}), "Boho arches"), "clay-ledge", Frame.OAK),
        (
            ArtLook(55, frozenset({"olive green"}), "Vintage landscapes"),
            "sage-panelling",
            Frame.GOLD,
        ),
    ],
)
def test_style_and_palette_choose_the_first_scene_and_the_frame(look, hero, frame):
    choice = a_choice(ONE, look)
    assert (choice.rotation()[0], choice.staging(hero).frame) == (hero, frame)


@given(
    st.integers(1, 14),
    st.floats(0, 100),
    st.frozensets(st.sampled_from(["pink", "rust", "green", "black"])),
    st.sampled_from(["", "vintage", "modern nursery", "moody kitchen"]),
    st.sampled_from(["", *Frame]),
)
def test_every_listing_is_one_home_with_one_frame(count, lightness, colours, words, frame):
    arts = [described(number) for number in range(count)]
    choice = a_choice(arts, ArtLook(lightness, colours, words), frame=frame)
    for hero in choice.rotation():
        staging = choice.staging(hero)
        scenes = [SCENES[name] for name in scenes_in(staging)]
        assert len(set(scenes)) == len(scenes) >= 4
        assert any(all(home in scene.homes for scene in scenes) for home in StagedHome)
        assert {scene.finish(staging.frame) for scene in scenes} == {frame or staging.frame}
        assert scenes[0].holds >= min(count, 6)


def test_claudes_ranking_decides_the_hero_and_every_room():
    ranking = ("linen", "nursery", "plain-light", "bedroom", "blush-flutes", "sideboard")
    choice = a_choice(ONE, ranking=ranking)
    assert choice.rotation()[:6] == ranking
    assert choice.staging("linen").rooms == (*ranking[1:5], "frame-corner")


def test_a_hero_from_another_home_brings_the_rooms_of_that_home():
    assert len(a_choice(ONE, TURNER).staging("dark-study").rooms) == 4
    staging = a_choice(ONE, DARK_FOREST, ranking=("dark-study", "plain-dark")).staging("sideboard")
    assert not any(SCENES[name].is_dark for name in scenes_in(staging))


def test_the_owners_rooms_are_the_only_ones_and_outrank_claude_and_the_usual():
    rooms = ("dark-study", "nursery", "linen")
    choice = a_choice(ONE, ranking=("bedroom", "linen"), usual=("sideboard",), rooms=rooms)
    assert choice.rotation() == rooms
    assert scenes_in(choice.staging("dark-study")) == list(rooms)


def test_a_shop_keeps_to_its_usual_scenes_and_is_told_of_one_that_is_not_there():
    choice = a_choice(TRIO, DARK_FOREST, usual=("brick-loft", "bedroom", "atic"))
    assert every_scene_used(choice) == {"brick-loft", "bedroom"}
    assert "atic" in " ".join(choice.remarks("bedroom"))


def test_the_owners_scenes_lead_if_they_can_and_the_rest_say_why_not():
    scenes = (
        own_scene("aside", ASIDE),
        own_scene("wide", WIDE),
        own_scene("small", (400, 300, 400, 600), size=(1200, 1200)),
        own_scene("good", CENTRED),
    )
    choice = a_choice(ONE, scenes=scenes)
    assert (choice.rotation()[0], choice.heroes[:2]) == ("good", ("aside", "good"))
    assert not {"aside", "wide", "small"} & set(choice.rotation())
    assert choice.notes["wide"] == "Its frame is landscape and your art is portrait."
    assert "thumbnails" in choice.notes["aside"]
    assert "too small" in choice.notes["small"]
    assert not list(choice.remarks("good"))
    assert "thumbnails" in " ".join(choice.remarks("aside"))


def test_the_owner_is_told_why_a_scene_that_they_named_is_left_out():
    choice = a_choice(ONE, scenes=(own_scene("wide", WIDE),), rooms=("linen", "wide"))
    assert list(choice.remarks("linen")) == [
        "The scene wide is left out. Its frame is landscape and your art is portrait."
    ]


def test_a_scene_with_one_frame_is_a_room_for_a_set_and_no_automatic_hero():
    scene = own_scene("good", CENTRED)
    choice = a_choice(TRIO, scenes=(scene,))
    assert "good" in set(choice.heroes) - set(choice.rotation())
    assert choice.staging(choice.rotation()[0]).rooms[0] == scene


def test_a_scene_named_like_a_built_in_one_is_not_mistaken_for_it():
    assert "linen" not in a_choice(ONE, scenes=(own_scene("linen", WIDE),)).usable


def test_only_tv_art_is_shown_on_a_tv_and_a_gallery_opens_in_a_room():
    def shots(names):
        return {SCENES[name].shot for name in names}

    assert shots(every_scene_used(a_choice(TRIO, kind=Kind.TV))) == {ShotType.TV}
    assert ShotType.TV not in shots(a_choice(TRIO).usable)
    assert shots(a_choice(TRIO, kind=Kind.GALLERY).heroes) == {ShotType.ROOM}
