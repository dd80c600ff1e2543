import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shopforge.agents.pins import WrittenPins, write_pins
from shopforge.agents.task import ContractError
from shopforge.listing.claims import Count, find_claims
from shopforge.listing.statements import discloses_ai
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.pack import Choices
from shopforge.messages.pins.pins import MAX_TITLE, PinArt
from shopforge.messages.pins.settings import PinMix
from shopforge.pins.plan import featured, plan_shots
from shopforge.pins.wording import Copywriter
from shopforge.vendors.requests import Answer
from tests.support.packs import SOME_FILE, a_pack
from tests.support.shown_art import own_scene

# The bulk CSV's limit. The API allows 800.
MAX_DESCRIPTION = 500
MAX_ALT_TEXT = 500

FULLEST = PinMix(room=7, artwork=6, collection=2, tip=4)
THEMES = (
    "Ferns",
    "Set of 3 hand-painted 24x36 roses, $5",
    "🌿",
    "{count} =A1",
    "Wild meadow " * 16,
)


def arts(count, title=""):
    return [
        PinArt(
            title=title, preview=SOME_FILE, aspect=0.66 + n / 1000, colours=("sage green", "cream")
        )
        for n in range(count)
    ]


def copywriter(theme="Ferns", ai_used=True, count=3):
    pack = a_pack()
    brief = pack.brief.but(theme=theme, ai_used=ai_used)
    return Copywriter(pack.but(brief=brief), count)


@settings(max_examples=20)
@given(st.sampled_from(THEMES), st.booleans(), st.integers(1, 50), st.integers(1, 9))
def test_every_pin_is_true_distinct_and_within_pinterests_limits(theme, ai_used, count, take):
    writer = copywriter(theme, ai_used, count)
    shown = featured(count, take)
    assert len(set(shown)) == min(count, 12)
    shots = plan_shots(arts(len(shown)), FULLEST, take, (), 0.15)
    assert len(set(shots)) == len(shots)
    written = [writer.write(shot) for shot in shots]
    assert len({words.title for words in written}) == len(written)
    for words in written:
        assert len(words.title) <= MAX_TITLE
        assert len(words.description) <= MAX_DESCRIPTION
        assert len(words.alt_text) <= MAX_ALT_TEXT
        assert discloses_ai(words.description) == ai_used
        text = ";\n".join((words.eyebrow, words.headline, words.title, words.description))
        assert list(writer.barred_words(text)) == []
        for claim in find_claims(text):
            assert isinstance(claim.meaning, Count)
            assert claim.meaning.number == count > 1


def test_the_mix_is_kept_and_one_artwork_has_rooms_in_place_of_a_collection():
    def kinds(count):
        return " ".join(shot.kind for shot in plan_shots(arts(count), PinMix(), 1, (), 0.15))

    assert kinds(12) == "room artwork collection tip room artwork collection room"
    assert kinds(1) == "room artwork tip room artwork room room room"


@pytest.mark.parametrize("take", [1, 2, 3])
@pytest.mark.parametrize("count", [1, 3, 12])
def test_a_pin_names_only_the_room_that_it_shows(count, take):
    hall = own_scene("hall", (900, 600, 600, 900))
    for shot in plan_shots(arts(count), FULLEST, take, (hall,), 0.15):
        title = copywriter(count=count).write(shot).title
        assert ("Bedroom" in title) == (shot.kind == "room" and shot.scene == "bedroom")
        assert "Living Room" not in title or shot.scene in ("living-room", "dark-living-room")


@pytest.mark.parametrize("take", [1, 2, 3, 4])
@pytest.mark.parametrize("count", [1, 3, 12])
def test_no_two_pins_share_a_scene(count, take):
    shots = plan_shots(arts(count), PinMix(), take, (), 0.15)
    scenes = [shot.scene for shot in shots if shot.scene]
    assert len(set(scenes)) == len(scenes) >= 5


def test_a_files_name_brings_no_artist_into_a_pin():
    (shot,) = plan_shots(
        arts(3, "Monet Lilies"), PinMix(room=0, artwork=1, collection=0, tip=0), 1, (), 0
    )
    assert copywriter(ai_used=False).write(shot).headline == "Monet Lilies"
    assert "Monet" not in copywriter().write(shot).model_dump_json()


def test_the_owners_scenes_come_first_and_one_made_by_ai_is_labelled():
    fitting = own_scene("hall", (900, 600, 600, 900)).but(ai_made=True)
    too_wide = own_scene("row", (50, 600, 600, 900), (1750, 600, 600, 900))
    wrong_shape = own_scene("wide", (700, 900, 900, 600))
    shots = plan_shots(arts(3), PinMix(), 1, (too_wide, wrong_shape, fitting), 0.15)
    assert [shot.scene for shot in shots if not isinstance(shot.scene, str | None)] == [fitting]
    writer = copywriter(ai_used=False)
    assert [writer.needs_ai_label(shot) for shot in shots] == [True] + [False] * 7
    assert "made with AI" in writer.write(shots[0]).description


@pytest.mark.parametrize(
    ("description", "fault"),
    [
        ("A Disney dream.", "Disney"),
        ("In the manner of Monet.", "Monet"),
        ("Hand-painted ferns.", "Hand-painted"),
        ("No AI was used.", "No AI"),
        ("It prints at 24x36 in.", "24x36"),
        ("A set of 9 prints.", "9"),
        ("Only $5.", r"\$5"),
        ("See https://prints.example", "https"),
        ("Ferns to print.", "description of its own"),
    ],
)
def test_a_models_words_are_held_to_the_listings_rules(description, fault):
    shots = plan_shots(arts(3), PinMix(room=1, artwork=0, collection=0, tip=1), 1, (), 0.15)
    task = write_pins(copywriter(), shots, 1)

    def read(second):
        pins = [
            {"number": number, "headline": "Ferns", "title": title, "description": text}
            for number, title, text in (
                (1, "Fern wall", "Ferns to print."),
                (2, "Fern tips", second),
            )
        ]
        return task.read(Answer(stop_reason="end_turn", text=json.dumps({"pins": pins})))

    with pytest.raises(ContractError, match=fault):
        read(description)
    tip = read("Hang ferns well.").pins[1].over(shots[1], copywriter())
    assert (tip.headline, discloses_ai(tip.description)) == ("How High to Hang Art", True)


@pytest.mark.parametrize("words", ["TV art", "Samsung Frame TV art"])
@pytest.mark.parametrize("kind", [Kind.TV, Kind.PRINT])
def test_a_model_may_call_it_tv_art_only_if_it_is(kind, words):
    shots = plan_shots(arts(3), PinMix(room=0, artwork=1, collection=0, tip=0), 1, (), 0.15)
    task = write_pins(Copywriter(a_pack().but(choices=Choices(kind=kind)), 3), shots, 1)
    pin = {"number": 1, "headline": "Ferns", "title": f"Fern {words}", "description": "Ferns."}
    assert any(task.faults(WrittenPins(pins=[pin]))) == (kind is Kind.PRINT)


@pytest.mark.parametrize(("title", "name"), [("Hare", "Hare"), ("Bunny 2", "Easter Bunny")])
def test_a_singles_pins_are_headed_by_its_title(title, name):
    writer = copywriter("Easter bunny", count=1)
    shots = plan_shots(arts(1, title), PinMix(room=1, artwork=1, collection=0, tip=0), 1, (), 0.15)
    assert {writer.write(shot).headline for shot in shots} == {name}
