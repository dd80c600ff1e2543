import pytest

from apps.stack.control import ensure_running, running
from shopforge.errors import UnusableInputError


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "postgresql+asyncpg"])
def test_the_owners_servers_are_returned_and_nothing_starts(home, monkeypatch, scheme):
    home.create()
    home.keys_file.write_text(f"DATABASE_URL={scheme}://me:secret@db.invalid/shop?sslmode=require")
    monkeypatch.setenv("TEMPORAL_ADDRESS", "temporal.invalid:7233")
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "shop")
    endpoints = ensure_running(home, pytest.fail)
    assert endpoints.database_url == "postgresql://me:secret@db.invalid/shop?sslmode=require"
    assert endpoints.temporal_address == "temporal.invalid:7233"
    assert endpoints.temporal_namespace == "shop"
    assert (endpoints.temporal_ui, endpoints.pids) == (None, {})
    assert running(home) == endpoints
    assert not home.stack.exists()


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        (b"TEMPORAL_ADDRESS=a.invalid:1", "TEMPORAL_ADDRESS is set but DATABASE_URL is not"),
        (b"DATABASE_URL=postgres://u:secret@a.invalid", "DATABASE_URL is set but TEMPORAL_ADDRESS"),
        (b"TEMPORAL_ADDRESS=a.invalid:1\nDATABASE_URL=mysql://u:secret@a", "not a Postgres"),
        ("KEY=secret".encode("utf-16"), "not UTF-8"),
    ],
)
def test_unusable_keys_are_refused_without_being_quoted(home, keys, complaint):
    home.create()
    home.keys_file.write_bytes(keys)
    with pytest.raises(UnusableInputError, match=complaint) as refusal:
        ensure_running(home, pytest.fail)
    assert "secret" not in str(refusal.value)
