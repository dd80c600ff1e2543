from typing import get_args

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shopforge.gates.claims import check_size_claims, texts_of
from shopforge.gates.compliance import check_compliance
from shopforge.listing.copywriter import with_keywords_first, write_copy
from shopforge.listing.etsy_rules import AI_DISCLOSURE, DOWNLOAD_NOTICE
from shopforge.listing.file_names import caption_of_file, caption_of_words
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.listing import ClaudesWords
from shopforge.messages.settings import DenylistSettings, PackSettings, Voice
from tests.shopforge.listing.packs import kept, listing, promise, terms

VOICES = get_args(Voice)


def copy_of(theme="Terracotta arches", promised=None, ai_used=False, style="", names=(), **shop):
    captions = [caption_of_words(name, ai_used) for name in names]
    found_by = terms(theme, captions, promised, style, ["rust", "cream"], ai_used)
    return write_copy(found_by, PackSettings(shop=shop))


def findings(copy, ai_used):
    answers = check_compliance(listing(ai_used, **copy.model_dump()), DenylistSettings())
    return [answer for answer in answers if answer.verdict != "pass"]


@pytest.mark.parametrize("voice", VOICES)
@pytest.mark.parametrize("count", [1, 50])
def test_every_voice_passes_every_gate(voice, count):
    promised = promise(count)
    copy = copy_of(promised=promised, ai_used=True, voice=voice, name="Atelier {Été}")
    assert "Terracotta Arches" in copy.description[:30]
    assert DOWNLOAD_NOTICE in copy.description and AI_DISCLOSURE in copy.description
    assert "Atelier {Été}" in copy.description
    assert ("50" in copy.description.splitlines()[0]) == (count == 50)
    assert findings(copy, ai_used=True) == []
    assert check_size_claims(texts_of(copy), promised, kept(promised)).verdict == "pass"


@pytest.mark.parametrize(
    ("name", "count", "opening"),
    [
        ("Albrecht Dürer - Hare.jpg", 1, "“Hare” by Albrecht Dürer: a printable"),
        ("IMG_0042.jpg", 1, "Easter Bunny: a printable"),
        ("bunny final 2.jpg", 1, "Easter Bunny: a printable"),
        ("IMG_0042.jpg", 2, "Easter Bunny: a set of 2"),
    ],
)
def test_a_theme_is_never_quoted_as_an_artworks_title(name, count, opening):
    found_by = terms("Easter bunny", [caption_of_file(name)] * count, promise(count))
    assert write_copy(found_by, PackSettings()).description.startswith(opening)


def test_the_voices_differ():
    assert len({copy_of(voice=voice).description for voice in VOICES}) == len(VOICES)


def test_the_description_lists_exactly_the_promised_sizes():
    description = copy_of(promised=promise(12, ("12x18", "A4"))).description
    assert "• 12 artworks, each in 2 ratios (24 files)" in description
    metric = "(10x15, 20x30, 30x45 cm)"
    assert (
        f"line:\n• 2:3 ratio: 4x6, 8x12, 12x18 in {metric}\n• ISO paper: A5, A4\n\n" in description
    )
    assert "AI" not in description


def test_the_steps_follow_the_delivery():
    assert "ZIP" in copy_of().description
    assert "ZIP" not in copy_of(promised=promise(zipped=False)).description
    assert "link" in copy_of(promised=promise(by_link=True)).description


def test_titles_are_listed_but_camera_names_are_not():
    two = promise(2)
    assert "Titles: Red Oak; Elm" in copy_of(promised=two, names=["red-oak", "elm"]).description
    copy = copy_of(promised=two, names=["IMG_2041", "DSC_0007"])
    assert "Titles" not in copy.description and "img" not in str(copy).lower()


def test_artists_and_years_are_listed_and_sources_are_not():
    names = ["Albrecht_Dürer_-_Hare,_1502_-_Google_Art_Project", "Klimt - The Kiss", "met-437853"]
    copy = copy_of(promised=promise(3), names=names)
    assert "• No. 1: Hare by Albrecht Dürer, 1502\n• No. 2: The Kiss by Klimt\n" in copy.description
    assert "Google" not in str(copy) and "437853" not in str(copy)


def test_a_set_with_some_credits_names_each_artwork_once():
    names = ["lady fern", "Klimt - The Kiss", "Joseph_Mallord_William_Turner_094"]
    lines = copy_of(promised=promise(3), names=names).description.splitlines()
    start = lines.index("• 3 artworks, each in 5 ratios (15 files)")
    assert lines[start + 1 : start + 5] == [
        "• No. 1: Lady Fern",
        "• No. 2: The Kiss by Klimt",
        "• No. 3: By Joseph Mallord William Turner",
        "• Orientation: portrait",
    ]


def test_a_standard_tag_for_paper_stays_off_a_tv_listing():
    settings = PackSettings(listing={"tags": ["Antique Art Print", "fern and co"]})
    on_a_tv = promise(1, ("3840x2160 px",)).but(kind=Kind.TV)
    tags = write_copy(terms("Winter barn", promised=on_a_tv), settings).tags
    assert ("fern and co" in tags, "Antique Art Print" in tags) == (True, False)


def test_claudes_words_follow_the_owners_keywords_and_leave_room_for_the_shops_tags():
    found_by = terms("Easter bunny print", promised=promise(1))
    tags = ("bunny print", *(f"moss {letter}" for letter in "bcdefghjklmn"))
    kept = ClaudesWords(title="Easter Bunny Print in Ink", opening="A hare.", tags=tags)
    settings = PackSettings(listing={"tags": ["fern and co"]})
    copy = write_copy(found_by, settings, with_keywords_first(kept, found_by))
    assert copy.title == kept.title
    assert (*copy.tags[:2], *copy.tags[12:]) == ("easter bunny print", "moss b", "fern and co")
    strayed = with_keywords_first(kept.but(title="Spring Hare"), found_by)
    assert write_copy(found_by, settings, strayed).title.startswith("Easter Bunny Print, ")


@pytest.mark.parametrize(
    "theme", ["Disney castles", "a long walk " * 9 + "to Hogwarts", "20 Pokémon prints"]
)
def test_a_brand_in_the_theme_is_left_for_the_gate(theme):
    assert any("brand" in answer.reason for answer in findings(copy_of(theme), ai_used=False))


@pytest.mark.parametrize("theme", ["Frozen mountain lakes", "Cross stitch samplers of old"])
def test_cutting_a_theme_into_tags_makes_no_brand(theme):
    assert findings(copy_of(theme, ai_used=True), ai_used=True) == []


AWKWARD = (
    "set of", "Set Of 3", "24x36", "x", "×", "24", "36", "50 x 70 cm", "A0", "A", "1", "2:3", "5:7",
    ":", "&", "+", "%", "600", "dpi", "prints", "files", "sizes", "twelve", "piece", "pair", "of",
    "$5", "€", "🌿", "山水", "हिमालय", "NYC", "LA", "USA", "UK", "ISO", "TV", "frame", "art",
    "hand", "made", "no", "AI", "(", ")", '"', ",", "-", "Route", "John", "ß", "İ", "ǅ", "½", "™",
)  # fmt: skip
themes = st.one_of(
    st.text(st.characters(exclude_categories=["C"]), min_size=1, max_size=200),
    st.builds(
        str.join,
        st.sampled_from([" ", ""]),
        st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=14),
    ),
)


@given(themes, themes, st.sampled_from([1, 7]), st.booleans(), st.sampled_from(VOICES))
@example("w" * 200, "", 7, True, "warm")
@example("Summer 24", "designs", 1, False, "warm")
def test_any_theme_passes_etsys_rules_and_claims_nothing_false(theme, other, count, ai_used, voice):
    promised = promise(count, ("8x12", "8x10"))
    copy = copy_of(theme, promised, ai_used, other, [other, theme], voice=voice)
    assert len(copy.tags) == 13
    assert [found for found in findings(copy, ai_used) if found.verdict == "block"] == []
    answer = check_size_claims(texts_of(copy), promised, kept(promised))
    assert answer.verdict == "pass", answer.reason
