import zipfile
from pathlib import Path

import pytest
from dotenv import dotenv_values

from apps.stack.control import stop
from shopforge.home import Home
from tests.support.bucket import free_ports
from tests.support.owner import Owner, art_folder, hashes_in
from tests.test_crashes import new_shop


@pytest.fixture
def newcomer(tmp_path):
    owner = Owner(Home(tmp_path / "new laptop"))
    yield owner
    stop(owner.home)


def rows_in(owner):
    tables = ("packs", "reviews", "gate_answers", "decisions", "episodes", "step_results")
    return {name: owner.sql(f"SELECT t::text FROM {name} t ORDER BY 1") for name in tables}


@pytest.mark.slow
def test_a_shop_is_cleaned_and_moves_to_a_new_home_with_its_paused_pack(tmp_path, newcomer):
    backup = tmp_path / "shop.zip"
    with new_shop(tmp_path, art_folder(tmp_path / "art", 1, 2)) as old:
        old.home.keys_file.write_text(
            "AWS_REGION='a b'\nETSY_API_KEY=x\nTEMPORAL_UI_URL=http://old\n"
        )
        (old.home.root / "fonts").mkdir()
        (old.home.root / "fonts" / "mine.ttf").write_bytes(b"font")
        done = old.json("approve", old.start()["id"])
        first = old.start(theme="Other circles")
        shown = hashes_in(first["kit"])
        paused = old.json("edit", first["id"], "--fit", "1:border")
        old.art = art_folder(tmp_path / "other art", 3)
        rejected = old.start()
        lost = hashes_in(rejected["kit"])
        old.json("reject", rejected["id"], "--reason", "Dull")

        before = hashes_in(old.home.files)
        foreseen = old.json("clean", "--dry-run")
        assert hashes_in(old.home.files) == before
        assert old.json("clean") == foreseen and foreseen["kits"] == [rejected["id"]]
        left = set(hashes_in(old.home.files).values())
        for pack in (done, paused):
            assert set(hashes_in(pack["kit"]).values()) <= left
        assert lost["masters/study-3.jpg"] in left and lost["video.mp4"] not in left
        assert not Path(rejected["kit"]).exists()
        assert old.json("status", rejected["id"])["kit"] is None
        assert old.json("clean")["bytes"] == 0

        assert old.json("backup", backup)["packs"] == 3
        assert backup.stat().st_mode & 0o077 == 0
        assert old.run("backup", backup).status == old.run("restore", backup).status == 2
        rows = rows_in(old)
        run_id = old.workflow(done["id"], lambda run: run.describe()).run_id

    restored = newcomer.json("restore", backup)
    assert (restored["packs"], restored["keys_to_enter"]) == (3, ["ETSY_API_KEY"])
    assert rows_in(newcomer) == rows
    assert dotenv_values(newcomer.home.keys_file) == {"AWS_REGION": "a b"}
    assert (newcomer.home.root / "fonts" / "mine.ttf").read_bytes() == b"font"
    assert newcomer.workflow(done["id"], lambda run: run.describe()).run_id == run_id
    restored = newcomer.json("status", paused["id"])
    assert restored["review"] == paused["review"]
    assert hashes_in(restored["kit"]) == hashes_in(paused["kit"])
    assert hashes_in(newcomer.json("edit", paused["id"], "--fit", "1:auto")["kit"]) == shown
    assert newcomer.json("approve", paused["id"])["state"] == "done"
    assert hashes_in(newcomer.json("retry", rejected["id"])["kit"]).keys() == lost.keys()


@pytest.mark.slow
def test_an_edit_frees_the_old_kit_and_a_lean_backup_gives_the_new_one(tmp_path, newcomer):
    backup = tmp_path / "shop.zip"
    with new_shop(tmp_path, art_folder(tmp_path / "art", 1, 2, 3)) as old:
        first = old.start()
        before = hashes_in(first["kit"])
        old.json("edit", first["id"], "--drop", 1)
        kit = hashes_in(old.json("approve", first["id"])["kit"])
        gone = {name for name, each in before.items() if each not in kit.values()}
        stored = set(hashes_in(old.home.files).values())
        left = {Path(name).parts[0] for name in gone if before[name] in stored}
        assert "video.mp4" in gone and left <= {"masters", "review", "listing.json", "listing.txt"}

        old.json("backup", backup, "--lean")
    held = {Path(name).name for name in zipfile.ZipFile(backup).namelist()}
    left_out = {Path(name).parts[0] for name, each in kit.items() if each not in held}
    assert left_out == {"prints", "share", "files", "video.mp4"}
    newcomer.json("restore", backup)
    assert hashes_in(newcomer.json("status", first["id"])["kit"]) == kit


def test_what_is_no_backup_is_refused_and_leaves_the_home_free(tmp_path, newcomer):
    (tmp_path / "notes.txt").write_text("not a backup")
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("a.jpg", b"")
    for name, cause in (
        ("notes.txt", "not a ShopForge backup"),
        ("photos.zip", "not a ShopForge backup"),
        ("absent.zip", "No such file"),
    ):
        refused = newcomer.run("restore", tmp_path / name)
        assert (refused.status, cause in refused.err) == (2, True)
    assert not newcomer.home.stack.exists()


@pytest.mark.slow
def test_a_restore_that_cannot_reach_temporal_leaves_the_database_empty(
    owner, home, empty_database_url, tmp_path
):
    owner.json("backup", backup := tmp_path / "shop.zip")
    (closed,) = free_ports(1)
    server = Owner(home, TEMPORAL_ADDRESS=f"127.0.0.1:{closed}", DATABASE_URL=empty_database_url)
    assert "Temporal" in server.json("restore", backup, status=1)["error"]
    assert server.sql("SELECT * FROM pg_tables WHERE schemaname = 'public'") == []
