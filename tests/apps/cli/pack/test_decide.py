"""Reviews, from the command and by bare signals."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.owner import eventually, gates_of, hashes_in
from tests.vendors.host import FileHost
from tests.vendors.server import Response


def listing_of(pack):
    return json.loads((Path(pack["kit"]) / "listing.json").read_text())


def test_an_approval_ends_the_pack_and_is_on_record(owner):
    pack = owner.start()
    revision = pack["review"]["revision"]
    assert gates_of(pack, "PUBLISH_GATE", "not_run")
    result = owner.run("approve", pack["id"], "--note", "Lovely", "--json")
    done = result.json
    assert (result.status, done["state"], done["review"]) == (0, "done", None)
    assert "Approved the listing." in result.err
    assert [gate["verdict"] for gate in gates_of(done, "PUBLISH_GATE")] == ["pass"]
    (listed,) = (each for each in owner.json("status")["packs"] if each["id"] == pack["id"])
    named = ("state", "review", "kit", "artworks", "gates", "cost_usd", "etsy_listing_id", "error")
    assert [listed[field] for field in named] == [done[field] for field in named]
    episodes = owner.sql("SELECT type, outcome FROM episodes WHERE pack_id = $1", pack["id"])
    outcomes = [(episode["type"], json.loads(episode["outcome"])) for episode in episodes]
    assert ("decision", {"revision": revision, "note": "Lovely", "outcome": "approved"}) in outcomes
    assert ("publish", {"revision": revision, "kept": 3}) in outcomes
    again = owner.run("approve", pack["id"])
    assert (again.status, "is already approved" in again.err) == (2, True)


def test_edits_open_new_revisions_and_rebuild_only_what_they_touch(owner):
    pack = owner.start()
    kit, first = Path(pack["kit"]), pack["review"]["revision"]
    before, prints_made = hashes_in(kit), owner.steps_run("make prints")

    title = "Quiet Circles, Printable Wall Art"
    edited = owner.json("edit", pack["id"], "--title", title, "--price", 9, "--tags", "calm, round")
    listing = listing_of(edited)
    assert (listing["title"], listing["price"], listing["tags"]) == (title, 9, ["calm", "round"])
    changed = {name for name, digest in hashes_in(kit).items() if before[name] != digest}
    assert changed == {"listing.json", "listing.txt"}
    history = owner.workflow(f"{pack['id']}.kit", lambda kit: kit.fetch_history())
    steps = (each.activity_task_scheduled_event_attributes for each in history.events)
    assert {step.activity_type.name for step in steps} == {"", "plan_shoot", "propose_listing"}

    stale = owner.run("approve", pack["id"], "--revision", first)
    assert (stale.status, "not the latest version" in stale.err) == (2, True)

    dropped = owner.json("approve", pack["id"], "--drop", 2)
    assert (dropped["state"], dropped["review"]["revision"][:2]) == ("waiting", "3-")
    assert [artwork["kept"] for artwork in dropped["artworks"]] == [True, False, True]
    assert sorted(path.name for path in (kit / "prints").iterdir()) == ["study-1", "study-3"]
    assert listing_of(dropped)["title"] == title
    assert owner.steps_run("make prints") == prints_made

    owner.json("edit", pack["id"], "--keep", 2, "--fit", "3:border")
    assert owner.steps_run("make prints") == prints_made + 1
    after = hashes_in(kit)
    assert after["prints/study-2/4x5.jpg"] == before["prints/study-2/4x5.jpg"]
    assert after["prints/study-3/4x5.jpg"] != before["prints/study-3/4x5.jpg"]


def test_a_new_name_draws_no_picture_again(owner):
    pack, pictures = owner.start(), ("make photo", "make video", "host prints", "compare picture")
    before = [*map(owner.steps_run, pictures)]
    named = owner.json("edit", pack["id"], "--name", "1:Harvest moons")
    zips = map(ZipFile, Path(named["kit"]).glob("files/*.zip"))
    assert any("harvest-moons" in name for each in zips for name in each.namelist())
    assert [*map(owner.steps_run, pictures)] == before


def test_a_link_that_opens_signed_out_extends_the_promise_to_the_shared_folder(owner):
    pack = owner.start()
    assert "3:4" not in listing_of(pack)["description"]
    guide = owner.json("share", pack["id"])
    folder, kit = Path(guide["folder"]), Path(pack["kit"])
    assert folder == kit / "share" / "quiet-circles" and guide["files"] == len(hashes_in(folder))
    assert set(hashes_in(folder).values()) == set(hashes_in(kit / "prints").values())
    assert str(folder) in owner.run("share", pack["id"]).out

    with FileHost() as host:
        link = f"{host.url}/prints"
        host.pages = {
            "/prints": Response(302, headers={"Location": "/login"}),
            "/login": Response(),
        }
        private = owner.json("edit", pack["id"], "--link", link, status=1)
        assert "sign in" in gates_of(private, "DELIVERY_LIMITS", "block")[0]["detail"]
        assert owner.run("approve", pack["id"]).status == 1
        host.pages["/prints"] = Response()
        linked = owner.json("edit", pack["id"], "--link", link)
    assert "3:4" in listing_of(linked)["description"]
    assert gates_of(linked, "SIZE_CLAIMS", "pass")
    (pdf,) = (kit / "files").glob("*.pdf")
    assert link.encode() in pdf.read_bytes()


def test_a_block_waits_for_an_edit_or_a_waiver(owner):
    pack_id = owner.start()["id"]
    blocked = owner.json("edit", pack_id, "--title", "Disney circles in 24x36", status=1)
    assert (blocked["state"], blocked["review"]["kind"]) == ("waiting", "blocked")
    assert gates_of(blocked, "SIZE_CLAIMS", "block")
    assert "--waive ETSY_COMPLIANCE" in owner.run("status", pack_id).out
    refused = owner.run("approve", pack_id)
    assert (refused.status, "ETSY_COMPLIANCE" in refused.err) == (1, True)

    owner.json("edit", pack_id, "--title", "Disney circles", status=1)
    waived = owner.json("approve", pack_id, "--waive", "etsy_compliance", "--note", "Licensed")
    assert waived["review"]["kind"] == "listing"
    assert any("Licensed" in gate["detail"] for gate in gates_of(waived, "ETSY_COMPLIANCE", "flag"))
    assert owner.json("approve", pack_id)["state"] == "done"


def test_malformed_stale_early_and_repeated_signals_harm_nothing(owner):
    twin = owner.start()
    pack_id = owner.start("--no-wait", theme="Early signals")["id"]
    owner.signal(pack_id, "approve", twin["review"]["revision"])
    owner.signal(pack_id, "approve", {"revision": "1-"})
    pack = owner.json("status", pack_id, "--wait")
    revision = pack["review"]["revision"]
    harmless = [
        ("approve",),
        ("approve", None),
        ("approve", b"\xff"),
        ("approve", {}),
        ("approve", {"revision": "any"}),
        ("approve", {"revision": revision}, "and more"),
        ("approve", {"revision": revision, "drop": "all"}),
        ("approve", {"revision": revision, "note": "x" * 500_000}),
        ("edit", {"revision": revision, "title": "a\0b"}),
        ("reject", {"reason": "no revision"}),
        ("reject", {"revision": "0-old"}),
    ]
    for name, *arguments in harmless:
        owner.signal(pack_id, name, *arguments)
    owner.signal(pack_id, "publish", {"revision": revision})
    assert {ruling["outcome"] for ruling in owner.rulings(pack_id, 2 + len(harmless))} == {None}
    assert owner.json("status", pack_id) == pack

    for _ in range(3):
        owner.signal(pack_id, "edit", {"revision": revision, "price": 8})
    outcomes = [ruling["outcome"] for ruling in owner.rulings(pack_id, 5 + len(harmless))]
    assert outcomes[-3:] == ["changed", None, None]
    assert owner.json("status", pack_id, "--wait")["review"]["revision"].startswith("2-")


def test_the_temporal_ui_shows_a_signal_that_works(owner):
    pack = owner.start()
    shown = owner.workflow(pack["id"], lambda run: run.query("__temporal_workflow_metadata"))
    assert f"--workflow-id pack-{pack['id']} --name approve" in shown.current_details
    pasted = shown.current_details.partition("--input '")[2].partition("'")[0]
    assert f"`shopforge status {pack['id']}`" in shown.current_details
    filled_in = pasted.replace("REVISION", pack["review"]["revision"])
    owner.signal(pack["id"], "approve", json.loads(filled_in))
    assert owner.workflow(pack["id"], lambda run: run.result()) == "done"
    assert owner.json("status", pack["id"])["state"] == "done"


def test_a_pack_can_be_rejected_at_work_or_at_a_review_and_retried(owner):
    pack_id = owner.start("--no-wait")["id"]
    assert owner.json("reject", pack_id, "--reason", "Not now")["state"] == "rejected"
    first = owner.json("retry", pack_id)["review"]["revision"]
    owner.json("edit", pack_id, "--price", 12)
    assert owner.json("reject", pack_id, "--reason", "Too dear")["state"] == "rejected"
    retried = owner.json("retry", pack_id)
    assert listing_of(retried)["price"] == 12
    assert owner.run("approve", pack_id, "--revision", first).status == 2
    assert owner.run("retry", pack_id).status == 2
    assert "Too dear" in owner.run("history", pack_id).out


def test_wrong_use_is_explained(owner):
    for arguments, cause in [
        (["status", "nobody"], "no pack 'nobody'"),
        (["approve", "../../etc"], "no pack"),
        (["approve", "x", "--drop", ""], "artwork numbers"),
        (["edit", "x"], "what to change"),
        (["edit", "x", "--price", "free"], "'price'"),
        (["edit", "x", "--focus", "1:2,2"], "two numbers from 0 to 1"),
        (["reject", "x", "--reason", " "], "is empty"),
    ]:
        result = owner.run(*arguments)
        assert (result.status, cause in result.err) == (2, True), result.err


@pytest.mark.slow
def test_a_brand_in_the_theme_is_mended_everywhere_by_a_new_theme(owner):
    pack = owner.start(theme="Disney circles", status=1)
    mended = owner.json("edit", pack["id"], "--theme", "Quiet circles")
    assert hashes_in(mended["kit"]) == hashes_in(owner.start()["kit"])


@pytest.mark.slow
def test_a_flood_of_signals_continues_the_run_at_the_same_review(owner):
    pack = owner.start()

    async def flood(run):
        for number in range(700):
            await run.signal("approve", {"revision": f"stale {number}"})

    owner.workflow(pack["id"], flood)
    query = "SELECT count(*) FROM decisions WHERE pack_id = $1"
    eventually(lambda: owner.sql(query, pack["id"]) == [{"count": 700}], seconds=900)
    assert owner.json("status", pack["id"]) == pack
    assert owner.json("approve", pack["id"])["state"] == "done"
    assert "continued as a new run" in owner.run("history", pack["id"]).out
