"""Gathers what the expert answers from: notes found by search, and the store's own figures."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import ROUND_FLOOR, Decimal
from functools import cache
from importlib.resources import files
from typing import Self

from shopforge.listing.folding import Folded
from shopforge.listing.wording import counted, quoted
from shopforge.messages.base import Message
from shopforge.messages.money import CENT, money
from shopforge.messages.settings import Settings
from shopforge.remedies import ProseField
from shopforge.shirts.profit import MONTH, Margin, margin_at, price_for, thinnest_margin
from shopforge.shirts.questions import NamedPrice, design_named_in, prices_named_in
from shopforge.shirts.situation import Situation, describe

NOTES_FOUND = 3
# A heading or keyword counts as this many words of the text.
HEADING_WEIGHT = 3
# A note that scores under this share of the best one only shares a stray word with the question.
LEAST_SHARE = 0.45
DESIGNS_SHOWN = 5
# Used only when nothing is on sale. The answer then says that it is assumed.
ASSUMED_COST = Decimal(14)
CONVERSIONS = (Decimal("0.01"), Decimal("0.02"))
_STOP_WORDS = re.compile(
    "about|an|and|any|are|as|at|be|by|can|could|did|do|does|for|from|get|have|how|if|in|is|it|many|"
    "me|more|much|my|no|not|of|on|one|or|our|run|shirts?|should|so|store|than|that|the|their|them|"
    "they|this|to|up|was|we|what|when|where|which|who|why|will|with|would|you|your"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es?)$|(?<=\w[^s])s$")


class TopicNote(Message):
    name: str
    text: str


class ExpertAdvice(Message):
    answer: str | None = None
    # Why there is no answer.
    not_run: ProseField | None = None
    notes: tuple[TopicNote, ...]
    numbers: tuple[str, ...]
    # The lines of `numbers` that are about a price named in the question. They are shown first.
    at_named_prices: tuple[str, ...] = ()

    @property
    def other_numbers(self) -> list[str]:
        return [line for line in self.numbers if line not in self.at_named_prices]

    def unanswered(self, cause: str) -> Self:
        return self.but(not_run=cause)


def research(question: str, situation: Situation) -> ExpertAdvice:
    """Finds the notes and works out the numbers for a question. It calls no model."""
    s, merch = situation, situation.settings.merch
    margin, basis = _margin_in_question(s, question)
    prices = prices_named_in(question, merch.currency)
    at_named_prices = tuple(_at_price(s, price, margin, basis) for price in prices)
    status = (*describe(s), *_best_sellers(s)) if merch.enabled else ()
    return ExpertAdvice(
        notes=search_notes(question),
        numbers=(*at_named_prices, *status, *_economics(s, margin, basis)),
        at_named_prices=at_named_prices,
    )


def advice_without_a_store(question: str, settings: Settings) -> ExpertAdvice:
    found = research(question, Situation(datetime.now(UTC), settings))
    return found.unanswered("The store is off.")


def search_notes(question: str) -> tuple[TopicNote, ...]:
    """Returns the notes that best match the question, ranked by BM25."""
    index = _index()
    usual = sum(counts.total() for counts in index.values()) / len(index)
    scores = dict.fromkeys(index, 0.0)
    for term in set(_terms(question)):
        holding = {note: counts for note, counts in index.items() if term in counts}
        rarity = math.log(1 + (len(index) - len(holding) + 0.5) / (len(holding) + 0.5))
        for note, counts in holding.items():
            damping = 1.5 * (0.25 + 0.75 * counts.total() / usual)
            scores[note] += rarity * counts[term] / (counts[term] + damping)
    best = sorted(scores, key=lambda note: -scores[note])[:NOTES_FOUND]
    return tuple(note for note in best if scores[note] > LEAST_SHARE * scores[best[0]])


def _best_sellers(s: Situation) -> Iterator[str]:
    if not s.sales:
        yield "Best sellers: none, as nothing has sold yet."
        return
    sold = s.sold_within(MONTH)
    for product in sorted(s.products, key=lambda each: -sold[each.slug])[:DESIGNS_SHOWN]:
        price, niche = money(product.price, product.currency), s.design_of(product).concept.niche
        yield f"{quoted(product.title)}, for {niche}, at {price}: {sold[product.slug]} sold."


def _economics(s: Situation, margin: Margin, basis: str) -> Iterator[str]:
    merch, shipping = s.settings.merch, s.settings.storefront.shipping
    yield (
        f"One shirt ({basis}): the buyer pays {s.money(margin.price)} and {s.money(shipping)} for "
        f"shipping. Printful takes {s.money(margin.cost)} for the shirt, "
        f"{s.money(merch.shipping_cost)} for postage and about {s.money(margin.printful_tax)} in "
        f"tax, and Stripe {s.money(margin.card_fee)}. That leaves {s.money(margin.profit)}, "
        f"or {margin.share:.1%} of the price."
    )
    even, floor = (price_for(x, margin.cost, s.settings) for x in (Decimal(0), merch.margin_floor))
    yield f"Break-even price: {s.money(even)}. Your floor needs {s.money(floor)}."
    yield from _ads_and_goal(s, margin)


def _at_price(s: Situation, price: NamedPrice, today: Margin, basis: str) -> str:
    merch, named = s.settings.merch, money(*price)
    if price.currency != merch.currency:
        return f"At {named}: no figures, as the store sells in {merch.currency}."
    margin = margin_at(price.amount, today.cost, s.settings)
    even = price_for(Decimal(0), margin.cost, s.settings)
    if margin.profit < 0:
        outcome = f"loses {s.money(-margin.profit)}"
    else:
        verdict = "misses" if margin.share < merch.margin_floor else "meets"
        outcome = (
            f"leaves {s.money(margin.profit)}, or {margin.share:.1%} of the price, which {verdict} "
            f"your floor of {merch.margin_floor:.0%}"
        )
    sentences = [
        f"At {named} ({basis}), one shirt {outcome}.",
        f"The break-even price is {s.money(even)}.",
    ]
    if margin.price != today.price and min(margin.profit, today.profit) > 0:
        sentences.append(
            f"It takes {counted(math.ceil(100 * today.profit / margin.profit), 'sale')} to earn "
            f"what 100 earn at {s.money(today.price)}."
        )
    return " ".join([*sentences, *_ads_and_goal(s, margin)])


def _ads_and_goal(s: Situation, margin: Margin) -> Iterator[str]:
    if margin.profit <= 0:
        yield "Break-even on ads: none, as a sale earns nothing to pay for them with."
        return
    paid = margin.price + s.settings.storefront.shipping
    yield (
        f"Break-even on ads: an order may cost {s.money(margin.profit)}, which is a return on ad "
        f"spend of {paid / margin.profit:.2f}."
    )
    for rate in CONVERSIONS:
        click = s.money((margin.profit * rate).quantize(CENT, ROUND_FLOOR))
        yield f"If {rate:.0%} of visitors buy (an assumption), a click may cost {click}."
    if goal := s.settings.operator.monthly_revenue_goal:
        yield f"Your goal takes {counted(math.ceil(goal / paid), 'order')} in {MONTH} days."


def _margin_in_question(s: Situation, question: str) -> tuple[Margin, str]:
    """The margin of the design in the question, or else the best seller, and words saying which."""
    number, sold = design_named_in(question), s.sold_within(MONTH)
    named = [product for product in s.products if product.design == number]
    if best := max(named or s.on_sale, key=lambda product: sold[product.slug], default=None):
        return thinnest_margin(best, s.settings), f"design {best.design}, in its dearest size"
    basis = "with an assumed cost, as nothing is on sale"
    return margin_at(s.settings.merch.price, ASSUMED_COST, s.settings), basis


@cache
def _index() -> dict[TopicNote, Counter[str]]:
    """Indexes the notes. Each section of a topic file is one, with keywords on its first line."""
    index = {}
    for file in sorted((files("shopforge.shirts") / "topics").iterdir(), key=lambda f: f.name):
        title, *sections = re.split(r"(?m)^## ", file.read_text(encoding="utf-8"))
        for section in sections:
            heading, keywords, text = re.split(r"\n+", section.strip(), maxsplit=2)
            note = TopicNote(name=f"{title.strip('# ').strip()}: {heading}", text=text)
            stressed = _terms(f"{note.name} {keywords.removeprefix('Keywords:')}")
            index[note] = Counter(stressed * HEADING_WEIGHT + _terms(text))
    return index


def _terms(text: str) -> list[str]:
    words = re.findall(r"[a-z]{2,}", Folded(text).text)
    return [_ENDING.sub("", word) for word in words if not _STOP_WORDS.fullmatch(word)]
