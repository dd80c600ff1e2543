import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopforge.gates.waivers import with_waivers
from shopforge.messages.gates import Gate, Verdict
from shopforge.messages.pack.decisions import Approval, Edit, Rejection
from shopforge.messages.pack.pack import ArtSource, Choices, Naming, PackState, Waiver
from shopforge.messages.pack.prints import Fit, Framing
from shopforge.pack import decisions
from shopforge.pack.decisions import (
    RefusedError,
    asks_for_changes,
    check_rejection,
    read_decision,
    review_named,
)
from tests.support.packs import REVISION, a_pack, a_proposal, a_review, an_answer

BRAND = an_answer(Gate.ETSY_COMPLIANCE, Verdict.BLOCK, "title", "It names a brand.")
TOO_LONG = an_answer(Gate.ETSY_COMPLIANCE, Verdict.BLOCK, "title", "Too long.", waivable=False)

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from([*Edit.model_fields, "waive", "\0", "\ud800"]), inner)
    ),
    max_leaves=8,
)


def amended(pack, proposal, decision):
    return decisions.amended(pack, proposal, decision, datetime(2027, 1, 1, tzinfo=UTC))


@given(st.sampled_from(["approve", "edit", "reject"]), st.lists(json_values, max_size=2))
def test_any_signal_is_read_or_refused_in_words_that_postgres_can_store(name, arguments):
    try:
        stored = read_decision(name, json.dumps(arguments)).model_dump_json()
    except RefusedError as refusal:
        stored = str(refusal)
    assert "\0" not in stored.encode().decode()
    assert "\\u0000" not in stored


@pytest.mark.parametrize(
    "sent",
    [
        [],
        [REVISION],
        [{}],
        [{"revision": None}],
        [{"revision": REVISION}, {"revision": REVISION}],
        [{"revision": REVISION, "dorp": [3]}],
        [{"revision": REVISION, "drop": [True]}],
        [{"revision": REVISION, "waive": ["NO_SUCH_GATE"]}],
        [{"revision": REVISION, "note": "a\0b"}],
        [{"revision": REVISION, "note": "a\ud800b"}],
    ],
)
def test_a_malformed_approval_is_refused(sent):
    with pytest.raises(RefusedError):
        read_decision("approve", json.dumps(sent))


@pytest.mark.parametrize("revision", ["", "any", "1", "2-abc"])
def test_an_approval_must_name_the_open_revision(revision):
    with pytest.raises(RefusedError, match="not the latest version"):
        review_named(Approval(revision=revision), a_pack(), a_review())


def test_only_a_rejection_of_any_revision_reaches_a_working_pack():
    working = a_pack(state=PackState.WORKING)
    check_rejection(Rejection(revision="any"), working, None)
    with pytest.raises(RefusedError, match="is still working"):
        check_rejection(Rejection(revision=REVISION), working, a_review())
    with pytest.raises(RefusedError, match="is already approved"):
        check_rejection(Rejection(revision="any"), a_pack(state=PackState.DONE), a_review())


def test_only_a_bare_approval_approves():
    assert not asks_for_changes(Approval(revision=REVISION, note="Lovely"))
    assert asks_for_changes(Approval(revision=REVISION, drop=(1,)))
    assert asks_for_changes(Edit(revision=REVISION))


def test_an_edit_changes_only_what_it_names():
    before = Choices(
        title="Mine", link="https://example.com/a", framings={2: Framing(fit=Fit.CROP)}
    )
    edit = Edit(revision=REVISION, price="9.90", link="", framings={2: {"focus": (0.1, 0.2)}})
    assert amended(a_pack(choices=before), a_proposal(), edit) == Choices(
        title="Mine", price=Decimal("9.90"), framings={2: Framing(fit=Fit.CROP, focus=(0.1, 0.2))}
    )


def test_a_redo_raises_the_take_and_brings_a_dropped_pattern_back():
    pack = a_pack(source=ArtSource.PATTERNS, choices=Choices(dropped=(1, 2), takes={2: 1}))
    choices = amended(pack, a_proposal(kept=(3,)), Approval(revision=REVISION, redo=(2, 2)))
    assert (choices.dropped, choices.takes) == ((1,), {2: 2})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"drop": (4,)}, "no artwork 4"),
        ({"drop": (0,)}, "no artwork 0"),
        ({"drop": (1, 2, 3)}, "every artwork"),
        ({"drop": (1,), "keep": (1,)}, "dropped and also kept"),
        ({"keep": (1,)}, "already kept"),
        ({"redo": (1,)}, "own art cannot be redone"),
        ({"framings": {9: {}}}, "no artwork 9"),
        ({"prompts": {1: "A fern"}}, "Only generated art"),
        ({"hero": "attic"}, "hall, study"),
    ],
)
def test_an_impossible_edit_names_its_cause(fields, cause):
    with pytest.raises(RefusedError, match=cause):
        amended(a_pack(), a_proposal(), Edit(revision=REVISION, **fields))


def test_a_waiver_covers_the_finding_that_was_shown_and_no_later_one():
    approval = Approval(revision=REVISION, waive=(Gate.ETSY_COMPLIANCE,), note="Licensed")
    waivers = amended(a_pack(), a_proposal(BRAND), approval).waivers
    later = BRAND.but(reason="It names another brand.")
    waived, still_blocked = with_waivers([BRAND, later], waivers)
    assert (waived.verdict, waived.remedy) == (Verdict.FLAG, "You waived this: Licensed")
    assert still_blocked == later


@pytest.mark.parametrize(
    ("answers", "note", "cause"),
    [
        ([BRAND], "", "needs your reason"),
        ([BRAND, TOO_LONG], "x", "cannot be"),
        ([], "x", "nothing"),
    ],
)
def test_a_waiver_is_refused(answers, note, cause):
    approval = Approval(revision=REVISION, waive=(Gate.ETSY_COMPLIANCE,), note=note)
    with pytest.raises(RefusedError, match=cause):
        amended(a_pack(), a_proposal(*answers), approval)


def test_a_waiver_ends_with_the_image_that_it_was_for():
    failed = an_answer(Gate.VISUAL_SCORE, Verdict.BLOCK, "artwork 3 (3.jpg)")
    waivers = (Waiver(finding=failed, reason="Fine"), Waiver(finding=BRAND, reason="Licensed"))
    pack = a_pack(source=ArtSource.GEMINI, choices=Choices(waivers=waivers))
    assert (
        amended(pack, a_proposal(), Approval(revision=REVISION, redo=(3,))).waivers == waivers[1:]
    )


def test_a_spare_cannot_be_all_that_is_left_of_a_plan():
    pack = a_pack(source=ArtSource.GEMINI, choices=Choices(dropped=(4,)))
    with pytest.raises(RefusedError, match="every artwork"):
        amended(pack, a_proposal(stage="plan"), Edit(revision=REVISION, drop=(1, 2, 3), keep=(4,)))


@pytest.mark.parametrize(
    ("typed", "renamed"),
    [
        ("", "Royal fern, Quiet circles"),
        ("Lady Fern in green", "Royal fern in green"),
        ("Woodland", "Royal fern, Woodland"),
        ("oak " * 49 + "oak", "Royal fern, oak oak"),
    ],
)
def test_renaming_a_single_changes_its_theme_even_once_that_was_edited(typed, renamed):
    pack = a_pack(choices=Choices(theme=typed, naming=Naming(title="Lady fern")))
    for name in ("Moss", "Royal fern"):
        edit = Edit(revision=REVISION, names={1: name})
        pack = pack.but(choices=amended(pack, a_proposal(), edit))
    assert pack.theme.startswith(renamed)
    assert Choices.model_validate(pack.choices.model_dump()) == pack.choices


@pytest.mark.parametrize(
    ("changes", "is_reworded"),
    [
        ({"price": 9, "title": "Ferns", "note": "Dearer"}, True),
        ({"tags": ()}, True),
        ({"price": 9, "drop": (1,)}, False),
        # The same link again asks for it to be checked again.
        ({"price": 9, "link": "https://example.com/set"}, False),
        ({"note": "What `retry` sends"}, False),
    ],
)
def test_only_new_words_or_a_new_price_leave_the_rest_of_a_kit_alone(changes, is_reworded):
    pack, edit = a_pack(), Edit(revision=REVISION, **changes)
    edited = pack.but(choices=amended(pack, a_proposal(), edit))
    assert edited.choices.is_reworded is is_reworded
    assert edited.without_words() == pack or not is_reworded
    assert not amended(pack, a_proposal(kit=None), edit).is_reworded
