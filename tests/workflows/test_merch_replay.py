"""Today's shirt workflows must carry on from histories that owners already have."""

import json

import pytest

from apps.operations import histories
from tests.db.saved_shops import save_shop
from tests.owner import eventually
from tests.vendors.server import LOSE_REPLY
from tests.workflows.test_replay import SAVED, anonymous

SCENARIOS = ("order-paused", "order-shipped", "shirt-on-sale")


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_saved_history_of_shirts_replays(scenario):
    replayed = await histories.replay(histories.load(SAVED / scenario))
    assert {each.error for each in replayed} == {None}


@pytest.mark.record_histories
def test_record_the_histories_of_orders(running_store):
    store, owner = running_store, running_store.owner

    def session_of(number):
        return owner.json("merch", "orders", number)["session_id"]

    def is_resting(session_id):
        history = owner.workflow(session_id, lambda run: run.fetch_history(), "order")
        return history.events[-1].HasField("timer_started_event_attributes")

    store.printful.faults_at["POST /orders/{id}/confirm"].append(LOSE_REPLY)
    number, made = store.buy("Di Quillfeather")
    shipped = session_of(number)
    store.printful.orders.advance(made)
    store.printful.orders.advance(made)
    owner.json("merch", "drain")
    owner.workflow(shipped, lambda run: run.result(), "order")
    save(owner, "order-shipped", order=shipped)

    number, _ = store.buy("Ed Quillfeather")
    paused = session_of(number)
    owner.json("merch", "refund", number, "--amount", "4.95")
    eventually(lambda: is_resting(paused))
    save(owner, "order-paused", order=paused)
    save_shop(owner, "shirts")


@pytest.mark.record_histories
def test_record_the_histories_of_a_shirt(shirt_maker):
    (design,) = shirt_maker.json("merch", "drop", "--theme", "bees", "--count", 1)["designs"]
    number = design["number"]
    assert shirt_maker.json("merch", "approve", number)["state"] == "on_sale"
    (newest,) = shirt_maker.sql("SELECT max(number) FROM merch_drops")
    runs = {"drop": newest["max"], "design": number, "product": number}
    for kind, name in runs.items():
        shirt_maker.workflow(name, lambda run: run.result(), kind)
    save(shirt_maker, "shirt-on-sale", **runs)


def save(owner, scenario, **runs):
    (SAVED / scenario).mkdir(exist_ok=True)
    for place, (kind, name) in enumerate(runs.items(), 1):
        history = owner.workflow(name, lambda run: run.fetch_history(), kind)
        saved = anonymous(json.loads(history.to_json()), str(owner.home.root))
        (SAVED / scenario / f"{place:02}-{kind}.json").write_text(json.dumps(saved) + "\n")
