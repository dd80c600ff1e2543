"""Today's workflows must carry on from histories that owners already have.

If this fails, a paused pack would be stuck after an upgrade. Before the first release, record the
histories again with `./forge test --record-histories`. After it, use `workflow.patched`.
"""

import base64
import json
import re
from pathlib import Path

import pytest

from apps.operations import histories
from tests.owner import Owner
from tests.vendors.gemini import rate_limit
from tests.vendors.server import Response

SAVED = Path(__file__).with_name("histories")
WITH_KEYS = ("paused-at-plan", "paused-at-art", "paused-at-budget", "generated")
WITHOUT_KEYS = ("paused-at-listing", "paused-at-blocked", "approved", "rejected-at-work", "failed")
WITH_ETSY = ("drafted", "paused-at-draft")


@pytest.mark.parametrize("scenario", WITH_KEYS + WITHOUT_KEYS + WITH_ETSY)
async def test_a_saved_history_replays(scenario):
    replayed = await histories.replay(histories.load(SAVED / scenario))
    assert [each.error for each in replayed] == [None] * len(replayed)


@pytest.mark.record_histories
def test_record_the_histories_of_own_art(owner, tmp_path):
    def start(pack_id, *options, theme="Quiet circles", status=0):
        arguments = (theme, "--art", owner.art, "--no-ai", "--count", 2, "--id", pack_id, *options)
        owner.json("start", *arguments, status=status)

    start("paused-at-listing")
    start("paused-at-blocked", theme="Disney circles", status=1)
    start("approved")
    owner.signal("approved", "approve", "malformed")
    owner.json("edit", "approved", "--price", 9)
    owner.json("approve", "approved")
    start("rejected-at-work", "--no-wait", theme="Rejected circles")
    owner.json("reject", "rejected-at-work", "--reason", "Not now")
    owner.workflow("rejected-at-work", lambda run: run.result())
    (owner.home.kits / "failed").write_text("in the way of the kit")
    start("failed", status=1)
    save(owner, WITHOUT_KEYS, tmp_path)


@pytest.mark.record_histories
def test_record_the_histories_of_generated_art(studio, gemini, tmp_path):
    for pack_id in WITH_KEYS:
        studio.json("start", "Ferns", "--count", 1, "--upscale", "--id", pack_id)
    studio.json("edit", "paused-at-art", "--prompt", "1:A flawed fern")
    gemini.faults.append(rate_limit("0.1s"))
    studio.json("approve", "paused-at-art")
    studio.json("edit", "paused-at-budget", "--budget", 0)
    studio.json("approve", "paused-at-budget", status=1)
    for _ in ("plan", "art", "listing"):
        studio.json("approve", "generated")
    save(studio, WITH_KEYS, tmp_path)


@pytest.mark.record_histories
def test_record_the_histories_of_drafts(owner, etsy, tmp_path):
    connected = Owner(owner.home, owner.art, **etsy.keys())
    for pack_id in WITH_ETSY:
        connected.json("start", "Circles", "--art", owner.art, "--no-ai", "--id", pack_id)
    etsy.is_open = False
    connected.json("approve", "drafted", status=1)
    etsy.is_open = True
    etsy.faults.append(Response(429, {"error": "Too many"}))
    connected.json("retry", "drafted")
    etsy.is_open = False
    connected.json("approve", "paused-at-draft", status=1)
    save(connected, WITH_ETSY, tmp_path)


def save(owner, scenarios, tmp_path):
    for scenario in scenarios:
        assert owner.run("history", scenario, "--out", tmp_path / scenario).status == 0
        (SAVED / scenario).mkdir(parents=True, exist_ok=True)
        for old in (SAVED / scenario).iterdir():
            old.unlink()
        for path in (tmp_path / scenario).iterdir():
            history = anonymous(json.loads(path.read_text()), str(owner.home.root))
            (SAVED / scenario / path.name).write_text(json.dumps(history) + "\n")


def anonymous(value, home, key=""):
    """Takes out the name and the paths of the machine that recorded it."""
    if isinstance(value, dict):
        return {name: anonymous(each, home, name) for name, each in value.items()}
    if isinstance(value, list):
        return [anonymous(each, home, key) for each in value]
    if key == "stackTrace":
        return ""
    if key == "data":
        return base64.b64encode(base64.b64decode(value).replace(home.encode(), b"HOME")).decode()
    if isinstance(value, str):
        return re.sub(r"\d+@[\w.-]+", "worker", value.replace(home, "HOME"))
    return value
