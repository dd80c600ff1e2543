import errno
import shutil
from pathlib import Path

import pytest

from services.files.kit_folder import KitFolder
from shopforge.files.store import LostFileError
from shopforge.messages.base import NamedFile
from tests.support.damage import DAMAGE, rot, stored_path
from tests.support.packs import SOME_FILE


@pytest.fixture
def folder(home):
    return KitFolder(home, "pack")


def kit_of(store, contents):
    return tuple(NamedFile(name=n, file=store.put(text.encode())) for n, text in contents.items())


def texts_in(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


def contents_of(folder):
    return texts_in(folder.path)


def set_aside_of(folder):
    return texts_in(folder.set_aside)


def test_a_new_revision_touches_only_its_own_changed_files(folder, store):
    folder.write(kit_of(store, {"same": "1", "changed": "1", "prints/a/2x3": "1"}), store)
    (folder.path / "my notes").write_text("mine")
    untouched = (folder.path / "same").stat().st_ino
    second = kit_of(store, {"same": "1", "changed": "2"})
    folder.write(second, store)
    assert contents_of(folder) == {"same": "1", "changed": "2", "my notes": "mine"}
    assert (folder.path / "same").stat().st_ino == untouched
    assert not (folder.path / "prints" / "a").exists()


def test_a_deleted_file_returns_and_a_changed_one_is_set_aside(folder, store):
    kit = kit_of(store, {"photos/hero.jpg": "1", "room": "2"})
    folder.write(kit, store)
    (folder.path / "room").unlink()
    for retouched in ("3", "retouched"):
        (folder.path / "photos/hero.jpg").write_text(retouched)
        folder.write(kit, store)
        assert contents_of(folder) == {"photos/hero.jpg": "1", "room": "2"}
    assert set_aside_of(folder) == {"photos/hero.jpg": "3", "photos/hero 2.jpg": "retouched"}


def test_a_new_revision_destroys_nothing_of_the_owners(folder, store):
    folder.write(kit_of(store, {"replaced": "1", "dropped": "2"}), store)
    mine = {"replaced": "my 1", "dropped": "my 2", "new": "my 3"}
    for name, text in mine.items():
        (folder.path / name).write_text(text)
    folder.write(kit_of(store, {"replaced": "4", "new": "5"}), store)
    assert contents_of(folder) == {"replaced": "4", "new": "5"}
    assert set_aside_of(folder) == mine


@pytest.mark.parametrize("leave", [lambda kit, store: kit.write((), store), KitFolder.remove])
def test_the_last_copy_of_a_file_goes_back_to_the_store(folder, store, home, leave):
    (master,) = kit = kit_of(store, {"masters/fern": "fern"})
    folder.write(kit, store)
    rot(stored_path(home, master.file.sha256))
    leave(folder, store)
    assert not (folder.path / "masters").exists()
    assert store.get(master.file) == b"fern"


def test_only_a_thorough_write_finds_what_a_bad_disk_changed(folder, store):
    kit = kit_of(store, {"a": "print"})
    folder.write(kit, store)
    rot(folder.path / "a")
    folder.write(kit, store)
    assert contents_of(folder) != {"a": "print"}
    folder.write(kit, store, thorough=True)
    assert contents_of(folder) == {"a": "print"}


def test_a_kit_whose_record_is_lost_is_taken_as_it_is(folder, store, home):
    kit = kit_of(store, {"a": "1"})
    folder.write(kit, store)
    shutil.rmtree(home.kit_records)
    folder.write(kit, store)
    folder.write(kit_of(store, {"a": "2"}), store)
    assert (contents_of(folder), set_aside_of(folder)) == ({"a": "2"}, {})


def test_an_interrupted_revision_leaves_nothing_behind(folder, store):
    folder.write(kit_of(store, {"a": "1"}), store)
    half = kit_of(store, {"a": "2", "b": "2"})
    with pytest.raises(LostFileError):
        folder.write((NamedFile(name="c", file=SOME_FILE), *half), store)
    assert contents_of(folder) == {"a": "2", "b": "2"}
    folder.write(kit_of(store, {"a": "1"}), store)
    assert (contents_of(folder), set_aside_of(folder)) == ({"a": "1"}, {})


def test_heavy_files_share_the_stores_bytes_and_the_rest_are_copies(folder, store, home):
    heavy = ("prints/a/2x3.jpg", "files/a.zip", "video.mp4")
    light = ("masters/a.jpg", "photos/01.jpg", "listing.txt")
    kit = kit_of(store, {name: name for name in heavy + light} | {"share/a.jpg": heavy[0]})
    folder.write(kit, store)
    stored = {entry.name: stored_path(home, entry.file.sha256) for entry in kit}
    shared = {name for name, path in stored.items() if path.samefile(folder.path / name)}
    assert shared == {*heavy, "share/a.jpg"}
    assert folder.weight(store) == sum(map(len, light))
    folder.remove(store)
    assert not store.lacking([entry.file for entry in kit], thorough=True)


@pytest.mark.parametrize("damage", DAMAGE[1:])
def test_a_change_to_a_shared_file_is_kept_aside_and_never_served(folder, store, damage):
    (entry,) = kit = kit_of(store, {"prints/a.jpg": "print"})
    folder.write(kit, store)
    damage(folder.path / entry.name)
    changed = contents_of(folder)
    with pytest.raises(LostFileError):
        folder.write(kit, store, thorough=True)
    store.put(b"print")
    folder.write(kit, store)
    assert (contents_of(folder), set_aside_of(folder)) == ({entry.name: "print"}, changed)


def test_rot_that_the_store_finds_is_mended_in_the_kit_by_a_quick_check(folder, store):
    (entry,) = kit = kit_of(store, {"prints/a.jpg": "print"})
    folder.write(kit, store)
    rot(folder.path / entry.name)
    with pytest.raises(LostFileError):
        store.get(entry.file)
    store.put(b"print")
    folder.write(kit, store)
    assert contents_of(folder) == {entry.name: "print"}


def test_a_disk_without_hard_links_gets_copies(folder, store, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    contents = {"prints/a.jpg": "print", "share/a.jpg": "print"}
    folder.write(kit_of(store, contents), store)
    assert contents_of(folder) == contents
