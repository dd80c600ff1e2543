"""Files are deleted, cut short and overwritten from outside, and nothing is lost or dropped."""

import hashlib
import io
import shutil
import zipfile
from itertools import count
from pathlib import Path

import pytest

from tests.apps.cli.etsy.test_send import assert_is_the_kit, connect
from tests.support.damage import corrupt, rot, stored_path, truncate
from tests.support.dashboard import Dashboard
from tests.support.drafts import is_call
from tests.support.owner import Owner, art_folder, hashes_in
from tests.test_crashes import new_shop

pytestmark = pytest.mark.slow

FIRST_SEED, SEEDS = 70, count(71)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with new_shop(tmp_path_factory.mktemp("repair"), art=None) as owner:
        yield owner


class Damaged:
    """A pack at its listing review, with one artwork or two. No other pack has the second."""

    def __init__(self, shop, folder, artworks):
        self.art = sorted(art_folder(folder, *(FIRST_SEED, next(SEEDS))[:artworks]).iterdir())
        self.shop = Owner(shop.home, folder, **shop.environment)
        self.first = self.shop.start()
        self.id, self.kit = self.first["id"], Path(self.first["kit"])
        self.hashes = hashes_in(self.kit)
        self.master = f"masters/{self.art[-1].name}"

    def name_like(self, pattern):
        return next(self.kit.glob(pattern)).relative_to(self.kit).as_posix()

    def stored(self, name):
        return stored_path(self.shop.home, self.hashes[name])

    def lose(self, name):
        """From the store and from every kit."""
        self.stored(name).unlink()
        for copy, sha256 in hashes_in(self.shop.home.kits).items():
            if sha256 == self.hashes[name]:
                (self.shop.home.kits / copy).unlink()

    def assert_is_whole(self):
        assert hashes_in(self.kit) == self.hashes
        stored = hashes_in(self.shop.home.files)
        assert all(stored.get(f"{each[:2]}/{each}") == each for each in self.hashes.values())


def finding(shop, name):
    return next(each for each in shop.run("doctor", "--json").json if each["name"] == name)


def test_copies_heal_and_the_rest_is_made_again_under_the_same_revision(shop, tmp_path):
    pack = Damaged(shop, tmp_path, 2)
    archive, hero = pack.name_like("files/*"), pack.name_like("photos/01*")
    truncate(pack.stored(pack.master))
    truncate(pack.kit / archive)
    corrupt(pack.stored(hero))
    pack.lose(pack.name_like("photos/02*"))
    status = shop.json("status", pack.id)
    assert status == pack.first | {"set_aside": str(shop.home.set_aside / pack.id)}
    assert list(hashes_in(status["set_aside"])) == [archive]
    pack.assert_is_whole()

    # Of the store and the kit, only the kit's masters are left.
    shutil.rmtree(shop.home.files)
    for name in pack.hashes:
        if not name.startswith("masters/"):
            (pack.kit / name).unlink()
    assert shop.json("status", pack.id) == status
    pack.assert_is_whole()

    pack.stored(pack.master).unlink()
    edited = shop.json("edit", pack.id, "--price", 9)
    assert [artwork["kept"] for artwork in edited["artworks"]] == [True, True]
    pack.hashes = hashes_in(pack.kit)

    rot(pack.stored(hero))
    rot(pack.kit / archive)
    assert shop.json("approve", pack.id)["state"] == "done"
    pack.assert_is_whole()


def test_a_lost_master_holds_its_pack_until_it_is_supplied(shop, tmp_path):
    pack = Damaged(shop, tmp_path / "art", 2)
    named = f"artwork 2 ({pack.art[1].name}) of pack {pack.id}"
    shop.json("backup", whole := tmp_path / "whole.zip")
    pack.lose(pack.master)
    left = hashes_in(pack.kit)

    status = shop.json("status", pack.id, status=1)
    assert named in status["error"] and status["next"] == "shopforge repair FILE"
    held = shop.json("approve", pack.id, status=1)
    assert held["review"]["kind"] == "blocked" and named in held["error"]
    assert f"edit {pack.id} --drop 2" in held["error"]
    assert [artwork["kept"] for artwork in held["artworks"]] == [True, True]
    assert hashes_in(pack.kit) == left

    doctor, backup = finding(shop, "contents"), shop.run("backup", tmp_path / "partial.zip")
    assert doctor["status"] == "problem" and named in doctor["detail"]
    assert backup.status == 1 and named in backup.out and (tmp_path / "partial.zip").exists()

    (missing,) = shop.json("repair", pack.art[0], status=1)["missing"]
    assert missing["sha256"] == pack.hashes[pack.master]
    assert shop.json("repair", whole)["resumed"] == [pack.id]
    assert shop.json("status", pack.id, "--wait")["review"]["kind"] == "listing"
    pack.assert_is_whole()
    assert finding(shop, "contents")["status"] == "ok"


def test_the_owner_may_drop_what_is_lost_or_supply_it_on_the_page(shop, tmp_path):
    pack = Damaged(shop, tmp_path, 2)
    pack.lose(pack.master)
    pack.lose(pack.name_like(f"prints/{pack.art[1].stem}/*"))
    with Dashboard.of(shop).client() as web:
        path = f"/packs/{pack.id}"
        assert f"artwork 2 ({pack.art[1].name})" in web.get(path).text
        assert web.get(f"{path}/kit.zip").status_code == 409
        wrong, right = ({"copies": ("any name.jpg", art.read_bytes())} for art in pack.art)
        assert web.post(f"{path}/supply", files=wrong).status_code == 400
        assert "Files are missing" not in web.post(f"{path}/supply", files=right).text
        video = (pack.kit / "video.mp4").read_bytes()
        pack.lose("video.mp4")
        link = f"/files/{hashlib.sha256(video).hexdigest()}/{len(video)}/video.mp4"
        assert web.get(link).content == video
        shop.json("status", pack.id)
        rot(pack.stored("video.mp4"))
        downloaded = zipfile.ZipFile(io.BytesIO(web.get(f"{path}/kit.zip").content))
        assert downloaded.read(f"{pack.id}-kit/video.mp4") == video
    shop.json("status", pack.id)
    assert (pack.kit / "video.mp4").read_bytes() == video

    pack.lose(pack.master)
    dropped = shop.json("edit", pack.id, "--drop", 2)
    assert [artwork["kept"] for artwork in dropped["artworks"]] == [True, False]
    assert shop.json("repair")["missing"][0]["needed"] is False
    assert shop.json("repair", tmp_path)["missing"] == []


def test_a_file_lost_on_its_way_to_etsy_is_made_again(shop, etsy, tmp_path):
    keyed = Owner(shop.home, **etsy.app_keys())
    pack = Damaged(keyed, tmp_path, 1)
    connect(keyed, etsy)
    doomed = [pack.name_like("files/*"), "video.mp4"]

    def lose_them(request):
        while doomed and is_call(request, "POST", "/images"):
            pack.lose(doomed.pop())

    etsy.before = lose_them
    assert_is_the_kit(etsy, keyed.json("approve", pack.id))
    assert not doomed
    pack.assert_is_whole()
