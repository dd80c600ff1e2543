import pytest

from shopforge.listing.file_names import caption_of_file
from shopforge.listing.headings import heading_of


@pytest.mark.parametrize(
    ("theme", "names", "heading"),
    [
        ("Spring print", ["Vincent van Gogh - Irises (1889)"], "Irises by Vincent van Gogh"),
        ("Irises, Museum print", ["Irises"], "Irises"),
        ("Minimalist line face", ["line face 2"], "Minimalist Line Face"),
        ("Fern wall art", ["IMG_0042"], "Fern"),
        ("Christian wall art, digital download", ["painting6"], "Christian Wall Art"),
        ("Boho prints", ["IMG_0042"], "Boho Print"),
        ("Nursery animals wall art set", ["Fox", "Owl"], "Nursery Animals"),
        ("Vintage flower prints set of 2", ["Rose", "Iris"], "Vintage Flower Prints"),
        ("Printable wall art", ["Rose", "Iris"], ""),
    ],
)
def test_a_single_is_called_by_its_title_and_any_other_by_its_theme(theme, names, heading):
    captions = [caption_of_file(f"{name}.jpg") for name in names]
    assert heading_of(theme, captions, ai_used=False) == heading


def test_ai_art_is_not_credited_to_a_famous_name():
    caption = caption_of_file("Claude Monet - Lily Pond.png", ai_used=True)
    assert heading_of("Garden print", [caption], ai_used=True) == "Lily Pond"
