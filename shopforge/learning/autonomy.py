"""Which reviews may earn automatic approval, and how."""

from enum import StrEnum, auto

from shopforge.learning.ladder import Bar, Policy


class Reviewed(StrEnum):
    PLAN = auto()
    ART = auto()
    LISTING = auto()
    PINS = auto()
    LOW_RISK_SKILL_EDIT = auto()
    OTHER_SKILL_EDIT = auto()


# Etsy requires a person's prompting and curation of each item, and Pinterest a person's choice of
# each pin, so this is no setting. A plan qualifies because only the owner can write a pack's brief.
MAY_BE_AUTOMATIC = frozenset({Reviewed.PLAN, Reviewed.LOW_RISK_SKILL_EDIT})
RECOMMENDING, AUTO_APPROVED = 1, 2

REVIEWS = Policy(
    levels=("full_review", "recommending", "auto_approved"),
    bars=(Bar(streak=3), Bar(streak=5, share=0.9)),
    ceiling=lambda kind: AUTO_APPROVED if kind in MAY_BE_AUTOMATIC else RECOMMENDING,
    demotes=True,
    shown_one_in=5,
)
