import pytest

from shopforge.listing.file_names import caption_of_file
from shopforge.listing.titles import opens_with_keywords, write_title
from shopforge.messages.pack.kinds import Kind
from tests.shopforge.listing.packs import promise, terms

ON_A_TV = promise(1, ("3840x2160 px",)).but(kind=Kind.TV)


@pytest.mark.parametrize(
    ("theme", "count", "style", "title"),
    [
        ("Terracotta arches", 6, "", "Terracotta Arches Printable Wall Art, Set of 6"),
        ("Heron", 1, "in the style of woodblock", "Heron Printable Wall Art, Woodblock Style"),
        ("Art Deco rust", 50, "art deco", "Art Deco Rust Printable Wall Decor, Set of 50"),
        ("Bora Bora", 1, "", "Bora Bora Printable Wall Art"),
        ("SALT & PEPPER & LIME", 2, "", "Salt and Pepper and Lime, Printable Wall Art, Set of 2"),
        ("klimt the kiss vintage print", 1, "", "Klimt The Kiss Vintage Print, Printable Wall Art"),
        ("Moody gallery wall", 3, "", "Moody Gallery Wall Printable Art, Set of 3"),
        ("Blue water lilies", 1, "", "Blue Water Lilies Printable Wall Art"),
        ("Set of 3 boho prints", 3, "", "Set of 3 Boho Prints, Printable Wall Art"),
        ("Set of 3 boho prints, 24x36", 2, "", "Boho Prints, Set of 2, Printable Wall Art"),
        ("Boho prints", 1, "", "Boho Print, Printable Wall Art"),
        ("Fern wall art set", 4, "", "Fern Wall Art Set of 4, Printable Decor"),
        (
            "Moody botanical studies for a dark library",
            1,
            "",
            "Moody Botanical Studies for a Dark Library, Printable Wall Art",
        ),
    ],
)
def test_the_owners_keywords_come_first_and_whole(theme, count, style, title):
    found_by = terms(theme, (), promise(count), style, colours=["brown", "ochre"])
    assert write_title(found_by) == f"{title}, Digital Download"


@pytest.mark.parametrize(
    ("theme", "title"),
    [
        ("Easter bunny print", "Easter Bunny Print, Hare by Albrecht Dürer, Printable Wall Art"),
        ("Durer hare print", "Durer Hare Print, Printable Wall Art"),
        ("Hare", "Hare by Albrecht Dürer, Printable Wall Art"),
    ],
)
def test_a_single_adds_the_title_and_artist_that_the_theme_leaves_out(theme, title):
    hare = caption_of_file("Albrecht_Dürer_-_Hare,_1502_-_Google_Art_Project.jpg")
    assert write_title(terms(theme, [hare], promise(1))) == f"{title}, Digital Download"


@pytest.mark.parametrize(
    ("name", "title"),
    [
        (
            "Vincent van Gogh - Self-Portrait with Grey Felt Hat",
            "Self-Portrait with Grey Felt Hat by Vincent van Gogh, Antique Oil Painting",
        ),
        (
            "Horses at the Ford by Giovanni Segantini",
            "Horses at the Ford by Segantini, Antique Oil Painting Printable Wall Art",
        ),
        (
            "Camille Pissarro - Charing Cross Bridge, London",
            "Charing Cross Bridge, London by Pissarro, Antique Oil Painting Printable Wall Art",
        ),
    ],
)
def test_a_long_title_shortens_the_artists_name_and_keeps_a_famous_one(name, title):
    caption = caption_of_file(f"{name}.jpg")
    found_by = terms(f"{caption.title}, Antique oil painting", [caption], promise(1))
    assert write_title(found_by) == f"{title}, Digital Download"


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("Claude Monet - The Seine at Giverny", "The Seine at Giverny by Monet"),
        ("Claude Monet - Poplars, Three Trees in Grey Weather", "Poplars by Claude Monet"),
        ("Monet - Harmony in Pale Red, Blue and Yellow", "Harmony by Monet"),
        ("Turner - Rain, Steam and Speed; The Railway", "Rain, Steam and Speed by Turner"),
        ("Monet - Landscape, Spring at Giverny", "Landscape, Spring at Giverny by Monet"),
    ],
)
def test_a_long_theme_leaves_room_for_the_paintings_name(name, work):
    found_by = terms("Vintage landscape Samsung Frame TV art", [caption_of_file(name)], ON_A_TV)
    opening = "Vintage Landscape Samsung Frame TV Art"
    assert write_title(found_by) == f"{opening}, {work}, Digital Download"


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        (
            "Among the Sierra Nevada Mountains",
            "Among the Sierra Nevada Mountains, Digital Download",
        ),
        ("mountain landscape 2", "Digital Download"),
        ("View of the Great Valley from the Old Mill Road", "Digital Download"),
    ],
)
def test_a_tv_title_names_the_screen_and_then_any_real_title_that_fits(name, rest):
    found_by = terms("Vintage mountain landscape", [caption_of_file(f"{name}.jpg")], ON_A_TV)
    assert write_title(found_by) == f"Vintage Mountain Landscape Frame TV Art, {rest}"


def test_ai_art_is_never_put_under_a_famous_name():
    caption = caption_of_file("monet-pond.png", ai_used=True)
    assert "Monet" not in write_title(terms("Lily pond", [caption], promise(1), ai_used=True))


@pytest.mark.parametrize(
    ("theme", "promised", "title"),
    [
        ("Winter barn Samsung Frame TV art", ON_A_TV, "Winter Barn Samsung Frame TV Art"),
        ("Winter barn", ON_A_TV, "Winter Barn Frame TV Art"),
        ("Winter barn Frame TV", promise(1), "Winter Barn Printable Wall Art"),
        ("Old maps", promise(8).but(kind=Kind.GALLERY), "Old Maps Printable Gallery Wall Set of 8"),
    ],
)
def test_each_kind_names_its_own_goods(theme, promised, title):
    assert write_title(terms(theme, (), promised)) == f"{title}, Digital Download"


def test_long_keywords_crowd_out_our_words_and_not_the_count():
    theme = "Soft misty morning over the quiet northern lake with pines and two distant swans"
    title = write_title(terms(theme, (), promise(3)))
    assert title.lower() == f"{theme.lower()}, set of 3"


def test_a_models_title_must_open_with_the_keywords():
    found_by = terms("Klimt the kiss print", (), promise(1))
    assert opens_with_keywords("KLIMT, The Kiss Print: Golden Wall Art", found_by)
    assert not opens_with_keywords("Golden Lovers Print by Klimt", found_by)
