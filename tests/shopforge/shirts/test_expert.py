import pytest

from shopforge.shirts.expert import advice_without_a_store, research, search_notes
from shopforge.shirts.situation import Situation
from tests.support.shirts import NOW, listed, product, sales, settings_with


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Should I run ads?", "Traffic: Paid ads"),
        ("Is ADVERTISING worth it", "Traffic: Paid ads"),
        ("How much should I charge?", "Unit economics: Setting a price"),
        ("what's my profit per shirt", "Unit economics: What one shirt earns"),
        ("Which niche should I pick?", "Niches: Choosing who to sell to"),
        ("Lots of visitors but nobody buys", "Conversion: Visitors who do not buy"),
        ("How do I get repeat customers?", "Retention: A second order"),
        ("Can I print song lyrics?", "Intellectual property: Copyright, parody and faces"),
        ("Do I owe VAT?", "Operations: Tax and records"),
    ],
)
def test_a_question_finds_its_note(question, note):
    assert search_notes(question)[0].name == note


@pytest.mark.parametrize("question", ["What is the capital of Peru?", "???", "広告"])
def test_a_question_about_something_else_finds_none(question):
    assert search_notes(question) == ()


def test_break_even_is_worked_out_from_the_live_price_and_cost():
    settings = settings_with({"monthly_revenue_goal": 1000})
    store = Situation(NOW, settings, [listed(1)], [product(1)], sales(1, 2))
    numbers = " ".join(research("Should I run ads?", store).numbers)
    # 28 + 4.95, less 13.69, 4.75, tax of 1.48 and a fee of 1.26.
    assert "an order may cost $11.77, which is a return on ad spend of 2.80" in numbers
    assert "a click may cost $0.23" in numbers
    assert "Break-even price: $15.88" in numbers
    assert "Real profit: $30.50 on the 2 orders" in numbers
    assert "takes 31 orders" in numbers


def test_what_is_not_known_is_said_to_be_so():
    numbers = " ".join(research("Ads?", Situation(NOW, settings_with(price=10))).numbers)
    assert "assumed cost" in numbers
    assert "nothing has sold yet" in numbers
    assert "Break-even on ads: none" in numbers


STORE = Situation(NOW, settings_with(), [listed(1), listed(2)], [product(1), product(2, cost=20)])


def test_figures_are_worked_out_for_each_price_that_is_named():
    found = research("What is break-even at $24, or at 12,50?", STORE)
    cheaper, too_cheap = found.at_named_prices
    # 24 + 4.95, less 13.69, 4.75, tax of 1.48 and a fee of 1.14.
    assert cheaper.startswith("At $24.00 (design 1, in its dearest size), one shirt leaves $7.89,")
    assert "meets your floor of 25%. The break-even price is $15.88." in cheaper
    assert "150 sales to earn what 100 earn at $28.00" in cheaper
    assert "an order may cost $7.89, which is a return on ad spend of 3.67" in cheaper
    assert "one shirt loses $3.28" in too_cheap
    assert found.numbers[:2] == found.at_named_prices


def test_a_named_design_is_priced_at_its_own_cost():
    (figures,) = research("Design 2 at 24 dollars?", STORE).at_named_prices
    assert "(design 2, in its dearest size), one shirt leaves $1.08" in figures
    assert "misses your floor" in figures


def test_a_price_in_another_currency_is_not_passed_off_as_the_stores():
    (figures,) = research("And at €24?", STORE).at_named_prices
    assert figures == "At €24.00: no figures, as the store sells in USD."


def test_a_price_is_worked_out_before_there_is_a_store():
    (figures,) = advice_without_a_store("At $24?", settings_with(enabled=False)).at_named_prices
    assert figures.startswith("At $24.00 (with an assumed cost")
