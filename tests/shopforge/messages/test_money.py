from decimal import Decimal

import pytest

from shopforge.messages.money import money


@pytest.mark.parametrize(
    ("amount", "currency", "shown"),
    [
        (Decimal("1234.5"), "USD", "$1,234.50"),
        (Decimal("0.125"), "USD", "$0.13"),
        (Decimal("-2"), "EUR", "−€2.00"),
        (Decimal("-0.001"), "GBP", "£0.00"),
        (Decimal(25), "SEK", "SEK 25.00"),
        (0.004, "USD", "under $0.01"),
        (0, "USD", "$0.00"),
    ],
)
def test_an_amount_is_shown_to_the_cent_with_its_currency(amount, currency, shown):
    assert money(amount, currency) == shown
