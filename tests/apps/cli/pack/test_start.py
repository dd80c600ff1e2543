"""From the owner's folder, or from patterns, to a complete kit."""

import io
import json
import shutil
import struct
import subprocess
import unicodedata
import zipfile
import zlib
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from shopforge.imaging.loading import load
from shopforge.listing.etsy_rules import AI_DISCLOSURE
from tests.support.owner import art_folder, gates_of, hashes_in, painting


def buyer_files(kit):
    found = {}
    for path in (kit / "files").iterdir():
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as bundle:
                found |= {name: bundle.read(name) for name in bundle.namelist()}
        else:
            found[path.name] = path.read_bytes()
    return found


def guide_of(kit):
    (pdf,) = (data for name, data in buyer_files(kit).items() if name.endswith(".pdf"))
    return " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())


def assert_complete(pack, artworks):
    assert (pack["state"], pack["review"]["kind"]) == ("waiting", "listing")
    kit = Path(pack["kit"])
    listing = json.loads((kit / "listing.json").read_text())
    assert listing["title"] in (kit / "listing.txt").read_text()
    assert listing["photos"][0]["file"] == "photos/01-hero.jpg"
    assert len(listing["photos"]) == len(list((kit / "photos").iterdir())) >= 8
    for photo in listing["photos"]:
        assert photo["alt_text"]
        assert min(Image.open(kit / photo["file"]).size) >= 2000
    with av.open(kit / "video.mp4") as video:
        assert [stream.codec.name for stream in video.streams] == ["h264"]
    hosted = list((kit / "files").iterdir())
    assert len(hosted) <= 5
    assert all(path.stat().st_size <= 20_000_000 for path in hosted)
    prints = [data for name, data in buyer_files(kit).items() if name.endswith(".jpg")]
    assert prints
    assert len(prints) % artworks == 0
    assert {Image.open(io.BytesIO(data)).info["dpi"] for data in prints} == {(300, 300)}
    assert (
        len(list((kit / "prints").iterdir())) == len(list((kit / "masters").iterdir())) == artworks
    )
    for gate in ("SIZE_CLAIMS", "DELIVERY_LIMITS", "PHOTO_LAYOUT", "HERO_DIVERSITY_BLOCKER"):
        assert {answer["verdict"] for answer in gates_of(pack, gate)} == {"pass"}
    return kit, listing


def test_the_readmes_pack_reaches_its_review_and_a_pattern_can_be_redone(owner):
    starter = owner.spawn(
        "starter.py",
        *("Terracotta arches", "--patterns", "--count", 2),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    out, err = starter.communicate()
    assert starter.returncode == 0, err
    pack = owner.json("status", "terracotta-arches")
    kit, listing = assert_complete(pack, artworks=2)
    assert "Making photos and video" in err
    assert str(kit) in out
    assert pack["temporal_ui"].endswith("/workflows/pack-terracotta-arches")
    assert "Temporal" not in out
    assert f"approve terracotta-arches --revision {pack['review']['revision']}" in out
    assert (listing["price"], listing["ai_used"]) == (7.25, False)
    assert "Atelier Été" in guide_of(kit)

    before = set(hashes_in(kit / "masters").values())
    assert_complete(owner.json("approve", pack["id"], "--redo", 2), artworks=2)
    assert len(before & set(hashes_in(kit / "masters").values())) == 1
    episodes = owner.sql("SELECT is_evidence FROM episodes WHERE pack_id = $1", pack["id"])
    assert {episode["is_evidence"] for episode in episodes} == {False}


def test_a_folder_as_people_keep_it(owner, tmp_path):
    folder = tmp_path / "Mes œuvres"
    folder.mkdir()
    upright = painting(11)
    turned = Image.Exif()
    turned[0x0112] = 6
    upright.rotate(90, expand=True).save(folder / "1 Phone photo.JPG", exif=turned, quality=92)
    decomposed = unicodedata.normalize("NFD", "2 été.PNG")
    painting(12, 1800, 1200).convert("RGBA").save(folder / decomposed)
    deep = np.asarray(painting(13).convert("L")).astype(np.uint16) * 257
    Image.fromarray(deep).save(folder / "3 deep.tiff")
    painting(14).convert("CMYK").save(folder / "4 press.jpeg", quality=92)
    upright.save(folder / "5 copy.webp", quality=90)
    (folder / "6 cut short.jpg").write_bytes((folder / "4 press.jpeg").read_bytes()[:50_000])
    painting(15, 400, 600).save(folder / "10 thumbnail.jpg")
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    (folder / "notes.txt").write_text("for the spring")
    before = hashes_in(folder)

    started = owner.json("start", "Studies", "--art", folder, "--ai", "--id", "kept", "--no-wait")
    assert started["state"] == "working"
    assert hashes_in(folder) == before
    shutil.rmtree(folder)

    pack = owner.json("status", "kept", "--wait")
    kit, listing = assert_complete(pack, artworks=4)
    assert [(each["name"], each["kept"]) for each in pack["artworks"]] == [
        ("1 Phone photo.JPG", True),
        ("2 été.PNG", True),
        ("3 deep.tiff", True),
        ("4 press.jpeg", True),
        ("5 copy.webp", False),
        ("6 cut short.jpg", False),
        ("10 thumbnail.jpg", False),
    ]
    assert {(g["name"], g["subject"]) for g in pack["gates"] if g["verdict"] == "block"} == {
        ("PACK_VARIETY", "artwork 5 (5 copy.webp)"),
        ("TECHNICAL_SPEC", "artwork 6 (6 cut short.jpg)"),
        ("TECHNICAL_SPEC", "artwork 7 (10 thumbnail.jpg)"),
    }
    assert pack["to_look_at"] == [1, 2, 3, 4]
    assert set(hashes_in(kit / "masters").values()) <= set(before.values())
    printed = load((kit / "prints/1-phone-photo/2x3.jpg").read_bytes())
    assert printed.shape == (3600, 2400, 3)
    assert np.abs(printed[::2, ::2].astype(int) - np.asarray(upright)).mean() < 4

    assert AI_DISCLOSURE in listing["description"]
    assert AI_DISCLOSURE in guide_of(kit)
    assert sum(AI_DISCLOSURE in photo["alt_text"] for photo in listing["photos"]) == 1
    undisclosed = listing["description"].replace(AI_DISCLOSURE, "")
    blocked = owner.json("edit", "kept", "--description", undisclosed, status=1)
    assert gates_of(blocked, "PUBLISH_GATE", "block")
    for gate in ("PUBLISH_GATE", "ETSY_COMPLIANCE"):
        refused = owner.run("approve", "kept", "--waive", gate, "--note", "Please")
        assert (refused.status, "cannot be waived" in refused.err) == (2, True)
    owner.json("edit", "kept", "--description", "")
    assert owner.json("approve", "kept")["state"] == "done"


def test_the_same_id_never_makes_a_second_pack(owner):
    arguments = ("Quiet circles", "--art", owner.art, "--no-ai", "--id", "once", "--json")
    starters = [owner.spawn("starter.py", *arguments, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(starter.communicate()[0]) for starter in starters)
    assert first == second
    owner.json("approve", "once")
    assert owner.json("start", *arguments[:-1])["state"] == "done"
    other = owner.run("start", "Another theme", "--patterns", "--id", "once")
    assert (other.status, "already exists" in other.err) == (2, True)
    assert "Run 1 of 1" in owner.run("history", "once").out


def test_a_pack_with_no_usable_art_waits_with_the_reason(owner, tmp_path):
    path = art_folder(tmp_path, 1) / "study-1.jpg"
    path.write_bytes(path.read_bytes()[:50_000])
    pack = owner.json("start", "Broken", "--art", path, "--no-ai", status=1)
    assert (pack["review"]["kind"], pack["kit"]) == ("blocked", None)
    assert len(gates_of(pack, "TECHNICAL_SPEC", "block")) == 2
    assert owner.json("reject", pack["id"], "--reason", "Wrong file")["state"] == "rejected"


def vast_png():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 40_000, 40_000, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"")) + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, ["--no-ai"], "is empty"),
        ({"a.jpg": b"words"}, ["--no-ai"], "can be printed"),
        ({"vast.png": vast_png()}, ["--no-ai"], "vast.png"),
        ({f"{n}.jpg": b"" for n in range(51)}, ["--no-ai"], "at most 50"),
        ({"a.jpg": b""}, [], "--ai or --no-ai"),
        ({"a.jpg": b""}, ["--patterns"], "not both"),
        ({"a.jpg": b""}, ["--no-ai", "--count", 2], "holds 1 image"),
        ({"a.jpg": b""}, ["--no-ai", "--count", 0], "'count'"),
        ({"a.jpg": b""}, ["--no-ai", "--id", "../up"], "cannot be a pack's id"),
        ({"a.jpg": b""}, ["--no-ai", "--link", "file:///etc"], "web address"),
    ],
)
def test_unusable_input_is_refused_before_anything_starts(
    shopforge, home, tmp_path, files, options, cause
):
    folder = tmp_path / "art"
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    result = shopforge("start", "Theme", "--art", folder, *options, "--json")
    assert result.status == 2
    assert cause in result.err
    assert cause in result.json["error"]
    assert not home.stack.exists()


def test_a_wrong_setting_is_refused_before_anything_starts(shopforge, home):
    home.create()
    home.settings_file.write_text('[brand]\nheading_font = "Comic"')
    result = shopforge("start", "Theme", "--patterns")
    assert (result.status, "'Comic'" in result.err) == (2, True)
    assert not home.stack.exists()


@pytest.mark.slow
def test_old_masters(owner, sample_art):
    pack_id = f"masters-{sample_art.name}"
    pack = owner.json("start", "Old masters", "--art", sample_art, "--no-ai", "--id", pack_id)
    assert_complete(pack, artworks=12)
    assert owner.json("approve", pack_id)["state"] == "done"
