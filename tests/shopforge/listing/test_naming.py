import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.listing.claims import find_claims
from shopforge.listing.copywriter import write_copy
from shopforge.listing.etsy_rules import MAX_TITLE
from shopforge.listing.file_names import caption_of_file
from shopforge.listing.naming import caption_of, distinct_naming
from shopforge.listing.tags import choose_tags
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.pack import ArtSource, Brief, Choices
from shopforge.messages.settings import PackSettings
from tests.shopforge.listing.packs import terms
from tests.support.packs import a_pack

ONE = Promise(artworks=1, orientations=(), sizes=(), zipped=False, by_link=False)
MADE_UP = (
    "IMG_0042.HEIC",
    "IMG_E0042.jpg",
    "_MG_0042.jpg",
    "_DSC0042.jpg",
    "P1010042.JPG",
    "100_0042.jpg",
    "PXL_20260412_101112345.jpg",
    "FullSizeRender.jpg",
    "Untitled_Artwork 7.png",
    "Bildschirmfoto 2026-04-12 um 10.11.12.png",
    "3F2504E0-4F89-11D3-9A0C-0305E82C3301.heic",
)


def copies(theme, names, colours=("sage green",)):
    brief, namings = Brief(theme=theme, source=ArtSource.FOLDER, count=1), []
    captions = [caption_of_file(name) for name in names]
    for caption in captions:
        namings.append(distinct_naming(caption.title, brief, namings))
    return [
        write_copy(terms(naming.under(theme), [caption], ONE, colours=colours), PackSettings())
        for naming, caption in zip(namings, captions, strict=True)
    ]


def test_names_that_a_camera_made_up_become_a_numbered_series():
    for number, copy in enumerate(copies("Vintage botanical prints", MADE_UP), start=1):
        assert copy.title == (
            f"Vintage Botanical Print No. {number}, Printable Wall Art in Sage Green, "
            "Digital Download"
        )
        assert any(tag.startswith("sage green ") for tag in copy.tags)
        assert not any(str(number) in tag for tag in copy.tags)


@pytest.mark.parametrize("name", ["lady-fern.jpg", "Lady Fern FINAL.png", "IMG_0042 lady fern.jpg"])
def test_a_files_own_name_leads_its_title_and_tags(name):
    (copy,) = copies("Vintage botanical", [name])
    assert copy.title.startswith("Lady Fern, Vintage Botanical Printable Wall Art")
    assert copy.tags[0] == "lady fern print"


@pytest.mark.parametrize(
    ("name", "lead", "tags"),
    [
        ("The Great Wave", "The Great Wave", "great wave"),
        ("Girl with a Pearl Earring", "Girl with a Pearl Earring", "girl pearl earring"),
        ("vermeer-pearl-earring", "Pearl Earring by Vermeer", "pearl earring, vermeer"),
        ("vangogh-starry-night", "Starry Night by Van Gogh", "starry night, van gogh"),
        ("monet-water-lilies", "Water Lilies by Monet", "water lilies, monet"),
        ("sunset over dunes final v2", "Sunset over Dunes", "sunset, dunes"),
        ("sunset-over-dunes-print-ready", "Sunset over Dunes", "sunset, dunes"),
        ("blue_heron_8x10_300dpi", "Blue Heron", "blue heron"),
        ("mistyForestMorning", "Misty Forest Morning", "misty forest morning"),
        ("Morning in the Blue Ridge Mountains", None, "blue ridge mountains"),
        ("Café de Flore", "Café de Flore", "café de flore"),
        ("été à Paris", "Été à Paris", "été à paris"),
        ("lemons copy 2", "Lemons", "lemons"),
        ("sunset2", "Sunset 2", "sunset"),
    ],
)
def test_a_name_gives_whole_searches_and_no_stray_words(name, lead, tags):
    (copy,) = copies("Old masters", [f"{name}.jpg"])
    assert copy.title.startswith(f"{lead or name}, Old Masters Printable Wall Art")
    topics = {re.sub(" (wall art|art|print|poster|decor)$", "", tag) for tag in copy.tags}
    assert {*tags.split(", "), "old masters"} < topics
    strays = "great girl pearl earring starry night water blue misty morning ridge café flore"
    assert topics.isdisjoint(strays.split())


def test_a_name_that_only_repeats_the_theme_is_numbered():
    titles = [copy.title for copy in copies("Vintage botanical", ["Botanical 7", "botanicals"])]
    assert [title[:23] for title in titles] == [f"Vintage Botanical No. {n}" for n in (1, 2)]


def test_an_artists_name_can_lead_a_listing_and_is_no_title():
    caption = caption_of_file("kandinsky.jpg")
    brief = Brief(theme="Abstract", source=ArtSource.FOLDER, count=1).but(captions=(caption,))
    pack = a_pack(choices=Choices(naming=distinct_naming("Kandinsky", brief, []))).but(brief=brief)
    assert (pack.theme, caption_of(pack, 1)) == ("Kandinsky, Abstract", caption)


WORDS = st.sampled_from(["fern", "Fern", "at", "dawn", "lake", "01", "(2)", "wall art", "No. 2"])
PHRASES = st.lists(WORDS, min_size=1, max_size=9).map(" ".join)


@given(PHRASES, st.lists(PHRASES.map("{}.jpg".format) | st.sampled_from(MADE_UP), max_size=6))
def test_no_two_listings_of_a_batch_share_a_title_or_claim_a_count(theme, names):
    titles = [copy.title for copy in copies(theme, [*names, *names[:1]])]
    assert len(set(titles)) == len(titles)
    assert all(len(title) <= MAX_TITLE and not find_claims(title) for title in titles)


@pytest.mark.parametrize("colours", [("sage green",), ("sage green", "cream", "rust")])
def test_unnamed_files_of_the_same_colours_get_tags_of_their_own(colours):
    tags = [
        choose_tags(terms(f"Vintage botanical No. {n}", [""], ONE, colours=colours))
        for n in range(1, 201)
    ]
    assert len(set(map(frozenset, tags))) == 200
    assert all(len(each) == 13 and "sage green " in " ".join(each) for each in tags)
