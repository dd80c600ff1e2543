from decimal import Decimal

import pytest

from shopforge.agents.skills import load_skill
from shopforge.agents.writing import Handoff
from shopforge.messages.models import ModelSettings
from shopforge.vendors.claude import Claude
from shopforge.vendors.errors import RateLimitedError, ReplyLostError, SetupError, VendorDownError
from shopforge.vendors.requests import Question
from tests.vendors.claude import KEY, Stopped, error
from tests.vendors.server import LOSE_REPLY, Response

MODEL = ModelSettings().standard
QUESTION = Question(
    load_skill("publish-handoff").instructions, '{"findings": []}', (), Handoff, "low"
)


async def ask(url, key=KEY, model=MODEL):
    client = Claude(key, url)
    try:
        return await client.ask(model, QUESTION, 60)
    finally:
        await client.close()


async def test_the_text_follows_the_thinking_and_the_skill_is_cached(claude):
    (answer, first), (_, second) = await ask(claude.url), await ask(claude.url)
    assert Handoff.model_validate_json(answer.text).note == "The gates made 0 findings."
    skill_tokens = len(QUESTION.instructions) // 4
    assert first - second == skill_tokens * (Decimal("2.50") - Decimal("0.10")) / 1_000_000


async def test_a_cut_off_reply_keeps_its_stop_reason_and_its_cost(claude):
    claude.scripted["publish-handoff"].append(Stopped("max_tokens", '{"no'))
    answer, usd = await ask(claude.url)
    assert (answer.stop_reason, usd > 0) == ("max_tokens", True)


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (error(402, "billing_error", "Pay"), SetupError, "no credit"),
        (
            error(400, "invalid_request_error", "Your credit balance is too low"),
            SetupError,
            "no credit",
        ),
        (error(404, "not_found_error", "model"), SetupError, "does not know the model"),
        (error(529, "overloaded_error", "Overloaded"), VendorDownError, "529"),
        (error(429, "rate_limit_error", "Slow", **{"retry-after": 600}), RateLimitedError, "rate"),
        (Response(json={"sign in": "to this network"}), ReplyLostError, "could not be read"),
        (LOSE_REPLY, ReplyLostError, "lost"),
    ],
)
async def test_each_failure_is_sorted_and_never_retried(claude, fault, kind, words):
    claude.faults.append(fault)
    with pytest.raises(kind, match=words) as raised:
        await ask(claude.url)
    assert len(claude.requests) == 1
    assert getattr(raised.value, "seconds", 600) == 600


async def test_a_refused_key_is_not_repeated(claude):
    with pytest.raises(SetupError, match="refused the key") as refused:
        await ask(claude.url, key="hunter2")
    assert "hunter2" not in str(refused.value)
