from temporalio import activity

from activities.adapter import adapted
from services.pin_drafts import PinDraftService
from services.pin_posts import PinPostService
from services.pins import PinService
from shopforge.messages.base import Receipt
from shopforge.messages.pin_runs import PinsOrder, PinsReviewOrder, PinsStanding, PlannedPins
from shopforge.messages.runs import Failure, ItemOrder, Order, PackOrder, Signal


class PinActivities:
    def __init__(self, pins: PinService, drafts: PinDraftService, posts: PinPostService) -> None:
        self._pins = pins
        self._drafts = drafts
        self._posts = posts

    @activity.defn
    @adapted()
    async def begin_pins(self, order: PinsOrder) -> PinsStanding:
        return await self._pins.begin_pins(order)

    @activity.defn
    @adapted()
    async def plan_pins(self, order: PackOrder) -> PlannedPins:
        return await self._drafts.plan_pins(order)

    @activity.defn
    @adapted()
    async def write_pins(self, order: Order) -> Receipt:
        return await self._drafts.write_pins(order)

    @activity.defn
    @adapted()
    async def draw_pin(self, order: ItemOrder) -> Receipt:
        return await self._drafts.draw_pin(order)

    @activity.defn
    @adapted()
    async def open_pins_review(self, order: PinsReviewOrder) -> None:
        await self._drafts.open_pins_review(order)

    @activity.defn
    @adapted()
    async def rule_on_pins(self, signal: Signal) -> PinsStanding:
        return await self._pins.rule_on_pins(signal)

    @activity.defn
    @adapted()
    async def post_next_pin(self, order: PackOrder) -> PinsStanding:
        return await self._posts.post_next_pin(order)

    @activity.defn
    @adapted()
    async def hold_pins(self, failure: Failure) -> PinsStanding:
        return await self._pins.hold_pins(failure)
