"""What a listing shows is what its buyer gets, on the real stack."""

import json
from pathlib import Path

import pytest
from PIL import Image

from tests.support.owner import art_folder, gates_of, hashes_in
from tests.vendors.host import FileHost
from tests.vendors.server import Response

pytestmark = pytest.mark.slow


def description_of(pack):
    return json.loads(Path(pack["kit"], "listing.json").read_text())["description"]


def pictures_pass(pack):
    return any(
        "as in the files" in each["detail"] for each in gates_of(pack, "SIZE_CLAIMS", "pass")
    )


def test_square_art_is_sold_square_until_the_owner_asks_for_a_border(owner, tmp_path):
    art = art_folder(tmp_path / "squares", 1, 2, width=1500, height=1500)
    pack = owner.json("start", "Square circles", "--art", art, "--no-ai")
    kit = Path(pack["kit"])
    assert [Image.open(each).size for each in kit.glob("prints/*/*")] == [(3000, 3000)] * 2
    assert "1:1 ratio: 5x5, 8x8, 10x10 in (13x13, 20x20, 25x25 cm)" in description_of(pack)
    assert "border" not in description_of(pack)
    assert pictures_pass(pack)

    bordered = owner.json("edit", pack["id"], "--ratio", "4:5", "--fit", "all:border")
    assert {each.name for each in kit.glob("prints/*/*")} == {"4x5.jpg"}
    assert len({Image.open(each).getpixel((9, 9)) for each in kit.glob("prints/*/*")}) == 1
    assert "The files have a pale border" in description_of(bordered)
    assert pictures_pass(bordered)


def test_a_correction_keeps_the_prints_and_a_changed_set_waits_for_its_upload(owner):
    pack_id = owner.start("--ratio", "2:3,3:4")["id"]
    with FileHost() as host:
        host.pages, link = {"/prints": Response()}, f"{host.url}/prints"
        shared = Path(owner.json("edit", pack_id, "--link", link)["kit"], "share")
        uploaded = set(hashes_in(shared).values())
        owner.json("approve", pack_id)

        waiting = owner.json("edit", pack_id, "--drop", 2, status=1)
        assert "full set has changed" in gates_of(waiting, "DELIVERY_LIMITS", "block")[0]["detail"]
        assert set(hashes_in(shared).values()) < uploaded
        assert owner.run("approve", pack_id).status == 1
        assert owner.json("edit", pack_id, "--link", link)["review"]["kind"] == "listing"
