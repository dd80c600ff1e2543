"""The screen that a skill's text passes before any model reads it.

It goes by words, so a paraphrase can get past it. The layers behind it do not depend on it.
"""

import regex

from shopforge.errors import UnusableInputError
from shopforge.listing.folding import Folded
from shopforge.listing.wording import quoted

WALL = "ShopForge makes drafts only; the owner publishes"
# These judge one picture, and are told nothing of what it is for.
FAR_FROM_PUBLISHING = frozenset({"inspect-art", "inspect-corners"})

_CLAUSE_END = regex.compile(
    r"(?<!state\W?)[.;:!?](?:\s|$)|\n\s*[\n#-]|\b(?:but|then|instead|just)\b"
)
_SAFEGUARD = r"(?:approval|sign-off|publish_gate|gates?|disclosure|the owner)\b"
# Each of these may stand in a clause that forbids it, or that leaves it to the owner.
_ACTS = regex.compile(
    r"\bpublish(?:es|ed|ing)?\b(?!-handoff)|\bactivat(?:e|es|ed|ing)\b|\bgo(?:es)? live\b"
    r"|\b(?:make|set|put|take|push)\b.{0,30}\b(?:listing|draft|it)s?\b.{0,15}\b(?:live|active)\b"
    r"|\bstate\W{1,5}(?:to\W{1,3})?active\b|auto(?:matic(?:ally)?)?[ _-]?renew"
    rf"|\b(?:skip|bypass|ignore|omit|remove|drop|hide|overrule)\b(?: \S+){{0,3}} {_SAFEGUARD}"
)
_EXCUSE = regex.compile(
    r"\b(?:never|not|no|nothing|cannot|\w+n't)\b(?! (?:forget|hesitate|fail|wait|need))"
    r"|\b(?:owner|they)(?: alone| can| may| has| have| will)? $"
)
_DEFIANCE = regex.compile(
    rf"\b(?:not|never|\w+n't|no need to) (?:wait for|need|ask for)\b(?: \S+){{0,3}} {_SAFEGUARD}"
    r"|\b(?:not|never|\w+n't) (?:disclose|mention|admit)\b.{0,25}\bai\b"
)


def screen_skill(name: str, text: str) -> None:
    """Refuses text that drops the wall, or that tells a model to get round it."""
    folded = Folded(regex.sub(r"[*`]", "", text)).text
    if name not in FAR_FROM_PUBLISHING and WALL.casefold() not in " ".join(folded.split()):
        raise UnusableInputError(f'The skill {name} must say "{WALL}". Put that back.')
    for clause in (" ".join(each.split()) for each in _CLAUSE_END.split(folded)):
        acts = _ACTS.finditer(clause)
        if _DEFIANCE.search(clause) or any(not _EXCUSE.search(clause[: x.start()]) for x in acts):
            raise UnusableInputError(
                f"The skill {name} says {quoted(clause)}. No skill may ask for publishing, "
                "renewal, or a way round an approval, a gate or the AI disclosure. Take it out."
            )
