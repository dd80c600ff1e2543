"""Applies the decisions that the owner or the operator can make about a shirt design."""

from collections.abc import Awaitable, Callable
from decimal import Decimal

from db.database import Database, Transaction
from services.shirts.checkout import try_to_expire_checkouts
from shopforge.environment import Environment
from shopforge.errors import UnusableInputError
from shopforge.messages.learning.autonomy import Entry, Mark
from shopforge.messages.money import money
from shopforge.messages.settings import Settings
from shopforge.messages.shirts.catalogue import Product
from shopforge.messages.shirts.designs import Design, DesignState, drop_account
from shopforge.messages.shirts.operator import Capability
from shopforge.remedies import Remedy
from shopforge.shirts import episodes
from shopforge.shirts.ip_gate import blocklist_rejection, text_of
from shopforge.shirts.order_news import after_recall
from shopforge.shirts.profit import margin_at, price_for
from shopforge.shirts.status_words import status_of_design

SIGN_OFF = "ip_signoff"


async def commit(
    database: Database, environment: Environment, decide: Callable[[Transaction], Awaitable[Design]]
) -> Design:
    """Makes one of the decisions below, and closes the checkouts of a shirt taken off sale."""
    async with database.transaction() as transaction:
        design = await decide(transaction)
    if design.state in (DesignState.RETIRED, DesignState.REJECTED):
        await try_to_expire_checkouts(database, environment)
    return design


async def approve(
    transaction: Transaction,
    settings: Settings,
    number: int,
    revision: str | None,
    price: Decimal | None = None,
) -> Design:
    """Records the owner's sign-off, at `price` if they name one.

    `revision` is the design as they saw it, before any new price. None skips that check.
    """
    design = await _locked(transaction, number)
    if revision is not None and revision != design.revision:
        raise UnusableInputError(
            f"Design {number} is not the version that you named, so nothing was approved. "
            "Look at it again with " + Remedy.SHOW_DESIGN(number) + "."
        )
    if design.state in (DesignState.APPROVED, DesignState.ON_SALE):
        product = await transaction.shirt_designs.product_of(number) if design.listed_at else None
        terms = product or design.offer
        if terms and price not in (None, terms.price):
            raise UnusableInputError(
                f"Design {number} is already approved, at {money(terms.price, terms.currency)}. "
                + Remedy.PRICE_DESIGN(number)
                + " sets its price."
            )
        return design
    _require(design, "approved", DesignState.WAITING)
    _require_unlisted_words(design, settings)
    if price is not None and design.offer and price != design.offer.price:
        design = await set_price(transaction, settings, number, price)
    design = design.but(state=DesignState.APPROVED, signed=design.revision or "")
    await transaction.shirt_designs.save(design)
    await transaction.episodes.add(episodes.of_approval(design))
    entry = Entry(capability=SIGN_OFF, key=f"design {number}", mark=Mark.CLEAN)
    await transaction.autonomy.record(entry)
    return design


async def reject(transaction: Transaction, number: int, reason: str, *, for_ip: bool) -> Design:
    """Ends a design for good, and takes it off sale. `for_ip` also recalls its orders."""
    design = await _locked(transaction, number)
    _require(design, "rejected", *set(DesignState) - {DesignState.BLOCKED, DesignState.REJECTED})
    if design.listed_at:
        await _change_product(transaction, number, on_sale=False, is_recalled=for_ip)
        if for_ip:
            await _recall_orders(transaction, number)
    design = design.but(state=DesignState.REJECTED, note=reason, trouble="")
    await transaction.shirt_designs.save(design)
    await transaction.episodes.add(episodes.of_rejection(design, for_ip=for_ip))
    if for_ip and design.screening and design.screening.safe:
        # The IP gate missed it, so every capability that leads to a new design loses its streak.
        for capability in (SIGN_OFF, Capability.RUN_DROP, Capability.SCALE):
            key = f"IP miss on design {number}"
            miss = Entry(capability=capability, key=key, mark=Mark.OVERRIDE, detail=reason)
            await transaction.autonomy.record(miss)
    return design


async def retry(transaction: Transaction, number: int) -> Design:
    design = await _locked(transaction, number)
    if not design.is_at_work:
        _require(design, "tried again")
    await transaction.ledger.excuse_losses(drop_account(design.drop))
    await transaction.shirt_designs.save(design := design.but(trouble=""))
    return design


async def redo(transaction: Transaction, number: int) -> Design:
    """Has the design drawn again with today's settings. It then needs a new sign-off."""
    design = await _locked(transaction, number)
    _require(design, "drawn again", DesignState.WAITING, DesignState.APPROVED)
    design = design.but(
        state=DesignState.SCREENED, offer=None, signed="", trouble="", take=design.take + 1
    )
    await transaction.shirt_designs.save(design)
    return design


async def set_price(
    transaction: Transaction, settings: Settings, number: int, price: Decimal
) -> Design:
    design = await _locked(transaction, number)
    unlisted = (DesignState.WAITING, DesignState.APPROVED)
    _require(design, "priced", *unlisted, DesignState.ON_SALE, DesignState.RETIRED)
    if design.state in unlisted and design.offer:
        design = design.but(offer=design.offer.but(price=price), trouble="")
        # Only the owner prices a design that is not on sale, so their sign-off still stands.
        if design.signed and design.revision:
            design = design.but(signed=design.revision)
        await transaction.shirt_designs.save(design)
        return design
    _require_no_loss(await transaction.shirt_designs.product_of(number), price, settings)
    await _change_product(transaction, number, price=price)
    return design


async def retire(transaction: Transaction, number: int, reason: str) -> Design:
    """Takes a design off sale. Its Printful product stays, for orders that are under way."""
    design = await _locked(transaction, number)
    _require(design, "retired", DesignState.ON_SALE)
    design = design.but(state=DesignState.RETIRED, note=reason)
    await transaction.shirt_designs.save(design)
    await _change_product(transaction, number, on_sale=False)
    await transaction.episodes.add(episodes.of_retirement(design))
    return design


async def restore(transaction: Transaction, settings: Settings, number: int) -> Design:
    design = await _locked(transaction, number)
    _require(design, "put back on sale", DesignState.RETIRED)
    _require_unlisted_words(design, settings)
    product = await transaction.shirt_designs.product_of(number)
    _require_no_loss(product, product.price, settings)
    now = await transaction.shirt_designs.now()
    design = design.but(state=DesignState.ON_SALE, note="", listed_at=now)
    await transaction.shirt_designs.save(design)
    await _change_product(transaction, number, on_sale=True)
    return design


async def _locked(transaction: Transaction, number: int) -> Design:
    await transaction.shirt_designs.lock()
    return await transaction.shirt_designs.get(number)


async def _change_product(transaction: Transaction, number: int, **changes: object) -> None:
    product = await transaction.shirt_designs.product_of(number)
    await transaction.shirt_designs.save_product(product.but(**changes))


async def _recall_orders(transaction: Transaction, number: int) -> None:
    """Marks each order as not to be printed. Its workflow then cancels what Printful has."""
    orders, product = transaction.shirt_orders, await transaction.shirt_designs.product_of(number)
    now = await orders.now()
    for order in await orders.of_product(product.slug):
        await orders.save(after_recall(await orders.lock(order.number), now))


def _require(design: Design, done: str, *states: DesignState) -> None:
    if design.state not in states:
        raise UnusableInputError(
            f"Design {design.number} is {status_of_design(design)}, so it cannot be {done}. "
            + Remedy.SHOW_DESIGN(design.number)
            + " says more."
        )


def _require_no_loss(product: Product, price: Decimal, settings: Settings) -> None:
    cost = max(variant.cost for variant in product.variants)
    if margin_at(price, cost, settings).profit < 0:
        least = money(price_for(Decimal(0), cost, settings), product.currency)
        raise UnusableInputError(
            f"Under {least}, design {product.design} would sell at a loss. "
            + Remedy.PRICE_DESIGN(product.design)
            + " sets its price."
        )


def _require_unlisted_words(design: Design, settings: Settings) -> None:
    """Checks the design against the blocklist, which may have grown since it was screened."""
    if rejection := blocklist_rejection(text_of(design.concept), settings):
        raise UnusableInputError(
            f"Design {design.number} cannot go on sale: {' '.join(rejection.reasons)} Reject it."
        )
