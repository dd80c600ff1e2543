import pytest

from services.kit_folder import KitFolder
from shopforge.messages.base import NamedFile
from shopforge.store import LostFileError
from tests.packs import SOME_FILE


@pytest.fixture
def folder(home):
    return KitFolder(home, "pack")


def kit_of(store, contents):
    return tuple(NamedFile(name=n, file=store.put(text.encode())) for n, text in contents.items())


def contents_of(folder):
    files = (path for path in folder.path.rglob("*") if path.is_file())
    return {path.relative_to(folder.path).as_posix(): path.read_text() for path in files}


def test_a_new_revision_touches_only_its_own_changed_files(folder, store):
    folder.write(kit_of(store, {"same": "1", "changed": "1", "prints/a/2x3": "1"}), store)
    (folder.path / "my notes").write_text("mine")
    untouched = (folder.path / "same").stat().st_ino
    second = kit_of(store, {"same": "1", "changed": "2"})
    folder.write(second, store)
    assert contents_of(folder) == {"same": "1", "changed": "2", "my notes": "mine"}
    assert (folder.path / "same").stat().st_ino == untouched
    assert not (folder.path / "prints" / "a").exists()


def test_a_deleted_file_returns_and_a_retouched_one_stays(folder, store):
    kit = kit_of(store, {"hero": "1", "room": "2"})
    folder.write(kit, store)
    (folder.path / "hero").write_text("retouched")
    (folder.path / "room").unlink()
    folder.write(kit, store)
    assert contents_of(folder) == {"hero": "retouched", "room": "2"}
    assert store.get(kit[0].file) == b"1"


def test_an_interrupted_revision_leaves_nothing_behind(folder, store):
    folder.write(kit_of(store, {"a": "1"}), store)
    half = kit_of(store, {"a": "2", "b": "2"})
    with pytest.raises(LostFileError):
        folder.write((*half, NamedFile(name="c", file=SOME_FILE)), store)
    folder.write(kit_of(store, {"a": "1"}), store)
    assert contents_of(folder) == {"a": "1"}
