from decimal import Decimal

import pytest

from shopforge.errors import UnusableInputError
from shopforge.settings import change_settings, load_settings

NAME = 'Été "&" \\ [co]'


@pytest.mark.parametrize(
    "before",
    [
        None,
        "\ufeff# mine\r\n[shop]\r\nprice = 5 # mine\r\n",
        "# mine\n[shop.price]\n1 = 3\n4 = 9\n\n[gates]\nhero_separation = 0\n",
        '# mine\nshop.name = "Old"\nbudget = { per_day_usd = 3 }\n',
    ],
)
def test_changes_are_saved_into_the_file_as_the_owner_keeps_it(home, before):
    home.create()
    if before:
        home.settings_file.write_text(before, encoding="utf-8")
    shop = {"name": NAME, "price": {"1": "4", "3": "7.50"}}
    change_settings(home, {"shop": shop, "budget": {"per_day_usd": "1e1"}})

    settings = load_settings(home)
    assert (settings.shop.name, settings.budget.per_day_usd) == (NAME, 10)
    assert settings.shop.price == {1: 4, 3: Decimal("7.50")}
    assert ("# mine" if before else "# Your shop's") in home.settings_file.read_text("utf-8")


def test_a_wrong_value_changes_nothing(home):
    home.create()
    with pytest.raises(UnusableInputError, match=r"shop\.price"):
        change_settings(home, {"shop": {"name": "New", "price": {"1": "0.01"}}})
    assert load_settings(home).shop.name == ""
