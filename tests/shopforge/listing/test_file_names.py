import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.listing.file_names import caption_of_file, without_artist
from shopforge.messages.pack.credits import Credit


@pytest.mark.parametrize(
    ("name", "title", "artist", "year", "source"),
    [
        ("Klimt - The Kiss (1908)", "The Kiss", "Klimt", "1908", ""),
        ("The Kiss - Gustav Klimt", "The Kiss", "Gustav Klimt", "", ""),
        ("Gustav Klimt, The Kiss, 1908", "The Kiss", "Gustav Klimt", "1908", ""),
        ("vangogh-starry-night", "Starry Night", "Van Gogh", "", ""),
        ("pilot_mountains_sonntag", "Pilot Mountains", "Sonntag", "", ""),
        ("Aivazovsky,_Ivan_-_The_Ninth_Wave", "The Ninth Wave", "Ivan Aivazovsky", "", ""),
        (
            "Pissarro_Camille_-_Boulevard_Montmartre",
            "Boulevard Montmartre",
            "Camille Pissarro",
            "",
            "",
        ),
        ("Gogh, Vincent van - Irises", "Irises", "Vincent van Gogh", "", ""),
        ("Andromeda, Rembrandt, 1630, The Hague", "Andromeda", "Rembrandt", "1630", ""),
        ("Tsunami_by_hokusai_19th_century", "Tsunami", "Hokusai", "19th century", ""),
        ("clevelandart_1964.282", "", "", "", "clevelandart, 1964.282"),
        ("Doe, Jane - Blue Hills", "Blue Hills", "Jane Doe", "", ""),
        ("Renoir,_Le_Moulin_de_la_Galette", "Le Moulin de la Galette", "Renoir", "", ""),
        ("Jane Doe - Blue Hills", "Blue Hills", "Jane Doe", "", ""),
        ("Blue Hills by Oda Krohg (c. 1890)", "Blue Hills", "Oda Krohg", "c. 1890", ""),
        (
            "Albrecht_Du\u0308rer_-_Hare,_1502_-_Google_Art_Project",
            *("Hare", "Albrecht Dürer", "1502", "Google Art Project"),
        ),
        (
            "Sandro_Botticelli_-_La_nascita_di_Venere_-_Google_Art_Project_-_edited",
            *("La Nascita di Venere", "Sandro Botticelli", "", "Google Art Project"),
        ),
        (
            "1280px-Pieter_Bruegel_the_Elder_-_The_Harvesters_-_WGA03451",
            *("The Harvesters", "Pieter Bruegel the Elder", "", "WGA03451"),
        ),
        (
            "Oda Krohg - Lantern - NG.M.00879 - Nationalmuseum",
            *("Lantern", "Oda Krohg", "", "NG.M.00879, Nationalmuseum"),
        ),
        ("Irises_MET_DP346474", "Irises", "", "", "MET, DP346474"),
        ("1933.1157 - Water Lilies", "Water Lilies", "", "", "1933.1157"),
        ("the_japanese_footbridge_1992.9.1", "The Japanese Footbridge", "", "", "1992.9.1"),
        ("Haystacks (Art Institute, Chicago)", "Haystacks", "", "", "Art Institute, Chicago"),
        ("met-437853", "", "", "", "met-437853"),
        ("SK-A-2344", "", "", "", "SK-A-2344"),
        ("jo-bloggs-wKlHsooRVbg-unsplash", "", "", "", "Unsplash"),
    ],
)
def test_the_usual_forms_are_read(name, title, artist, year, source):
    caption = caption_of_file(f"{name}.jpg")
    assert (caption.title, *dict(caption.credit).values()) == (title, artist, year, source)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Kirkham Abbey FINAL", "Kirkham Abbey"),
        ("marine seascape hi-res", "Marine Seascape"),
        ("Misty Forest - Morning", "Misty Forest, Morning"),
        ("Cottage by the Sea", "Cottage by the Sea"),
        ("Paris by Night", "Paris by Night"),
        ("Monet's Garden", "Monet's Garden"),
        ("Poppies in the style of Monet", "Poppies in the Style of Monet"),
        ("1920s jazz club", "1920s Jazz Club"),
        ("Screenshot 2026-03-04 at 10.15.00", ""),
        ("IMG_2041", ""),
        ("painting6", ""),
        ("Painting the Fence", "Painting the Fence"),
        ("monte_carlo", "Monte Carlo"),
        ("sierra-nevada-ow-3840x2160", "Sierra Nevada"),
        ("vg_wheat_field", "Wheat Field"),
        ("vg_self", ""),
        ("st-ives", "St Ives"),
        ("musk_ox", "Musk Ox"),
    ],
)
def test_no_artist_or_year_is_made_up(name, title):
    caption = caption_of_file(f"{name}.jpg")
    assert (caption.title, caption.credit.artist, caption.credit.year) == (title, "", "")


PARTS = st.sampled_from(["Monet", "Lily Pond", "1906", "Google Art Project", "1933.1157", "final"])


@given(st.lists(PARTS, min_size=1, max_size=5), st.sampled_from([" - ", "_-_", ", ", " ", "_"]))
def test_a_source_never_stays_in_what_buyers_read(parts, separator):
    caption = caption_of_file(f"{separator.join(parts)}.jpg")
    read = f"{caption.title} {caption.credit.artist} {caption.credit.year}"
    assert "Google" not in read and "1157" not in read


@given(st.text(max_size=250))
def test_any_name_gives_a_caption(name):
    assert len(caption_of_file("".join(filter(str.isprintable, name))).title) <= 140


def test_a_particle_between_capitals_marks_a_name():
    names = ("Isack van Ostade - The Halt.jpg", "Camper van life - Sunset.jpg")
    assert [caption_of_file(name).credit.artist for name in names] == ["Isack van Ostade", ""]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("old-harbour_square.jpg", "Old Harbour"),
        ("Old Harbour (square).jpg", "Old Harbour"),
        ("white_roses_vertical.png", "White Roses"),
        ("village_square.jpg", "Village Square"),
        ("the_old_village_square.jpg", "The Old Village Square"),
        ("Winter Landscape.jpg", "Winter Landscape"),
    ],
)
def test_a_note_on_the_shape_is_left_out_and_a_subject_is_not(name, title):
    assert caption_of_file(name).title == title


@pytest.mark.parametrize(
    ("name", "artist", "title"),
    [
        ("bulwer-portland-castle.jpg", "James Bulwer", "Portland Castle"),
        ("Shore Scene - Bulwer.jpg", "James Bulwer", "Shore Scene"),
        ("washerwoman_on_the_danube_schindler.jpg", "Schindler", "Washerwoman on the Danube"),
        ("portrait of bulwer.jpg", "James Bulwer", "Portrait of Bulwer"),
        ("bulwer's old house.jpg", "James Bulwer", "Bulwer's Old House"),
        ("poppy-field.jpg", "Jane Field", "Poppy Field"),
        ("wild-white-rose.jpg", "Jane Rose", "Wild White Rose"),
        ("Monet - On the Beach, Madame Monet.jpg", "Monet", "On the Beach, Madame Monet"),
        ("Rembrandt - Rembrandt as a Shepherd.jpg", "Rembrandt", "Rembrandt as a Shepherd"),
    ],
)
def test_a_credit_takes_the_artists_name_out_of_a_files_title(name, artist, title):
    caption = caption_of_file(name).but(credit=Credit(artist=artist))
    assert without_artist(caption).title == title
    assert without_artist(caption.but(is_owners=True)).title == caption.title


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("botticelli_primavera_sandro_botticelli_1482", "Primavera by Botticelli, 1482"),
        ("berthe_morisot_reading_berthe_morisot_1873", "Reading by Berthe Morisot, 1873"),
        ("titian_the_assumption_titian_1516_18", "The Assumption by Titian, 1516-18"),
        ("Edgar_Degas,_1867c_-_Ballerinas", "Ballerinas by Edgar Degas, c. 1867"),
        ("Piet_Mondriaan_-_Mondrian_Composition_II", "Composition II by Piet Mondrian"),
        ("Parnassus_by_Raffaello_Sanzio_da_Urbino", "Parnassus by Raphael"),
        ("da-vinci-mona-lisa", "Mona Lisa by Da Vinci"),
        ("tahiti_guaguin", "Tahiti by Gauguin"),
    ],
)
def test_an_artist_is_named_once_and_as_buyers_spell_them(name, line):
    caption = without_artist(caption_of_file(f"{name}.jpg"))
    assert caption.credit.with_title(caption.title) == line
