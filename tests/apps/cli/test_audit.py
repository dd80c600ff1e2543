import json

import pytest

from tests.shopforge.listing.packs import listing

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "listing.json"


def text_of(without=(), **changes):
    fields = listing().model_dump(exclude=set(without)) | changes
    return json.dumps(fields, ensure_ascii=False, indent=2)


def test_a_kit_passes_by_its_file_or_its_folder(shopforge, file, home):
    file.write_text(text_of(), "utf-8")
    for path in (file, file.parent):
        result = shopforge("audit", path, "--json")
        assert result.status == 0
        assert [(gate["name"], gate["verdict"]) for gate in result.json] == [
            ("ETSY_COMPLIANCE", "pass")
        ]
    assert not home.root.exists()


def test_a_block_exits_with_one_and_a_flag_does_not(shopforge, file):
    file.write_text(text_of(title="Handmade Ferns"), "utf-8")
    result = shopforge("audit", file)
    assert result.status == 1 and '"Handmade"' in result.out
    file.write_text(text_of(tags=["fern"]), "utf-8")
    assert shopforge("audit", file).status == 0


def test_the_shops_own_denylist_applies(shopforge, file, home):
    home.create()
    home.settings_file.write_text('[denylists]\nbrands = ["Terracotta"]')
    file.write_text(text_of(), "utf-8")
    assert shopforge("audit", file).status == 1


@pytest.mark.parametrize(
    "content",
    [
        text_of().encode("utf-8-sig"),
        text_of().encode("utf-16"),
        text_of().replace("\\n", "\n").encode(),
        text_of(without=["photos", "materials", "price"]).encode(),
        text_of(tags=", ".join(listing().tags) + ",", price="6.50", photos=None, note=1).encode(),
    ],
    ids=["BOM", "UTF-16", "line breaks", "optional fields", "other forms"],
)
def test_an_edited_file_reads_the_same(shopforge, file, content):
    file.write_bytes(content)
    assert [gate["verdict"] for gate in shopforge("audit", file, "--json").json] == ["pass"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON at line 1"),
        (b'{"title": "a",\n}', "not valid JSON"),
        (b"[]", "does not hold one listing"),
        (b"[" * 100_000, "not a listing"),
        (b" " * 200_001, "too large"),
        (text_of().encode("cp1252"), "not UTF-8"),
        (text_of(without=["ai_used"]).encode(), '"ai_used" is missing'),
        (text_of(price="6,50").encode(), '"price" cannot be read'),
        (text_of(tags=[1]).encode(), '"tags" cannot be read'),
        (b'{"title": "a", "title": "b"}', '"title" twice'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_its_cause(shopforge, file, content, cause):
    file.write_bytes(content)
    result = shopforge("audit", file)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err and str(file) in result.err


def test_a_folder_without_a_listing_is_named(shopforge, file):
    result = shopforge("audit", file.parent)
    assert result.status == 2 and f"Cannot read {file}" in result.err
