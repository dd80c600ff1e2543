from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from db.merch_orders import MerchOrders
from services import merch_decisions as decisions
from services import merch_operator
from shopforge.errors import UnusableInputError
from shopforge.merch.trust import SHIRTS
from shopforge.merch.walls import HARD_WALLS, WallError
from shopforge.messages.autonomy import Entry, Mark
from shopforge.messages.designs import DueWork
from shopforge.messages.operator import Proposal
from tests.shirts import sales, settings_with


async def earn(workshop, capability, clean):
    async with workshop.database.transaction() as transaction:
        for key in range(clean):
            entry = Entry(capability=capability, key=str(key), mark=Mark.CLEAN)
            await transaction.autonomy.record(entry)


async def streak(workshop, capability):
    return (await workshop.do(lambda t: t.autonomy.trust_in(capability, SHIRTS))).streak


async def moves(workshop):
    return await workshop.do(lambda t: t.merch_operator.moves())


async def price(workshop):
    return (await workshop.do(lambda t: t.merch_designs.product_of(1))).price


async def age(workshop, days):
    for move in await moves(workshop):
        older = move.model_copy(update={"at": move.at - timedelta(days)})
        await workshop.do(lambda t, older=older: t.merch_operator.save_move(older))


async def test_an_unconfigured_shop_is_left_alone(workshop):
    workshop.settings = settings_with(enabled=False)
    assert await workshop.operator.run() == DueWork()
    assert await workshop.do(lambda t: t.merch_operator.latest_briefing()) is None


async def test_at_first_it_only_asks_and_asks_once(workshop):
    assert await workshop.operator.run() == await workshop.operator.run() == DueWork()
    (move,) = await moves(workshop)
    assert (move.proposal.capability, move.state) == ("run_drop", "asked")
    assert (
        await workshop.operator.agree(1) == await workshop.operator.agree(1) == DueWork(drops=[1])
    )
    assert await streak(workshop, "run_drop") == 1


async def test_what_was_overruled_is_not_asked_again(workshop):
    await earn(workshop, "run_drop", 49)
    await workshop.operator.run()
    await workshop.operator.overrule(1)
    await workshop.operator.run()
    assert [move.state for move in await moves(workshop)] == ["overruled"]
    assert await streak(workshop, "run_drop") == 0


@pytest.mark.parametrize(("clean", "state"), [(50, "told"), (100, "done")])
async def test_higher_up_it_acts_once(workshop, clean, state):
    await earn(workshop, "run_drop", clean)
    assert await workshop.operator.run() == await workshop.operator.run() == DueWork(drops=[1])
    assert [move.state for move in await moves(workshop)] == [state]


async def test_a_breach_resets_the_streak_and_a_move_that_stands_counts(workshop):
    await earn(workshop, "set_price", 60)
    await workshop.on_sale(price=17)
    await workshop.operator.run()
    assert (await price(workshop), await streak(workshop, "set_price")) == (20, 0)
    await age(workshop, 3)
    await workshop.operator.run()
    assert await streak(workshop, "set_price") == 1
    await age(workshop, 11)
    await workshop.operator.run()
    assert (await moves(workshop))[0].outcome == "It sold 0 in the 14 days before, and 0 after."
    await workshop.operator.overrule(1)
    await workshop.operator.run()
    assert (await price(workshop), await streak(workshop, "set_price")) == (17, 0)


async def test_changing_its_price_by_hand_is_an_override(workshop):
    await workshop.on_sale(price=17)
    await workshop.operator.run()
    await workshop.operator.agree(1)
    await workshop.do(lambda t: decisions.set_price(t, workshop.settings, 1, Decimal(25)))
    await workshop.operator.run()
    assert ((await moves(workshop))[0].state, await price(workshop)) == ("overruled", 25)


async def test_a_move_that_is_no_longer_called_for_is_not_made(workshop):
    await workshop.on_sale(price=17)
    await workshop.operator.run()
    await workshop.do(lambda t: decisions.set_price(t, workshop.settings, 1, Decimal(35)))
    with pytest.raises(UnusableInputError, match="no longer called for"):
        await workshop.operator.agree(1)
    await workshop.operator.run()
    assert ((await moves(workshop))[0].state, await price(workshop)) == ("lapsed", 35)


async def test_the_next_drop_reads_the_themes_that_it_wrote(workshop, claude, monkeypatch):
    async def sold(_):
        made = sales(1, 2, now=datetime.now(UTC))
        return [sale.model_copy(update={"slug": "a-shirt-1"}) for sale in made]

    await workshop.on_sale()
    monkeypatch.setattr(MerchOrders, "sales", sold)
    await workshop.operator.run()
    designs = await workshop.drop(1)
    best = {"niche": "bakers", "reason": "It sold 2 shirts in 90 days."}
    assert (claude.asked[0].data["themes"][0], designs[0].concept.niche) == (best, "bakers")


async def test_no_streak_takes_it_through_a_wall(workshop, monkeypatch):
    await earn(workshop, "ad_spend", 100)
    for wall in HARD_WALLS:
        rogue = Proposal(capability=wall, subject="", title="", reason="", urgency=1, mode="act")
        monkeypatch.setattr(merch_operator, "decide", lambda _, rogue=rogue: [rogue])
        with pytest.raises(WallError):
            await workshop.operator.run()
        with pytest.raises(WallError):
            await workshop.do(lambda t, p=rogue: merch_operator.carry_out(t, workshop.settings, p))
    assert await moves(workshop) == []
