import pytest

from shopforge.merch.expert import numbers_of, search_notes
from shopforge.merch.situation import Situation
from tests.shirts import NOW, listed, product, sales, settings_with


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
    numbers = " ".join(numbers_of(store))
    # 28 + 4.95, less 13.69, 4.75 and a fee of 1.26.
    assert "an order may cost $13.25, which is a return on ad spend of 2.49" in numbers
    assert "a click may cost $0.26" in numbers
    assert "Break-even price: $14.35" in numbers
    assert "Real profit: $30.50 on the 2 orders" in numbers
    assert "takes 31 orders" in numbers


def test_what_is_not_known_is_said_to_be_so():
    numbers = " ".join(numbers_of(Situation(NOW, settings_with(price=10))))
    assert "assumed cost" in numbers
    assert "dormant: awaiting first sales" in numbers
    assert "Break-even on ads: none" in numbers
