import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apps.operations.keys import offer_named, remove_keys, save_keys
from shopforge.environment import Environment
from shopforge.errors import UnusableInputError

GEMINI = offer_named("gemini")


@pytest.fixture(autouse=True)
def _created(home):
    home.create()


def gemini_key(home):
    key = Environment.load(home).gemini_api_key
    return key and key.get_secret_value()


@pytest.mark.parametrize(
    "pasted", ["k-1", " k-1\r\n", '"k-1"', "“k-1”", "\u200bk-1", "export GEMINI_API_KEY='k-1'"]
)
def test_a_key_is_saved_however_it_was_copied_for_the_owner_alone(home, pasted):
    save_keys(home, GEMINI, {"GEMINI_API_KEY": pasted})
    assert gemini_key(home) == "k-1"
    assert home.keys_file.stat().st_mode & 0o777 == 0o600


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("aZ1$\\{}#='\"` \n", min_size=1, max_size=12))
def test_what_is_pasted_can_set_no_other_name_and_is_never_changed_in_the_file(home, middle):
    try:
        save_keys(home, GEMINI, {"GEMINI_API_KEY": f"k{middle}k"})
    except UnusableInputError as error:
        assert f"k{middle}k" not in str(error)
    else:
        assert gemini_key(home) == f"k{middle}k".replace("\n", "")
        assert len(home.keys_file.read_text().splitlines()) == 1


@pytest.mark.parametrize("start", ["GEMINI_API_KEY", "\ufeffGEMINI_API_KEY", "gemini_api_key"])
def test_a_file_written_by_hand_keeps_its_other_lines(home, start):
    home.keys_file.write_text(f"{start}=old\r\n# mine\r\nAWS_REGION=auto", encoding="utf-8")
    save_keys(home, GEMINI, {"GEMINI_API_KEY": "new", "DATABASE_URL": "x"})
    assert gemini_key(home) == "new"
    remove_keys(home, GEMINI)
    assert home.keys_file.read_text(encoding="utf-8-sig").split() == [
        "#",
        "mine",
        "AWS_REGION=auto",
    ]


def test_a_value_that_would_stop_the_shop_is_refused(home):
    with pytest.raises(UnusableInputError, match="must be a number"):
        save_keys(home, offer_named("printful"), {"PRINTFUL_STORE_ID": "mine"})


def test_a_key_that_the_environment_overrides_is_not_pretended_saved(home, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "fixed")
    with pytest.raises(UnusableInputError, match="Change it there"):
        save_keys(home, GEMINI, {"GEMINI_API_KEY": "new"})
