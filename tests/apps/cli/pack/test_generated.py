"""Packs with keys, against fake servers for Gemini and Claude."""

import json
import os
import signal
import uuid
from pathlib import Path

import pytest
from PIL import Image

from shopforge.listing.etsy_rules import AI_DISCLOSURE, ROOMS_NOTICE
from shopforge.messages.pack.advice import ArtScores
from tests.support.owner import art_folder, eventually, gates_of, painting
from tests.vendors import claude as claude_api
from tests.vendors import gemini as gemini_api
from tests.vendors.claude_replies import TAGS
from tests.vendors.fixtures import KEYS, STUDIO_TOML
from tests.vendors.server import LOSE_REPLY


def planned(studio, *prompts, options=(), status=0):
    """A pack at its plan review, with the owner's own prompts."""
    pack_id = f"g{uuid.uuid4().hex[:8]}"
    file = studio.home.root / "prompts.txt"
    file.write_text("\r\n\r\n".join(prompts), encoding="utf-8-sig")
    return studio.json(
        "start", "Ferns", "--prompts", file, "--id", pack_id, *options, status=status
    )


def kept_of(pack):
    return {artwork["number"]: artwork["kept"] for artwork in pack["artworks"]}


def kit_file(pack, name):
    return json.loads((Path(pack["kit"]) / name).read_text())


def only_key(studio, name):
    studio.home.keys_file.write_text(next(line for line in KEYS.split() if line.startswith(name)))


def test_from_a_theme_to_an_approved_kit(studio, gemini, claude, tmp_path):
    painting(5, 300, 300).save(tmp_path / "look.png")
    brief = ("--count", 2, "--palette", "sage", "--reference", tmp_path / "look.png")
    pack = studio.json("start", "Spring botanical herbarium", *brief, "--id", "ferns")
    assert pack["review"]["kind"] == "plan"
    assert [prompt["spare"] for prompt in pack["prompts"]] == [False, False, True]
    assert 0 < pack["cost_usd"] < pack["estimate_usd"]["least"] < pack["estimate_usd"]["most"]
    assert any("Etsy's five files will hold 2 artworks" in note for note in pack["notes"])
    (concept,) = claude.asked_of("plan-pack")
    assert (concept.data["brief"]["palette"], len(concept.images)) == ("sage", 1)
    assert (
        studio.json("edit", "ferns", "--prompt", "2:Pikachu", status=1)["review"]["kind"]
        == "blocked"
    )
    assert studio.run("approve", "ferns").status == 1
    studio.json("edit", "ferns", "--prompt", "2:A fern in rain")
    assert (len(claude.asked), gemini.asked) == (2, [])

    pack = studio.json("approve", "ferns")
    assert (pack["review"]["kind"], kept_of(pack)) == ("art", {1: True, 2: True})
    assert [artwork["score"] for artwork in pack["artworks"]] == [4, 4]
    assert len(list((Path(pack["kit"]) / "art").iterdir())) == len(gemini.asked) == 2
    assert [len(asked.images) for asked in gemini.asked] == [1, 1]
    assert not any("rain" in asked.text for asked in claude.asked_of("inspect-art"))
    assert {asked.data["style"] for asked in claude.asked_of("inspect-art")} == {
        "Ink on cream.",
        "",
    }
    assert (
        len(claude.asked_of("inspect-set")[0].images),
        len(gates_of(pack, "PACK_COHESION", "pass")),
    ) == (2, 1)
    assert [image.size for image in claude.asked_of("inspect-corners")[0].images] == [
        (800, 800)
    ] * 5
    assert "PROMPT_LINT" in studio.run("approve", "ferns", "--redo", 1, "--note", "Add Pikachu").err
    assert (
        studio.json("approve", "ferns", "--redo", 1, "--note", "Paler.")["review"]["kind"] == "art"
    )
    assert (len(gemini.asked), "As the owner would have it" in gemini.asked[-1].prompt) == (3, True)

    claude.scripted["write-listing"].extend(
        [
            {"title": "Hand-Painted Ferns, Set of 9", "opening": "Ferns.", "tags": TAGS},
            {"title": "Ferns", "opening": "Straight from my sketchbook.", "tags": TAGS},
        ]
    )
    claude.scripted["inspect-photos"].append({"faults": [{"photo": 2, "fault": "A white fringe."}]})
    pack = studio.json("approve", "ferns")
    listing = kit_file(pack, "listing.json")
    assert (pack["review"]["kind"], listing["title"]) == (
        "listing",
        "Spring botanical herbarium in Ink",
    )
    _, after_gates, after_checker = (asked.data for asked in claude.asked_of("write-listing"))
    assert "Hand-Painted" in after_gates["rejection"]
    assert "Set of 9" in after_gates["rejection"]
    used = {rule["text"] for rule in pack["memory"]["rules"]}
    for told in (after_gates, claude.asked_of("direct-photos")[0].data):
        assert {rule["insight"] for rule in told["memory"]["rules"]} <= used
    assert after_checker["objections_to_last_draft"][0]["quote"] == "my sketchbook"
    assert AI_DISCLOSURE in listing["description"]
    assert [gate["subject"] for gate in gates_of(pack, "PHOTO_LAYOUT", "flag")] == [
        "photos/02-gallery.jpg"
    ]
    assert "A white fringe." in claude.asked_of("publish-handoff")[-1].text
    assert len({opinion["persona"] for opinion in pack["buyer_panel"]}) == 3
    assert "strong" in gates_of(pack, "BUYER_PANEL", "pass")[0]["detail"]
    first, second = kit_file(pack, "authorship.json")["artworks"]
    assert [(t["cause"], t["prompt_written_by"]) for t in first["takes"]] == [
        ("plan", "model"),
        ("redo", "model, from the owner's note"),
    ]
    assert (second["takes"][0]["prompt"], second["owners_choice"]) == ("A fern in rain", "kept")
    assert (Path(pack["kit"]) / first["file"]).exists()
    assert [(each["choice"], each["note"]) for each in first["owners_decisions"]] == [
        ("redo", "Paler.")
    ]
    assert second["title"] == "Spring botanical herbarium no. 2"
    assert second["takes"][0]["prompt_replaces"].startswith("Ink on cream.")

    done = studio.json("approve", "ferns")
    costs = studio.json("costs", "ferns")
    assert (done["state"], done["cost_usd"]) == ("done", costs["total_usd"])
    assert sum(line["calls"] for line in costs["lines"]) == len(gemini.asked) + len(claude.asked)
    assert {each["error"] for each in studio.json("replay", "ferns")} == {None}


def test_many_failures_are_revised_for_a_bounded_number_of_rounds(studio, gemini, claude):
    pack_id = planned(studio, "A flawed fern", "A flawed and stubborn fern")["id"]
    pack = studio.json("approve", pack_id)
    assert kept_of(pack) == {1: True, 2: False, 3: True}
    assert len(gemini.asked) == 2 + 2 + 1 + 1
    assert "two stems merge" in claude.asked_of("revise-prompts")[0].data["failed"][0]["findings"]
    query = "SELECT outcome FROM episodes WHERE pack_id = $1 AND category = 'reflexion' ORDER BY id"
    first, _ = (json.loads(row["outcome"])["changes"] for row in studio.sql(query, pack_id))
    assert [(c["change"], c["score_before"], c["score_after"]) for c in first] == [
        ("Fewer parts.", 2.56, 4),
        ("Fewer parts.", 2.56, 2.56),
    ]
    assert (Path(pack["kit"]) / "left-out").is_dir()
    shown = studio.run("status", pack_id).out
    assert "Its diagnosis: Too intricate." in shown and "memory spot-check" in shown
    check = studio.json("memory", "spot-check")
    names = [picture["name"] for picture in check["pictures"]]
    assert (check["pack"], len(names)) == (pack_id, 3 + 2)
    assert max(Image.open(check["pictures"][0]["file"]).size) == 2000
    assert studio.json("memory", "spot-check", "--no", ",".join(names))["pack"] != pack_id
    assert "give your reason" in studio.run("edit", pack_id, "--keep", 2).err
    pack = studio.json("edit", pack_id, "--keep", 2, "--drop", 3, "--note", "I like it")
    assert (kept_of(pack), len(gemini.asked)) == ({1: True, 2: True, 3: False}, 6)


def test_a_few_failures_are_topped_up_from_the_spares(studio, gemini, claude):
    pack = studio.json("approve", planned(studio, "A fern", "A moss", "A signed reed")["id"])
    assert kept_of(pack) == {1: True, 2: True, 3: False, 4: True}
    assert "bottom-right: a monogram" in gates_of(pack, "CORNER_SIGNATURE", "block")[0]["detail"]
    assert (len(gemini.asked), claude.asked_of("revise-prompts")) == (4, [])


def test_with_gemini_alone_the_owner_judges_and_bad_replies_are_caught(studio, gemini, claude):
    only_key(studio, "GEMINI")
    studio.home.settings_file.write_text(f"{STUDIO_TOML}\n[budget]\nrevision_rounds = 1")
    pack_id = planned(
        studio, "An unsafe fern", "A stunted fern", "A chatty fern", options=["--upscale"]
    )["id"]
    gemini.faults.extend([gemini_api.rate_limit("1s"), LOSE_REPLY])
    pack = studio.json("approve", pack_id)
    assert kept_of(pack) == {1: False, 2: False, 3: False, 4: True}
    blocks = " ".join(gate["detail"] for gate in gates_of(pack, "TECHNICAL_SPEC", "block"))
    assert all(cause in blocks for cause in ("IMAGE_SAFETY", "848x1264", "I can't draw that"))
    assert gates_of(pack, "PACK_PASS_RATE", "flag")
    assert (pack["to_look_at"], bool(gates_of(pack, "VISUAL_SCORE", "not_run"))) == ([4], True)
    assert "for Gemini's rate limit" in studio.run("history", pack_id).out
    (line,) = studio.json("costs", pack_id)["lines"]
    assert (line["calls"], line["lost"]) == (3 + 1 + 3 + 1, 1)

    studio.json("approve", pack_id, "--redo", 4, "--note", "Paler")
    edit = gemini.asked[-1]
    assert ('"Paler"' in edit.prompt, [max(image.size) for image in edit.images]) == (True, [2000])

    pack = studio.json("approve", pack_id)
    assert gates_of(pack, "BUYER_PANEL", "not_run")
    assert Image.open(next(Path(pack["kit"]).glob("prints/*/2x3.jpg"))).size == (6000, 9000)
    assert claude.requests == []


def test_with_claude_alone_own_art_is_judged_but_never_left_out(studio, gemini, claude, tmp_path):
    only_key(studio, "ANTHROPIC")
    assert "GEMINI_API_KEY" in studio.run("start", "Ferns").err
    scores = dict.fromkeys(ArtScores.model_fields, 2)
    claude.scripted["inspect-art"].append({"findings": ["It is muddy."], "scores": scores})
    claude.scripted["write-listing"].append(claude_api.Stopped("refusal"))
    pack = studio.json("start", "Quiet circles", "--art", art_folder(tmp_path, 1), "--no-ai")
    assert (pack["review"]["kind"], kept_of(pack), pack["to_look_at"]) == (
        "listing",
        {1: True},
        [1],
    )
    assert "It is muddy" in gates_of(pack, "VISUAL_SCORE", "flag")[0]["detail"]
    assert any("comes from the template" in note for note in pack["notes"])
    assert gemini.requests == []


def test_at_its_budget_a_pack_waits_and_then_buys_nothing_twice(studio, gemini):
    only_key(studio, "GEMINI")
    pack = planned(studio, "A fern", "A moss", options=["--budget", "0.10"])
    assert gates_of(pack, "BUDGET", "flag")
    held = studio.json("approve", pack["id"], status=1)
    assert (held["review"]["kind"], len(gemini.asked)) == ("blocked", 1)
    assert (held["cost_usd"], bool(gates_of(held, "BUDGET", "block"))) == (0.0533, True)
    assert "--budget" in held["next"]
    assert studio.run("approve", pack["id"], "--waive", "BUDGET", "--note", "Go").status == 2

    studio.home.settings_file.write_text(f"{STUDIO_TOML}\n[budget]\nper_day_usd = 0.01")
    assert "daily budget" in studio.json("edit", pack["id"], "--budget", 1, status=1)["error"]
    assert len(gemini.asked) == 1
    studio.home.settings_file.write_text(STUDIO_TOML)
    assert (studio.json("retry", pack["id"])["review"]["kind"], len(gemini.asked)) == ("art", 2)


def test_a_bad_key_stops_at_once_and_a_good_one_sets_the_pack_going(studio, claude):
    studio.home.keys_file.write_text(KEYS.replace(claude_api.KEY, "hunter2"))
    held = planned(studio, "A fern", status=1)
    assert (held["review"]["kind"], len(claude.requests)) == ("blocked", 1)
    assert "Anthropic refused the key" in held["error"]
    doctor = {finding["name"]: finding for finding in studio.json("doctor", "--live", status=1)}
    assert (doctor["anthropic"]["status"], doctor["gemini"]["status"]) == ("problem", "ok")
    written = studio.run("history", held["id"]).out + (studio.home.logs / "worker.log").read_text()
    assert "hunter2" not in written + json.dumps(held) + json.dumps(doctor)

    studio.home.keys_file.write_text(KEYS)
    eventually(
        lambda: (
            (studio.run("status", held["id"], "--json").json["review"] or {}).get("kind") == "plan"
        )
    )


@pytest.mark.slow
@pytest.mark.parametrize(("death", "repeated"), [(signal.SIGKILL, 2), (signal.SIGTERM, 0)])
def test_a_dying_worker_repeats_at_most_the_calls_in_flight(studio, gemini, death, repeated):
    only_key(studio, "GEMINI")
    pack_id = planned(studio, "A fern", "A stunted moss", "A stunted reed")["id"]
    studio.json("approve", pack_id)
    already = len(gemini.asked)
    gemini.answering.clear()
    studio.json("approve", pack_id, "--redo", "2,3", "--no-wait")
    eventually(lambda: len(gemini.asked) == already + 2)
    log = studio.home.logs / "worker.log"
    stops = log.read_text().count("Stopping")
    os.kill(studio.endpoints.pids["worker"], death)
    eventually(lambda: death == signal.SIGKILL or log.read_text().count("Stopping") > stops)
    gemini.answering.set()
    assert studio.json("status", pack_id, "--wait")["review"]["kind"] == "art"
    assert len(gemini.asked) == already + 2 + repeated
    assert studio.json("costs", pack_id)["lines"][0]["lost"] == repeated


@pytest.mark.slow
def test_rooms_join_the_library_and_the_listing_owns_up_to_them(studio, gemini, tmp_path):
    (room,) = studio.json("scenes", "make", "a sunlit nursery")
    try:
        assert studio.json("scenes", "list") == [room]
        assert Image.open(room["file"]).size == (2048, 2048)
        pack = studio.json("start", "Nursery", "--art", art_folder(tmp_path, 1), "--no-ai")
        assert ROOMS_NOTICE in kit_file(pack, "listing.json")["description"]
        assert gates_of(pack, "GREEN_BLEED_BLOCKER", "pass")
    finally:
        assert studio.run("scenes", "remove", room["name"]).status == 0
    assert studio.json("scenes", "list") == []
    gemini.faults.append(gemini_api.error(402, "FAILED_PRECONDITION", "Prepay"))
    broke = studio.run("scenes", "make", "a hall")
    assert (broke.status, "no credit" in broke.err) == (1, True)


def test_an_earlier_take_can_come_back_under_another_name(studio, gemini, claude):
    claude.scripted["inspect-corners"].append(claude_api.Stopped("refusal"))
    pack = studio.json("approve", planned(studio, "An oak")["id"])
    assert (bool(gates_of(pack, "CORNER_SIGNATURE", "not_run")), pack["to_look_at"]) == (True, [1])
    folder = Path(pack["kit"])
    good = next(folder.glob("art/*")).read_bytes()
    assert kept_of(studio.json("edit", pack["id"], "--prompt", "1:An unsafe oak", status=1)) == {
        1: False
    }
    assert (folder / "earlier/01-take-1.jpg").read_bytes() == good
    assert "no take 2" in studio.run("edit", pack["id"], "--take", "1:2").err
    assert kept_of(studio.json("edit", pack["id"], "--take", "1:1", "--name", "1:Old oak")) == {
        1: True
    }
    assert ((folder / "art/01-old-oak.jpg").read_bytes(), len(gemini.asked)) == (good, 2)


def test_a_held_pack_shows_its_paid_art_and_has_ways_out(studio, gemini, claude):
    pack_id = planned(studio, "An oak", "An elm")["id"]
    gemini.faults.extend([None, gemini_api.error(400, "INVALID_ARGUMENT", "No")])
    claude.faults.extend([claude_api.error(402, "billing_error", "Pay")] * 20)
    held = studio.json("approve", pack_id, status=1)
    (paid,) = Path(held["kit"]).glob("art/*")
    made = int(paid.name[:2])
    assert "no credit" in studio.json("retry", pack_id, "--drop", 3 - made, status=1)["error"]
    pack = studio.json("edit", pack_id, "--without-claude")
    assert (pack["review"]["kind"], kept_of(pack)) == (
        "art",
        {made: True, 3 - made: False, 3: True},
    )
    assert len(gates_of(pack, "VISUAL_SCORE", "not_run")) == 2


def test_a_long_wait_is_shown_and_retry_ends_it(studio, gemini):
    pack_id = planned(studio, "An unsafe oak")["id"]
    gemini.faults.append(gemini_api.rate_limit("86400s"))
    studio.json("approve", pack_id, "--no-wait")
    eventually(
        lambda: "for Gemini's rate limit" in (studio.json("status", pack_id)["progress"] or "")
    )
    assert studio.json("retry", pack_id)["review"]["kind"] == "art"
