import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.listing.file_names import caption_of_file
from shopforge.listing.subject import keywords
from shopforge.listing.tags import choose_tags, nearly_repeats
from shopforge.messages.pack.credits import Caption
from shopforge.messages.pack.kinds import Kind
from tests.shopforge.listing.packs import promise, terms

GOODS = ("wall art", "art", "print", "poster")


def tags_of(theme, count=1, **more):
    return choose_tags(terms(theme, promised=promise(count), **more))


def searches(tags):
    return [next((t.removesuffix(f" {g}") for g in GOODS if t.endswith(g)), t) for t in tags]


@pytest.mark.parametrize(
    ("theme", "first"),
    [
        ("Klimt The Kiss vintage print", "klimt the kiss, vintage klimt"),
        ("Easter bunny vintage print", "easter bunny, vintage bunny, vintage easter"),
        ("The Great Wave off Kanagawa print", "great wave, kanagawa"),
        ("Botticelli Birth of Venus", "birth of venus, botticelli"),
        ("Moody vintage gallery wall", "vintage gallery wall, moody gallery wall"),
        ("Black and white Paris photography", "paris photography, black and white"),
        ("Black and white botanicals", "botanicals, black and white"),
        ("Mid century modern shapes", "mid century modern"),
        ("Pomegranates and persimmons", "pomegranates, persimmons"),
        ("Daniel in the lions den Christian wall art", "lions den, daniel, christian"),
        ("Christmas", "christmas, holiday decor"),
        ("Soft vintage landscape", "vintage landscape, soft landscape"),
    ],
)
def test_a_theme_is_cut_into_what_buyers_search_for(theme, first):
    expected = first.split(", ")
    assert sorted(searches(tags_of(theme))[: len(expected)]) == sorted(expected)


@pytest.mark.parametrize(
    ("theme", "style", "unwanted"),
    [
        ("London skyline", "impressionist painting", "painting"),
        ("Father's Day London print gift", "", "gift"),
        ("Summer farmhouse field square wall art", "", "summer field square"),
        ("Moody coastal landscape", "", "dark academia"),
        ("Cattle, soft vintage landscape", "", "soft cattle"),
    ],
)
def test_no_tag_is_a_stray_word_or_a_style_that_the_owner_did_not_name(theme, style, unwanted):
    tags = tags_of(theme, style=style)
    assert len(tags) == 13 and unwanted not in searches(tags)


def test_tags_cover_the_subject_the_style_the_count_and_the_size():
    tags = tags_of("Terracotta arches", 6, style="boho")
    assert tags[0] == "terracotta arches"
    assert {"boho", "set of 6 prints", "24x36"} < set(searches(tags))


def test_one_colour_at_most_and_only_one_that_buyers_search_for():
    assert "navy blue" in searches(tags_of("Arches", colours=["navy", "rust"]))
    assert "rust" not in searches(tags_of("Arches", colours=["navy", "rust"]))
    assert tags_of("Arches", colours=["ochre", "brown"]) == tags_of("Arches")
    assert tags_of("Blue water lilies", colours=["green"]) == tags_of("Blue water lilies")


def test_the_owners_tags_stay_as_given_and_a_models_never_displace_the_keywords():
    caption = Caption(tags=("Lady Fern", "lady fern art"))
    found_by = terms("Vintage ferns", [caption], promise(1))
    suggested = ["vintage ferns print", *(f"moss {letter}" for letter in "bcdefghjklmn")]
    tags = choose_tags(found_by, ["Fern Co"], suggested)
    assert tags[:5] == ("Lady Fern", "lady fern art", "vintage ferns poster", "Fern Co", "moss b")


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("Horses at the Ford", {"antique horses", "horses at the ford"}, "antique ford"),
        ("J.M.W. Turner - Santa Maria della Salute, Venice", {"turner", "antique venice"}, "della"),
        ("Jan Brueghel the Younger - Tulips", {"brueghel", "antique tulips"}, "younger"),
        ("Audubon - American Flamingo plate 431", {"antique flamingo"}, "plate"),
    ],
)
def test_a_batchs_tags_hold_no_scraps_of_a_title_or_a_name(name, wanted, unwanted):
    caption = caption_of_file(f"{name}.jpg")
    tags = tags_of(f"{caption.title}, Antique oil painting", titles=[caption])
    assert wanted < set(searches(tags))
    assert unwanted not in ", ".join(tags)


@pytest.mark.parametrize(
    ("title", "wanted", "unwanted"),
    [
        ("American Gothic", "american gothic", r"goth |dark|vintage (gothic|american)"),
        ("Gothic Raven", "goth home decor", "american"),
        ("Self-Portrait with Grey Felt Hat", "self-portrait", "hat"),
        ("Woman with a Parasol", "woman parasol", "woman print"),
        ("Wide Meadow with Grazing Sheep", "grazing sheep", "with"),
    ],
)
def test_a_title_gives_no_style_from_a_name_and_no_tag_for_a_prop(title, wanted, unwanted):
    tags = tags_of(f"{title}, Vintage painting", titles=[Caption(title=title)])
    assert wanted in searches(tags)
    assert not re.search(unwanted, ", ".join(tags))


def test_only_an_artist_loses_the_possessive():
    by_monet = [caption_of_file("Monet - Irises.jpg")]
    tags = searches(tags_of("Mother's Day, Monet's garden", titles=by_monet))
    assert {"mother's day", "monet garden"} < set(tags)


def test_a_tv_listing_has_no_tag_for_paper():
    on_a_tv = promise(1, ("3840x2160 px",)).but(kind=Kind.TV)
    tags = choose_tags(terms("Winter barn Frame TV art", (), on_a_tv))
    assert len(tags) == 13 and any("frame tv" in tag for tag in tags)
    assert not keywords(" ".join(tags)) & {"print", "poster", "printable"}


SUBJECTS = ["bunny", "heron", "kanagawa", "klimt", "nursery", "moody", "vintage", "paris", "lemon"]


@given(st.lists(st.sampled_from([*SUBJECTS, "print", "with", "the", ","]), min_size=1, max_size=6))
def test_each_keyword_is_in_a_tag_and_no_tag_nearly_repeats_another(words):
    tags = tags_of(" ".join(words))
    assert len(tags) == 13
    assert {*words} & {*SUBJECTS} <= {*" ".join(tags).split()}
    assert not any(nearly_repeats(*pair) for pair in combinations(tags, 2))


def test_what_counts_as_a_near_repeat():
    assert nearly_repeats("moody print", "moody vintage poster")
    assert nearly_repeats("ferns wall art", "fern print")
    assert not nearly_repeats("moody landscape", "vintage landscape")


@pytest.mark.parametrize("colours", [("brown", "peach"), ("peach", "brown")])
def test_only_the_leading_colour_is_a_tag(colours):
    tags = " ".join(choose_tags(terms("Italian landscape", colours=colours)))
    assert ("peach" in tags) == (colours[0] == "peach")


def test_a_french_title_is_searched_without_its_article():
    tags = choose_tags(terms("Dancers", ["Le Moulin de la Galette"], promise(1)))
    assert "moulin de la galette" in tags
