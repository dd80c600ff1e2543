from apps.operations.labels import OPERATOR_ACTIONS, REVIEW_LEVELS, RULE_ORIGINS, SCOPES
from services.learning.autonomy import REVIEWS
from shopforge.messages.learning.episodes import Scope
from shopforge.messages.learning.memory import RuleOrigin
from shopforge.messages.shirts.operator import Capability
from shopforge.shirts.walls import HARD_WALLS


def test_every_code_has_a_plain_name():
    assert set(SCOPES) == set(Scope)
    assert set(RULE_ORIGINS) == set(RuleOrigin)
    assert set(REVIEW_LEVELS) == set(REVIEWS.levels)
    assert set(OPERATOR_ACTIONS) == {*Capability, *HARD_WALLS}
