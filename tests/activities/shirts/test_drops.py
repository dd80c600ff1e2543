import asyncio

import pytest

from services.shirts import decisions
from services.shirts.drops import add_own_concept
from shopforge.errors import HoldError, UnusableInputError
from shopforge.messages.shirts.designs import DesignFailure, DueWork
from tests.support.shirts import concept, settings_with, workshop_for
from tests.vendors.claude import Stopped


async def test_mining_twice_gives_one_set_and_leaves_repeats_out(workshop, claude):
    await workshop.add(concept("REGULARLY OUTWITTED BY SLUGS"))
    words = ["Regularly outwitted by slugs!", "ONE HIVE", "one hive", "SMOKE FIRST"]
    mined = [concept(each, niche="beekeepers").model_dump() for each in words]
    claude.scripted["mine-concepts"].append({"concepts": mined})
    designs = await workshop.drop(2, "beekeepers")
    assert [design.concept.words for design in designs] == ["ONE HIVE", "SMOKE FIRST"]
    assert await workshop.drops.mine_concepts(designs[0].drop) == tuple(d.number for d in designs)
    assert len(claude.asked) == 1


async def test_the_next_drop_is_told_why_the_owner_rejected_one(workshop, claude):
    number = await workshop.waiting()
    await workshop.do(lambda t: decisions.reject(t, number, "Too smug.", for_ip=False))
    await workshop.drop(1, "bakers")
    (asked,) = claude.asked
    assert asked.data["earlier"] == [
        {"words": "MORE BUTTER", "fate": "rejected", "note": "Too smug."}
    ]
    assert "Too smug." in str(asked.data["episodes"])


async def test_with_no_key_the_list_gives_concepts_and_none_passes(
    workshop, database, store, claude, gemini, printful
):
    with_key, fakes = workshop, (claude, gemini, printful)
    async with workshop_for(database, store, *fakes, anthropic_api_key=None) as workshop:
        assert await workshop.drops.find_due_drops() == DueWork()
        designs = [design for _ in range(4) for design in await workshop.drop(12)]
        assert len({design.concept.words for design in designs}) == len(designs) == 36
        assert await workshop.drop(1, "beekeepers") == []
        with pytest.raises(HoldError) as held:
            await workshop.designs.screen_design(1)
        await workshop.designs.hold_design(DesignFailure(number=1, hold=held.value.hold))
        await workshop.designs.draw_design(1)
        design = await workshop.get(1)
    assert (design.screening.safe, design.offer) == (False, None)
    assert "`merch retry 1`" in design.trouble
    assert 1 in (await with_key.drops.find_due_drops()).to_draw


@pytest.mark.parametrize(
    ("idea", "layer"),
    [
        (concept("N 1 K E"), "blocklist"),
        (concept(title="Disney Day"), "blocklist"),
        (concept(style="picture", picture="Pikachu asleep"), "blocklist"),
        (concept(style="picture", picture="a boy wizard"), "classifier"),
    ],
)
async def test_what_is_blocked_gets_no_art_and_no_approval(workshop, claude, gemini, idea, layer):
    number = await workshop.add(idea)
    assert not await workshop.designs.screen_design(number)
    await workshop.designs.draw_design(number)
    design = await workshop.get(number)
    assert (design.state, design.screening.layer, design.offer) == ("blocked", layer, None)
    assert (len(claude.asked), gemini.asked) == (layer == "classifier", [])
    with pytest.raises(UnusableInputError, match="blocked by the rights check"):
        await workshop.approve(number)


@pytest.mark.parametrize(
    "replies",
    [[Stopped("refusal")], [{"reasons": ["Fine."], "risk": -1, "verdict": "clear"}] * 3],
)
async def test_no_verdict_closes_the_gate_until_it_is_asked_again(workshop, claude, replies):
    claude.scripted["screen-ip"].extend(replies)
    number = await workshop.add()
    assert not await workshop.designs.screen_design(number)
    assert (await workshop.get(number)).trouble
    assert (await workshop.drops.find_due_drops()).to_draw == ()
    await workshop.do(lambda t: decisions.retry(t, number))
    assert await workshop.designs.screen_design(number)


async def test_geminis_picture_is_screened_too(workshop, claude, gemini):
    number = await workshop.add(concept(style="picture", picture="a mouse"))
    assert await workshop.designs.screen_design(number)
    logo = {"reasons": ["Those are a famous mouse's ears."], "risk": 6, "verdict": "unsure"}
    claude.scripted["screen-ip"].append(logo)
    await workshop.designs.draw_design(number)
    design = await workshop.get(number)
    assert (design.state, design.offer, len(claude.asked[-1].images)) == ("blocked", None, 1)
    assert "BUTTER" not in gemini.asked[0].prompt


async def test_a_drop_stops_at_its_budget(workshop, claude):
    workshop.settings = settings_with(per_drop_usd=0)
    number = await workshop.add()
    with pytest.raises(HoldError) as held:
        await workshop.designs.screen_design(number)
    await workshop.designs.hold_design(DesignFailure(number=number, hold=held.value.hold))
    assert "per_drop_usd" in (await workshop.get(number)).trouble
    assert claude.asked == []


async def test_the_owners_words_are_not_taken_twice(workshop):
    await add_own_concept(workshop.database, concept("Café time"))
    with pytest.raises(UnusableInputError, match="Design 1 has those words"):
        await add_own_concept(workshop.database, concept("CAFE", "TIME!"))


async def test_words_are_not_lost_with_a_picture_that_was_blocked(workshop):
    wizard = concept(style="picture", picture="a boy wizard")
    assert not await workshop.designs.screen_design(await workshop.add(wizard))
    with pytest.raises(UnusableInputError, match="Design 1 has those words"):
        await add_own_concept(workshop.database, wizard)
    await add_own_concept(workshop.database, concept(style="picture", picture="a cow"))
    assert (await workshop.get(2)).concept.picture == "a cow"


async def test_the_schedule_opens_one_drop_and_only_when_on_and_not_parked(workshop):
    workshop.settings = settings_with(enabled=False)
    assert await workshop.drops.find_due_drops() == DueWork()
    workshop.settings = settings_with()
    await workshop.do(lambda t: t.shirt_store.set_parked(True))
    assert await workshop.drops.find_due_drops() == DueWork()
    await workshop.do(lambda t: t.shirt_store.set_parked(False))
    await add_own_concept(workshop.database, concept())
    at_once = await asyncio.gather(*(workshop.drops.find_due_drops() for _ in range(3)))
    assert at_once == [DueWork(drops=(2,), to_draw=(1,))] * 3


async def test_the_schedule_picks_up_an_approval_that_lost_its_run_even_while_parked(workshop):
    await workshop.do(lambda t: t.shirt_store.set_parked(True))
    await workshop.approve(number := await workshop.waiting())
    assert await workshop.drops.find_due_drops() == DueWork(to_list=(number,))
