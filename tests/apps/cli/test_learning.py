"""`skills`, `report` and an automatic approval, as the owner meets them."""

import json
import uuid

import pytest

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
        (("add", "write-pins", " "), "from 1 to 500"),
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
    assert "dormant: it awaits an ANTHROPIC_API_KEY." in text
    assert owner.json("skills", "evolve")["held"] == ""


def test_a_narrative_is_paid_for_once_and_the_figures_stand_without_one(studio, claude):
    studio.json("report", "--no-narrative")
    studio.sql(
        "INSERT INTO autonomy_entries (capability, key, mark, detail) "
        "VALUES ('pins', 'k', 'clean', '')"
    )
    assert studio.json("report", "--no-narrative")["narrative"]["state"] == "dormant"
    assert not claude.asked_of("reflect")
    invented = {"observations": ["Sales rose 987654%."], "actions": []}
    claude.scripted["reflect"].append(invented)
    first = studio.json("report")["narrative"]
    assert "987654% is not in the data" in claude.asked_of("reflect")[1].data["rejection"]
    assert first["actions"][0]["action"] == "Make another pack."
    assert first["briefing"] in " ".join(studio.run("report").out.split())
    assert len(claude.asked_of("reflect")) == 2


@pytest.mark.slow
def test_a_trusted_plan_goes_straight_to_the_art_review(studio):
    studio.home.settings_file.write_text(STUDIO_TOML.replace("enabled = false", "enabled = true"))
    studio.json("skills", "list")
    studio.sql("DELETE FROM autonomy_entries")
    studio.sql("UPDATE rules SET state = 'retired' WHERE state = 'on_trial'")

    def start():
        return studio.json("start", "Ferns", "--count", 1, "--id", f"a{uuid.uuid4().hex[:8]}")

    for _ in range(5):
        pack = start()
        assert pack["review"]["kind"] == "plan"
        studio.json("approve", pack["id"])
    pack = start()
    assert pack["review"]["kind"] == "art"
    assert any("approved automatically" in note for note in pack["notes"])
    report = studio.json("report", "--no-narrative")
    assert pack["id"] in report["autonomy"]["automatic"][0]["detail"]
    studio.json("reject", pack["id"], "--reason", "Not what I meant.")
    assert start()["review"]["kind"] == "plan"
