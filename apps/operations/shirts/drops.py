"""What the owner can do with drops and designs."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from activities.common.queues import Queue
from apps.operations.context import AppContext, explaining_temporal
from apps.operations.shirts.orders import see_through
from db.database import Transaction
from services.files.repairs import read_file
from services.shirts import decisions
from services.shirts.drops import add_own_concept, add_own_drop, set_parked
from services.shirts.print_files import withdraw_unneeded
from shopforge.errors import ShopForgeError, UnusableInputError
from shopforge.home import Home
from shopforge.messages.base import Message
from shopforge.messages.settings import Settings
from shopforge.messages.shirts.catalogue import Product
from shopforge.messages.shirts.designs import Concept, Design, DesignState, Drop, DueWork
from shopforge.messages.shirts.orders import Order
from shopforge.messages.shirts.settings import ShirtPrice
from shopforge.messages.text import Line, Title
from shopforge.remedies import Remedy
from shopforge.settings import load_settings
from shopforge.shirts.order_moves import has_work
from shopforge.shirts.situation import Situation, missing_keys
from workflows.names import runs_for


class DropRequest(Message):
    count: Annotated[int, Field(ge=1, le=12)] | None = None
    themes: Annotated[tuple[Title, ...], Field(max_length=12)] = ()


class Reason(Message):
    reason: Annotated[Line, Field(min_length=1)]


class NewPrice(Message):
    price: ShirtPrice

    @field_validator("price", mode="before")
    @classmethod
    def _allow_a_decimal_comma(cls, typed: object) -> object:
        """Reads 4,90 as 4.90, because in many countries a phone's number pad has no point."""
        return re.sub(r",(?=\d\d?\s*$)", ".", typed) if isinstance(typed, str) else typed


@dataclass(frozen=True)
class DesignDetails:
    design: Design
    # Once it has been on sale.
    product: Product | None
    # Its orders, once it has been rejected as someone else's.
    recalled: tuple[Order, ...] = ()


def store_settings(home: Home) -> Settings:
    settings = load_settings(home)
    if not settings.merch.enabled:
        raise UnusableInputError(
            "The shirt store is off. " + Remedy.TURN_STORE_ON_AT_PATH(home.settings_file) + "."
        )
    return settings


def is_store_on(context: AppContext) -> bool:
    try:
        return load_settings(context.home).merch.enabled
    except UnusableInputError:
        return False


async def start_drop(context: AppContext, request: DropRequest, *, wait: bool) -> Drop:
    """The owner's own drop runs even while drops are parked."""
    usual = store_settings(context.home).merch.designs_per_drop
    count = request.count or usual
    drop = await add_own_drop(context.database, count, request.themes)
    return await _run_drop(context, drop, wait)


async def add_concept(context: AppContext, concept: Concept, *, wait: bool) -> Drop:
    store_settings(context.home)
    if concept.picture and not context.environment.gemini_api_key:
        raise UnusableInputError(f"A picture needs GEMINI_API_KEY, in {context.home.keys_file}.")
    drop = await add_own_concept(context.database, concept)
    return await _run_drop(context, drop, wait)


async def park(context: AppContext, *, parked: bool) -> None:
    await set_parked(context.database, parked)


async def approve(
    context: AppContext,
    number: int,
    revision: str | None,
    new: NewPrice | None = None,
    *,
    wait: bool,
) -> DesignDetails:
    settings, price = store_settings(context.home), new.price if new else None
    return await _decide(
        context, lambda t: decisions.approve(t, settings, number, revision, price), wait
    )


async def reject(context: AppContext, number: int, why: Reason, *, for_ip: bool) -> DesignDetails:
    """Rejects a design. With `for_ip`, stops each order that can be stopped, but refunds nobody."""
    shown = await _decide(context, lambda t: decisions.reject(t, number, why.reason, for_ip=for_ip))
    if to_cancel := list(filter(has_work, shown.recalled)):
        await see_through(context, to_cancel)
    if shown.design.signed:
        try:
            await withdraw_unneeded(context.database, context.environment)
        except ShopForgeError as error:
            raise ShopForgeError(
                f"Design {number} is rejected, but its print file may still be public. {error} "
                "ShopForge tries to remove it each hour."
            ) from error
    return await design(context, number)


async def retry(context: AppContext, number: int, *, wait: bool) -> DesignDetails:
    return await _decide(context, lambda t: decisions.retry(t, number), wait)


async def redo(context: AppContext, number: int, *, wait: bool) -> DesignDetails:
    return await _decide(context, lambda t: decisions.redo(t, number), wait)


async def set_price(
    context: AppContext, number: int, new: NewPrice, *, wait: bool
) -> DesignDetails:
    settings = load_settings(context.home)
    return await _decide(
        context, lambda t: decisions.set_price(t, settings, number, new.price), wait
    )


async def retire(context: AppContext, number: int) -> DesignDetails:
    return await _decide(context, lambda t: decisions.retire(t, number, "The owner retired it."))


async def restore(context: AppContext, number: int) -> DesignDetails:
    settings = load_settings(context.home)
    return await _decide(context, lambda t: decisions.restore(t, settings, number))


async def board(context: AppContext) -> Situation:
    """Reads the drops and designs, but no sales or orders, as a page calls it each second."""
    async with context.database.snapshot() as reading:
        return Situation(
            now=await reading.shirt_drops.now(),
            settings=load_settings(context.home),
            designs=await reading.shirt_designs.all(),
            drops=await reading.shirt_drops.all(),
            is_parked=await reading.shirt_store.is_parked(),
            missing_keys=missing_keys(context.environment),
        )


async def designs(context: AppContext, drop: int | None = None) -> list[DesignDetails]:
    async with context.database.snapshot() as reading:
        stored = reading.shirt_designs
        found = await (stored.all() if drop is None else stored.of_drop(drop))
        products = {product.design: product for product in await stored.products()}
    return [DesignDetails(each, products.get(each.number)) for each in found]


async def design(context: AppContext, number: int) -> DesignDetails:
    async with context.database.snapshot() as reading:
        found = await reading.shirt_designs.get(number)
        product = await reading.shirt_designs.product_of(number) if found.listed_at else None
        if product and product.is_recalled:
            return DesignDetails(
                found, product, tuple(await reading.shirt_orders.of_product(product.slug))
            )
    return DesignDetails(found, product)


async def export_files(context: AppContext, shown: Design) -> dict[str, Path]:
    """Writes a design's pictures where the owner can look at them, in a folder for its revision."""
    if shown.offer is None:
        return {}
    folder = context.home.shirts / str(shown.revision)
    folder.mkdir(parents=True, exist_ok=True)
    names = {"mockup": "mockup.jpg", "close_up": "close-up.jpg", "print_file": "print.png"}
    for kind, name in names.items():
        data = await read_file(context.database, context.store, getattr(shown.offer, kind))
        (folder / name).write_bytes(data)
    return {kind: folder / name for kind, name in names.items()}


async def start_work(context: AppContext, work: DueWork, *, wait: bool) -> None:
    """What is not started here, because this process dies first, the Schedule starts."""
    from temporalio.client import WorkflowFailureError
    from temporalio.common import WorkflowIDConflictPolicy

    from workflows.common.calls import cause_of

    client, join = await context.temporal(), WorkflowIDConflictPolicy.USE_EXISTING
    with explaining_temporal():
        runs = [
            await client.start_workflow(
                name, number, id=run_id, task_queue=Queue.MAIN, id_conflict_policy=join
            )
            for name, run_id, number in runs_for(work)
        ]
        try:
            await asyncio.gather(*(run.result() for run in runs if wait))
        except WorkflowFailureError as error:
            cause = cause_of(error.cause).removesuffix(".")
            raise ShopForgeError(
                f"The run failed: {cause}. See " + Remedy.SHOW_STORE() + "."
            ) from error


async def _run_drop(context: AppContext, drop: Drop, wait: bool) -> Drop:
    await start_work(context, DueWork(drops=(drop.number,)), wait=wait)
    async with context.database.snapshot() as reading:
        return await reading.shirt_drops.get(drop.number)


async def _decide(
    context: AppContext, decide: Callable[[Transaction], Awaitable[Design]], wait: bool = False
) -> DesignDetails:
    decided = await decisions.commit(context.database, context.environment, decide)
    if decided.is_at_work:
        numbers = (decided.number,)
        is_approved = decided.state is DesignState.APPROVED
        work = DueWork(to_list=numbers) if is_approved else DueWork(to_draw=numbers)
        await start_work(context, work, wait=wait)
    return await design(context, decided.number)
