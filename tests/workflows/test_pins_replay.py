"""Today's pins workflow must carry on from histories that owners already have."""

import json

import pytest

from apps.operations import histories
from tests.owner import eventually
from tests.pins import LISTING, connected_owner
from tests.vendors.server import LOSE_REPLY
from tests.workflows.test_replay import SAVED, anonymous

SCENARIOS = ("paused-at-pins", "pins-posted", "pins-held")


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_saved_history_of_pins_replays(scenario):
    (replayed,) = await histories.replay(histories.load(SAVED / scenario))
    assert replayed.error is None


@pytest.mark.record_histories
def test_record_the_histories_of_pins(owner, pinterest, tmp_path):
    with connected_owner(tmp_path, owner.art, pinterest) as shop:

        def reaches(pack_id, state):
            eventually(lambda: shop.run("pins", pack_id, "--json").json["state"] == state)

        for pack_id in SCENARIOS:
            shop.json(
                "start", "Circles", "--art", owner.art, "--no-ai", "--count", 1, "--id", pack_id
            )
            shop.json("approve", pack_id)
            shop.json("pins", pack_id, "--listing", LISTING, "--no-wait")
            shop.workflow(pack_id, lambda run: run.signal("approve", "malformed"), "pins")
            shop.json("pins", pack_id)
        shop.json("pins", "pins-posted", "--redo")
        pinterest.pin_faults.append(LOSE_REPLY)
        shop.json("pins", "pins-posted", "--pick", "1,2")
        reaches("pins-posted", "done")
        pinterest.revoke()
        shop.run("pins", "pins-held", "--pick", "1")
        reaches("pins-held", "held")
        for pack_id in SCENARIOS:
            history = shop.workflow(pack_id, lambda run: run.fetch_history(), "pins")
            saved = anonymous(json.loads(history.to_json()), str(shop.home.root))
            (SAVED / pack_id).mkdir(exist_ok=True)
            (SAVED / pack_id / f"01-pins-{pack_id}.json").write_text(json.dumps(saved) + "\n")
