import csv
import os
import shutil
import signal
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from PIL import Image

from tests.support.damage import DAMAGE, stored_path
from tests.support.owner import eventually, hashes_in
from tests.support.pins import LISTING, connected_owner
from tests.vendors import claude as claude_api
from tests.vendors import pinterest as api
from tests.vendors.server import LOSE_REPLY


@pytest.fixture
def connected(owner, pinterest, tmp_path):
    with connected_owner(tmp_path, owner.art, pinterest) as shop:
        yield shop


def states(owner, pack_id):
    return [pin["state"] for pin in owner.run("pins", pack_id, "--json").json["picked"]]


def test_a_kit_that_was_uploaded_by_hand_gets_pins_to_upload(owner):
    pack = owner.start()
    pack_id = pack["id"]
    assert "is waiting" in owner.json("pins", pack_id, "--listing", LISTING, status=2)["error"]
    owner.json("approve", pack_id)
    assert "--listing URL" in owner.json("pins", pack_id, status=2)["error"]

    shown = owner.json("pins", pack_id, "--listing", LISTING)
    assert (shown["state"], shown["review"]["kind"], shown["gates"]) == ("waiting", "pins", [])
    assert {pin["kind"] for pin in shown["pins"]} == {"room", "artwork", "collection", "tip"}
    for pin in shown["pins"]:
        assert Image.open(Path(shown["folder"], pin["file"])).size == (1000, 1500)
    drawn = hashes_in(shown["folder"])
    shutil.rmtree(shown["folder"])
    for pin, damage in zip(shown["pins"], DAMAGE, strict=False):
        damage(stored_path(owner.home, drawn[pin["file"]]))
    assert hashes_in(owner.json("pins", pack_id)["folder"]) == drawn
    status = owner.json("status", pack_id)
    assert (status["state"], status["next"].split()[1:]) == ("done", ["pins", pack_id])
    assert pack_id in [each["id"] for each in owner.json("pins")["waiting"]]
    # The approval of the listing, sent once more, must not pick the pins.
    owner.json("approve", pack_id, "--revision", pack["review"]["revision"], status=2)

    owner.json("approve", pack_id, status=2)
    revision = shown["review"]["revision"]
    picked = owner.json("approve", pack_id, "--revision", revision, "--drop", "3,4,5,6,7,8")
    assert states(owner, pack_id) == ["exported"] * 2
    assert picked["export"]["csv"] is None
    captions = Path(picked["export"]["folder"], "captions.txt").read_text()
    assert [pin["link"] in captions for pin in shown["pins"]] == [True] * 2 + [False] * 6

    export = owner.json("pins", pack_id, "--image-url", "https://images.example/pins/")["export"]
    rows = csv.DictReader(Path(export["csv"]).read_text(encoding="utf-8").splitlines())
    images = sorted(Path(export["folder"]).glob("*.jpg"))
    assert [row["Media URL"] for row in rows] == [
        f"https://images.example/pins/{image.name}" for image in images
    ]
    assert pack_id in owner.run("pins").out
    owner.json("pins", pack_id, "--cancel")
    assert pack_id not in owner.run("pins").out
    replayed = owner.json("replay", pack_id, "--pins")
    assert {(each["workflow_id"], each["error"]) for each in replayed} == {
        (f"pins-{pack_id}", None)
    }
    assert "signal approve" in owner.run("history", pack_id, "--pins").out


@pytest.mark.slow
def test_a_csv_has_no_date_past_30_days_and_the_rest_follow_when_due(owner):
    pack_id = owner.start()["id"]
    owner.json("approve", pack_id)
    owner.json("pins", pack_id, "--listing", LISTING)
    last_day = datetime.now().astimezone().date() + timedelta(days=80)
    picked = owner.run("pins", pack_id, "--pick", "1,2", "--until", last_day)
    assert "1 pin waits for a later export" in picked.out
    assert states(owner, pack_id) == ["exported", "deferred"]

    def in_csv():
        export = owner.json("pins", pack_id, "--image-url", "https://images.example/")["export"]
        rows = csv.DictReader(Path(export["csv"]).read_text(encoding="utf-8").splitlines())
        return [row["Media URL"] for row in rows]

    (first,) = in_csv()
    month = "interval '30 days'"
    owner.sql(
        f"UPDATE pins SET slot = slot - {month}, not_after = not_after - {month} "
        f"WHERE pack_id = '{pack_id}'"
    )
    assert "due to be exported" in owner.json("status", pack_id)["pins"]
    (second,) = in_csv()
    assert second != first
    assert states(owner, pack_id) == ["exported"] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--pick", "1"), "Say which pack"),
        (("ferns", "--pick", ""), "takes pin numbers"),
        (("ferns", "--pick", "1", "--cancel"), "cannot be done at once"),
        (("ferns", "--listing", "ferns"), "not a web address"),
        (("ferns", "--reason", "Dull"), "goes with --reject"),
    ],
)
def test_wrong_use_is_refused_before_any_server_starts(home, shopforge, arguments, cause):
    result = shopforge("pins", *arguments)
    assert (result.status, cause in result.err, home.root.exists()) == (2, True, False)


@pytest.mark.slow
def test_a_published_draft_is_pinned_once_through_a_crash(connected, pinterest, etsy, claude):
    keys = {"ANTHROPIC_API_KEY": claude_api.KEY, "SHOPFORGE_ANTHROPIC_URL": claude.url}
    connected.environment |= etsy.keys() | keys
    pack_id = connected.start("--ai")["id"]
    listing = etsy.listings[connected.json("approve", pack_id)["etsy_listing_id"]]
    assert "still a draft" in connected.json("pins", pack_id, status=1)["error"]
    listing.state = "active"
    shown = connected.json("pins", pack_id)
    (asked,) = claude.asked_of("write-pins")
    assert "etsy" not in asked.text.lower()
    assert shown["pins"][0]["title"].startswith("Fern wall idea")

    pinterest.pin_faults.extend([LOSE_REPLY])
    connected.json("pins", pack_id, "--pick", "all")
    eventually(lambda: pinterest.pins)
    pinterest.delay = 2
    eventually(lambda: len(pinterest.pins) == 2)
    os.kill(connected.endpoints.pids["worker"], signal.SIGKILL)
    pinterest.delay = 0
    eventually(lambda: states(connected, pack_id) == ["posted"] * 3)
    assert [pin["link"] for pin in pinterest.pins] == [pin["link"] for pin in shown["pins"]]
    assert all(pin["ai_disclosures"] for pin in pinterest.pins)

    async def history(run):
        events = (await run.fetch_history()).events
        return b"".join(event.SerializeToString() for event in events)

    seen = (
        connected.workflow(pack_id, history, "pins") + connected.run("pins", pack_id).out.encode()
    )
    seen += b"".join(log.read_bytes() for log in connected.home.logs.iterdir())
    assert not any(secret.encode() in seen for secret in ("pina_", "pinr_", api.APP_SECRET))


@pytest.mark.slow
def test_the_owner_hears_of_a_revoked_token_a_trial_app_and_a_spam_block(connected, pinterest):
    pack_id = connected.json("start", "Arches", "--patterns", "--count", 1)["id"]
    connected.json("approve", pack_id)
    first = connected.json("pins", pack_id, "--listing", LISTING)["review"]["revision"]
    connected.json("pins", pack_id, "--redo")
    connected.json("pins", pack_id, "--revision", first, "--pick", "all", status=2)

    def hears(words):
        eventually(lambda: words in (connected.json("status", pack_id)["pins"] or ""))
        return connected.run("pins", pack_id).out

    pinterest.revoke()
    connected.run("pins", pack_id, "--pick", "all")
    assert "connect pinterest" in hears("held")
    pinterest.is_trial = True
    # A new key sets the pins going by itself.
    connected.environment |= pinterest.keys()
    assert "--export" in hears("refused")
    pinterest.is_trial = False
    pinterest.pin_faults.append(api.SPAM)
    connected.run("pins", pack_id, "--retry")
    assert "No pin goes out until" in hears("spam")
    assert pinterest.pins == []
