"""Packs go through the real reviews here, with no worker and no art."""

import json
import uuid

import pytest

from services.autonomy import APPROVED_ALONE
from services.connections import Connections
from services.pack import PackService
from services.steps import Steps
from shopforge.environment import Environment
from shopforge.learning.autonomy import REVIEWS
from shopforge.messages.autonomy import Entry, Mark
from shopforge.messages.autonomy_settings import AutonomySettings
from shopforge.messages.gates import Gate, Verdict
from shopforge.messages.pack import ArtSource, PackState
from shopforge.messages.pin_runs import PinsStage
from shopforge.messages.plan import Author, Prompt, Use, UsedRule
from shopforge.messages.reviews import ReviewKind
from shopforge.messages.runs import Order, Signal, Stage
from shopforge.messages.settings import Settings
from tests.packs import a_pack, a_proposal, an_answer
from tests.pins import PinShop

PROMPTS = tuple(
    Prompt(number=n, title=f"Fern {n}", text=f"A fern with {n} fronds.", author=Author.MODEL)
    for n in (1, 2, 3)
)


class Desk:
    def __init__(self, database, store):
        self.database = database
        self.steps = Steps(database, store, image_threads=None)
        self.packs = PackService(database, store, self.steps, Connections(database, Environment()))

    async def start(self, source=ArtSource.GEMINI, **autonomy):
        pack = a_pack(uuid.uuid4().hex, source, PackState.WORKING)
        settings = Settings(autonomy=AutonomySettings(**autonomy))
        snapshot = pack.snapshot.model_copy(update={"settings": settings})
        async with self.database.transaction() as transaction:
            await transaction.packs.add(pack.model_copy(update={"snapshot": snapshot}))
        return pack.id

    async def show(self, pack_id, *answers, stage=ReviewKind.PLAN, **fields):
        prompts = PROMPTS if stage is ReviewKind.PLAN else ()
        receipt = await self.steps.keep(
            a_proposal(*answers, stage=stage, prompts=prompts, **fields)
        )
        return await self.packs.open_review(Order(pack_id=pack_id, on=receipt))

    async def send(self, pack_id, name, **sent):
        arguments = json.dumps([sent])
        signal = Signal(pack_id=pack_id, id=uuid.uuid4().hex, name=name, arguments=arguments)
        return await self.packs.rule_on(signal)

    async def plan_a_pack(self):
        """Whether the owner had to approve it."""
        pack_id = await self.start()
        standing = await self.show(pack_id)
        if standing.stage is Stage.IN_REVIEW:
            await self.send(pack_id, "approve", revision=standing.revision)
        return standing.stage is Stage.IN_REVIEW

    async def earn(self, kind, count=5):
        async with self.database.transaction() as transaction:
            for n in range(count):
                entry = Entry(capability=kind, key=str(n), mark=Mark.CLEAN)
                await transaction.autonomy.record(entry)

    async def trust(self, kind="plan"):
        async with self.database.snapshot() as reading:
            return await reading.autonomy.trust_in(kind, REVIEWS)

    async def notes(self, pack_id):
        async with self.database.snapshot() as reading:
            return (await reading.reviews.latest(pack_id)).proposal.notes


@pytest.fixture
def desk(database, store):
    return Desk(database, store)


async def test_five_unchanged_plans_earn_it_and_one_in_five_is_still_shown(desk):
    shown = [await desk.plan_a_pack() for _ in range(11)]
    assert shown == [True] * 5 + [False] * 4 + [True, False]
    trust = await desk.trust()
    assert (trust.level, trust.clean, trust.automatic) == ("auto_approved", 6, 5)


async def test_an_automatic_approval_is_made_once_shown_and_no_episode(desk):
    await desk.earn("plan")
    pack_id = await desk.start()
    first = await desk.show(pack_id)
    assert (first.stage, first.review) == (Stage.BUILDING, ReviewKind.ART)
    assert await desk.show(pack_id) == first
    async with desk.database.snapshot() as reading:
        assert await reading.reviews.next_sequence(pack_id) == 2
        assert "automatically" in (await reading.decisions.ruling_on(f"{pack_id}/automatic")).detail
        assert len(await reading.takes.all(pack_id)) == len(PROMPTS)
    await desk.show(pack_id, stage=ReviewKind.ART)
    assert APPROVED_ALONE in await desk.notes(pack_id)


@pytest.mark.parametrize(
    ("gate", "verdict"), [(Gate.PROMPT_LINT, Verdict.BLOCK), (Gate.BUDGET, Verdict.FLAG)]
)
async def test_it_never_passes_a_block_or_the_budget(desk, gate, verdict):
    await desk.earn("plan")
    standing = await desk.show(await desk.start(), an_answer(gate, verdict))
    assert standing.stage is Stage.IN_REVIEW


@pytest.mark.parametrize("stage", [ReviewKind.ART, ReviewKind.LISTING])
async def test_art_and_listing_wait_for_the_owner_whatever_their_record(desk, stage):
    for kind in ("plan", stage):
        await desk.earn(kind, 60)
    pack_id = await desk.start()
    assert (await desk.show(pack_id, stage=stage)).stage is Stage.IN_REVIEW
    assert (await desk.trust(stage)).level == "recommending"
    assert (await desk.notes(pack_id))[-1].startswith("Recommended: approve")


async def test_pins_wait_for_the_owner_whatever_their_record(desk, database, store, pinterest):
    shop = PinShop(database, store, pinterest.keys())
    await desk.earn("pins", 60)
    for name, picked in (("whole", {}), ("part", {"pick": [1]})):
        revision = await shop.at_review(name)
        assert (await shop.post(name)).stage is PinsStage.IN_REVIEW
        await shop.signal("approve", {"revision": revision, **picked}, pack_id=name)
    trust = await desk.trust("pins")
    assert (trust.clean, trust.overrides, pinterest.requests) == (61, 1, [])


async def test_a_new_trial_is_disclosed_to_the_owner_before_any_plan_passes_alone(desk):
    await desk.earn("plan")
    lessons = (UsedRule(rule_id=7, text="Soft edges.", use=Use.ON_TRIAL),)
    first = await desk.start()
    opened = await desk.show(first, lessons=lessons)
    assert (await desk.show(await desk.start(), lessons=lessons)).stage is Stage.IN_REVIEW
    await desk.send(first, "approve", revision=opened.revision)
    assert (await desk.show(await desk.start(), lessons=lessons)).stage is Stage.BUILDING


async def test_rejecting_an_automatic_plan_brings_plans_back_to_the_owner(desk):
    await desk.earn("plan")
    pack_id = await desk.start()
    await desk.show(pack_id)
    await desk.send(pack_id, "reject", revision="any")
    assert (await desk.trust()).level == "recommending"
    assert await desk.plan_a_pack()


async def test_approving_ones_own_correction_is_no_unchanged_approval(desk):
    pack_id = await desk.start()
    await desk.send(pack_id, "approve", revision=(await desk.show(pack_id)).revision, drop=[2])
    await desk.send(pack_id, "approve", revision=(await desk.show(pack_id)).revision)
    trust = await desk.trust()
    assert (trust.clean, trust.overrides) == (0, 1)


async def test_a_refused_decision_a_retry_and_a_pattern_pack_count_for_nothing(desk):
    pack_id = await desk.start()
    opened = await desk.show(pack_id)
    await desk.send(pack_id, "approve", revision="stale")
    await desk.send(pack_id, "edit", revision=opened.revision)
    patterns = await desk.start(ArtSource.PATTERNS)
    opened = await desk.show(patterns, stage=ReviewKind.LISTING)
    await desk.send(patterns, "approve", revision=opened.revision)
    assert (await desk.trust()).share is (await desk.trust("listing")).share is None


async def test_the_owner_can_switch_it_off(desk):
    await desk.earn("plan")
    pack_id = await desk.start(enabled=False)
    assert (await desk.show(pack_id)).stage is Stage.IN_REVIEW
    assert await desk.notes(pack_id) == ()
