"""`skills`, `report` and an automatic approval, as the owner meets them."""

import json
import uuid

import pytest

from services.learning.autonomy import LAST_BY_HAND
from tests.vendors.fixtures import STUDIO_TOML


def test_the_owner_adds_a_line_finds_it_exports_it_and_rolls_it_back(owner, tmp_path):
    line = f"Name the room, as in Été {uuid.uuid4().hex}."
    edit = owner.json("skills", "add", "write-pins", line)
    assert line in owner.json("skills", "show", "write-pins")["instructions"]
    assert f"+- {line}" in owner.run("skills", "diff", "write-pins").out
    assert f"+- {line}" in owner.run("skills", "explain", edit["id"]).out
    assert "1 applied" in owner.run("skills", "list").out
    (found,) = owner.json("skills", "search", "ETE", line.split()[-1])
    assert (found["skill"], found["edit_id"]) == ("write-pins", edit["id"])

    owner.json("skills", "export", tmp_path)
    assert line in (tmp_path / "write-pins" / "SKILL.md").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "edits.json").read_bytes())[0] == edit
    assert "there already" in owner.json("skills", "export", tmp_path, status=2)["error"]

    assert owner.json("skills", "rollback", edit["id"])["state"] == "rolled_back"
    assert owner.json("skills", "diff", "write-pins") == {"diff": ""}
    assert (
        "cannot be rolled back" in owner.json("skills", "rollback", edit["id"], status=2)["error"]
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("add", "write-pins", "Publish it."), "no skill may publish"),
        (("add", "write-pins", " "), "Enter the text."),
        (("add", "write-pins", "long " * 150), "from 1 to 500"),
        (("add", "../write-pins", "Be brief."), "no skill '../write-pins'"),
        (("approve", 10**30), "There is no edit"),
        (("reject", 1, "--reason", "\x07"), "control character"),
    ],
)
def test_unusable_input_is_named(owner, arguments, said):
    assert said in owner.json("skills", *arguments, status=2)["error"]


def test_with_no_key_the_report_has_figures_and_no_narrative(owner):
    assert owner.json("report")["narrative"]["state"] == "dormant"
    text = owner.run("report").out
    assert text.startswith("Waiting for you")
    assert "Nothing yet. It needs an ANTHROPIC_API_KEY." in text
    assert owner.json("skills", "evolve")["held"] == ""


def vouch_for(shop, kind, count):
    """As if the owner had approved that many unchanged, and nothing else."""
    shop.json("skills", "list")
    shop.sql("DELETE FROM autonomy_entries WHERE capability = $1", kind)
    shop.sql(
        "INSERT INTO autonomy_entries (capability, key, mark, detail) "
        "SELECT $1, n::text, 'clean', '' FROM generate_series(1, $2) AS n",
        kind,
        count,
    )


def test_with_a_key_the_report_ends_in_a_narrative_that_invents_no_number(studio, claude):
    vouch_for(studio, "pins", 1)
    claude.scripted["reflect"].append({"observations": ["Sales rose 987654%."], "actions": []})
    text = studio.run("report").out
    assert "987654% is not in the data" in claude.asked_of("reflect")[1].data["rejection"]
    assert "1. Make another pack." in text
    assert "987654" not in text


def test_a_consolidation_ends_by_proposing_a_ripe_rule_as_an_edit(studio):
    style = f"style{uuid.uuid4().hex[:8]}x"
    rule = studio.json("memory", "add", "Name the room.", "--scope", "copy", "--style", style)
    studio.sql(
        "UPDATE rules SET supporting = 6, confidence = 0.875, "
        "created_at = now() - interval '8 days' WHERE id = $1",
        rule["id"],
    )
    studio.sql("UPDATE episodes SET consolidated_at = now()")
    (edit_id,) = studio.json("memory", "consolidate")["new_edits"]
    edit = studio.json("skills", "explain", edit_id)
    assert (edit["rule_id"], edit["state"]) == (rule["id"], "waiting")
    assert edit["text"] == f'Only where the style is like "{style}". Remember this: Name the room.'
    studio.json("memory", "retire", rule["id"])


@pytest.mark.slow
def test_a_trusted_plan_goes_straight_to_the_art_review(studio):
    studio.home.settings_file.write_text(
        STUDIO_TOML.replace("enabled = false", "enabled = true") + "\n[trials]\nat_once = 0\n"
    )
    vouch_for(studio, "plan", 4)
    (prompts := studio.home.root / "prompts.txt").write_text("A fern in rain")

    def start():
        return studio.json(
            "start", "Ferns", "--prompts", prompts, "--id", f"a{uuid.uuid4().hex[:8]}"
        )

    fifth = start()
    assert LAST_BY_HAND in fifth["notes"]
    studio.json("approve", fifth["id"])
    pack = start()
    assert pack["review"]["kind"] == "art"
    assert any("approved automatically" in note for note in pack["notes"])
    report = studio.json("report", "--no-narrative")
    assert pack["id"] in report["autonomy"]["automatic"][0]["detail"]
    assert report["narrative"]["state"] == "dormant"
    studio.json("reject", pack["id"], "--reason", "Not what I meant.")
    assert start()["review"]["kind"] == "plan"
