"""What `start` learns of each file from its name, its metadata and the owner's sheet."""

from decimal import Decimal

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from apps.operations.pack.captions import read_captions
from apps.operations.pack.request import PackRequest
from shopforge.errors import UnusableInputError
from shopforge.imaging.metadata import is_marked_as_ai
from shopforge.messages.pack.credits import Caption, Credit

SHEET = (
    "file,title,artist,year,source,tags,price\n"
    'Été.jpg,Final Frontier,Oda Krohg,1908,My attic,"lantern art, oslo",4.90\n'
    "Klimt - The Kiss.jpg,,,c. 1907,,,\n"
)
SAVED_AS = {
    "plain": SHEET.encode(),
    "semicolons": SHEET.replace(",", ";").replace("art;", "art,").replace("4.9", "4,9").encode(),
    "tabs, UTF-16": SHEET.replace(",", "\t").replace("art\t", "art,").encode("utf-16"),
    "a title, blank rows": f"\ufeffMy art\n,,\n{SHEET}\n,,,\n".replace("\n", "\r\n").encode(),
    "other case": SHEET.replace("file,title", " File Name ,TITLE").replace("Été", "ÉTÉ").encode(),
    "paths": SHEET.replace("Été.jpg", r"C:\art\Été.jpeg").replace("Kiss.jpg", "Kiss").encode(),
    "a year as a number": SHEET.replace("1908", "1908.0").encode(),
}


def xmp(fields):
    spaces = "".join(f' xmlns:{name}="urn:{name}"' for name in ("x", "rdf", "dc", "xmp", "ext"))
    return f"<x:xmpmeta{spaces}><rdf:Description>{fields}</rdf:Description></x:xmpmeta>".encode()


def saved(path, **options):
    Image.new("RGB", (8, 8)).save(path, **options)
    return path


def read(folder, sheet=None, each=True, ai=False, said=None):
    art = {path: path.name for path in sorted(folder.iterdir()) if path.suffix != ".csv"}
    request = PackRequest(theme="Art", art=folder, sheet=sheet, each=each, ai=ai)
    return read_captions(art, request, "USD", print if said is None else said.append)


@pytest.fixture
def folder(tmp_path):
    for name in ("Été.jpg", "Klimt - The Kiss.jpg"):
        saved(tmp_path / name)
    return tmp_path


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_sheet_reads_the_same_however_it_was_saved(folder, how):
    (sheet := folder / "art.csv").write_bytes(SAVED_AS[how])
    captions = read(folder, sheet)
    assert {path.stem: caption for path, caption in captions.by_file.items()} == {
        "Été": Caption(
            title="Final Frontier",
            credit=Credit(artist="Oda Krohg", year="1908", source="My attic"),
            tags=("lantern art", "oslo"),
            is_owners=True,
        ),
        "Klimt - The Kiss": Caption(
            title="The Kiss", credit=Credit(artist="Klimt", year="c. 1907")
        ),
    }
    assert list(captions.prices.values()) == [Decimal("4.90")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,title\nÉté.jpg,A\n", "needs a header with the column file"),
        ("file,title,title\n", "line 1: the header repeats title"),
        ("file,title\nother.jpg,A\n", "names none of the art"),
        ("file,title\nÉté.jpg,A\nété,B\n", "lines 2 and 3 say different things about Été.jpg"),
        ("file,title\nÉté.jpg,Hills, dales\n", "line 2: the row has 3 cells"),
        ("file,price\nÉté.jpg,cheap\n", "line 2: .*price"),
        ("file,price\nÉté.jpg,€5\n", "line 2: .*USD"),
        ("file,tags\nÉté.jpg,a very long tag about hills\n", "line 2: the tag .* is longer"),
        ("file,price\nÉté.jpg,4\nKlimt - The Kiss.jpg,5\n", "different prices"),
    ],
)
def test_an_unclear_sheet_is_refused_with_its_cause(folder, text, cause):
    (sheet := folder / "art.csv").write_text(text, encoding="utf-8")
    with pytest.raises(UnusableInputError, match=cause):
        read(folder, sheet, each=False)


def test_a_row_for_no_file_is_named(folder):
    (sheet := folder / "art.csv").write_text(f"{SHEET}Ete2.jpg,Typo\n", encoding="utf-8")
    read(folder, sheet, said=(said := []))
    assert said == ['The sheet names files that are not here: "Ete2.jpg".']


TITLED = "<dc:title><rdf:Alt><rdf:li>Blue Hills</rdf:li></rdf:Alt></dc:title>"
CREDITED = f"{TITLED}<dc:creator><rdf:Seq><rdf:li>Émile Roux</rdf:li></rdf:Seq></dc:creator>"


def exif(**tags):
    made = Image.Exif()
    made.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return made


def png_text(**fields):
    info = PngImagePlugin.PngInfo()
    for name, value in fields.items():
        info.add_itxt(name, value, zip=True)
    return info


@pytest.mark.parametrize(
    ("name", "options", "title", "artist"),
    [
        ("scan0001.jpg", {"xmp": xmp(CREDITED)}, "Blue Hills", "Émile Roux"),
        ("hills.webp", {"xmp": xmp(CREDITED)}, "Blue Hills", "Émile Roux"),
        ("a.png", {"pnginfo": png_text(Title="Blue Hills", Author="Roux")}, "Blue Hills", "Roux"),
        (
            "a.tif",
            {"exif": exif(ImageDescription="Blue Hills", Artist="Roux")},
            "Blue Hills",
            "Roux",
        ),
        ("Klimt - The Kiss.jpg", {"xmp": xmp(CREDITED)}, "The Kiss", "Klimt"),
        ("fern.jpg", {"exif": exif(Make="X", Artist="Jo", ImageDescription="CAMERA")}, "Fern", ""),
        (
            "fern.jpg",
            {"xmp": xmp(f"{CREDITED}<xmp:CreatorTool>Canva</xmp:CreatorTool>")},
            "Fern",
            "",
        ),
        ("fern.jpg", {"exif": exif(Artist="oleg")}, "Fern", ""),
        ("fern.jpg", {"xmp": b"<broken"}, "Fern", ""),
    ],
)
def test_a_files_own_metadata_is_read(tmp_path, name, options, title, artist):
    path = saved(tmp_path / name, **options)
    caption = read(tmp_path).by_file[path]
    assert (caption.title, caption.credit.artist) == (title, artist)


@pytest.mark.parametrize(("date", "year"), [("1889-06-01", "1889"), ("2019-03-04", "")])
def test_the_date_of_a_scan_is_not_the_artworks_year(tmp_path, date, year):
    path = saved(tmp_path / "a.jpg", xmp=xmp(f"<dc:date>{date}</dc:date>"))
    assert read(tmp_path).by_file[path].credit.year == year


@pytest.mark.parametrize(
    ("source_type", "is_ai"),
    [
        ("trainedAlgorithmicMedia", True),
        ("compositeWithTrainedAlgorithmicMedia", True),
        ("digitalCapture", False),
        ("algorithmicMedia", False),
    ],
)
def test_a_mark_of_ai_is_found_in_xmp_or_in_content_credentials(tmp_path, source_type, is_ai):
    term = f"http://cv.iptc.org/newscodes/digitalsourcetype/{source_type}"
    packet = xmp(f"<ext:DigitalSourceType>{term}</ext:DigitalSourceType>")
    credentials = PngImagePlugin.PngInfo()
    credentials.add(b"caBX", b"jumb c2pa.actions \x71digitalSourceType\x78\x46" + term.encode())
    files = [
        saved(tmp_path / "a.jpg", xmp=packet),
        saved(tmp_path / "b.png", pnginfo=png_text(**{"XML:com.adobe.xmp": packet.decode()})),
        saved(tmp_path / "c.png", pnginfo=credentials),
    ]
    assert [is_marked_as_ai(path.read_bytes()) for path in files] == [is_ai] * 3
