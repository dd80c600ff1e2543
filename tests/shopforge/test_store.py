import pytest

from shopforge.environment import Environment
from shopforge.errors import UnusableInputError
from shopforge.store import FileStore, LostFileError


def stored_path(home):
    (path,) = (path for path in home.files.rglob("*") if path.is_file())
    return path


def test_the_same_bytes_are_stored_once(store, home):
    file = store.put(b"print")
    assert store.put_original(b"print") == file
    assert (store.get(file), store.get_start(file, 2)) == (b"print", b"pr")
    assert stored_path(home).name == file.sha256


def test_a_file_cut_short_by_a_power_cut_is_written_again(store, home):
    file = store.put(b"print")
    stored_path(home).write_bytes(b"")
    assert not store.has(file)
    assert store.get(store.put(b"print")) == b"print"


def test_a_damaged_file_is_never_served(store, home):
    file = store.put(b"print")
    stored_path(home).write_bytes(b"prank")
    with pytest.raises(LostFileError, match="damaged"):
        store.get(file)
    with pytest.raises(LostFileError, match="missing"):
        store.get(file)


@pytest.mark.parametrize("spell", [str, lambda path: path.as_uri()])
def test_two_homes_can_share_a_folder(home, tmp_path, spell):
    folder = tmp_path / "shared files"
    first = FileStore.open(home, Environment(shopforge_files_url=str(folder)))
    second = FileStore.open(home, Environment(shopforge_files_url=spell(folder)))
    assert second.get(first.put(b"print")) == b"print"
    assert not second.is_inside(home)


@pytest.mark.parametrize(
    ("address", "cause"), [("files", "a full path"), ("s3://bucket", "AWS_ACCESS_KEY_ID")]
)
def test_an_unusable_address_names_its_cause(home, address, cause):
    with pytest.raises(UnusableInputError, match=cause):
        FileStore.open(home, Environment(shopforge_files_url=address))
