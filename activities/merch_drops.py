from temporalio import activity

from activities.adapter import adapted
from services.merch_designs import DesignService
from services.merch_drops import DropService
from services.merch_products import ProductService
from shopforge.messages.merch_designs import DueWork, Setback


class DropActivities:
    def __init__(
        self, drops: DropService, designs: DesignService, products: ProductService
    ) -> None:
        self._drops = drops
        self._designs = designs
        self._products = products

    @activity.defn
    @adapted()
    async def find_due_drops(self, _: None) -> DueWork:
        return await self._drops.due_work()

    @activity.defn
    @adapted()
    async def mine_concepts(self, drop: int) -> tuple[int, ...]:
        return await self._drops.mine(drop)

    @activity.defn
    @adapted()
    async def take_evergreen_concepts(self, setback: Setback) -> tuple[int, ...]:
        return await self._drops.do_without_claude(setback)

    @activity.defn
    @adapted()
    async def screen_design(self, number: int) -> bool:
        return await self._designs.screen(number)

    @activity.defn
    @adapted()
    async def draw_design(self, number: int) -> None:
        await self._designs.draw(number)

    @activity.defn
    @adapted()
    async def hold_design(self, setback: Setback) -> None:
        await self._designs.hold(setback)

    @activity.defn
    @adapted()
    async def put_design_on_sale(self, number: int) -> None:
        await self._products.put_on_sale(number)

    @activity.defn
    @adapted()
    async def refresh_shirt_stock(self, _: None) -> None:
        await self._products.refresh_stock()

    @activity.defn
    @adapted()
    async def withdraw_print_files(self, _: None) -> None:
        await self._products.withdraw_print_files()
