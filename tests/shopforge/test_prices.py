from decimal import Decimal

import pytest

from shopforge.errors import UnusableInputError
from shopforge.messages.settings import ShopSettings
from tests.shopforge.test_settings import load


def prices(shop, *counts):
    return [float(shop.price_for(count)) for count in counts]


def test_the_price_follows_the_count_unless_one_number_is_given(home):
    assert prices(ShopSettings(), 1, 2, 6, 7, 19, 50) == [4.5, 6.5, 6.5, 9.5, 9.5, 14.5]
    assert prices(load(home, "[shop]\nprice = 7.25").shop, 1, 50) == [7.25, 7.25]
    shop = load(home, "[shop.price]\n10 = 12\n1 = 3.99").shop
    assert prices(shop, 1, 9, 10) == [3.99, 3.99, 12]
    assert ShopSettings.model_validate_json(shop.model_dump_json()).price_for(1) == Decimal("3.99")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("{ 3 = 8 }", "a price for 1 artwork"),
        ("{ 1 = 4, many = 8 }", "valid integer"),
        ("{ 1 = 0.05 }", "greater than or equal to 0.20"),
    ],
)
def test_a_wrong_table_is_named(home, table, cause):
    with pytest.raises(UnusableInputError, match=cause):
        load(home, f"[shop]\nprice = {table}")
