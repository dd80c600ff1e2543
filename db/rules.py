from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables import episodes
from db.tables_memory import evidence, rules
from shopforge.errors import UnusableInputError
from shopforge.learning.confidence import confidence
from shopforge.learning.topics import covers
from shopforge.messages.episodes import Product, Scope
from shopforge.messages.memory import Lesson, Origin, Rule, RuleState, Topic

_LINK = ("rule_id", "episode_id", "supports")
_LIVE = rules.c.state.in_([state for state in RuleState if state.is_live])


class Rules(Repository):
    async def lock(self) -> None:
        """Makes looking for a rule's twin and adding the rule one act."""
        await self._take_lock("rules")

    async def add(self, lesson: Lesson, origin: Origin) -> Rule:
        state = RuleState.ON_TRIAL if lesson.scope is Scope.PROMPTING else RuleState.ACTIVE
        said = lesson.model_dump(mode="json", include=set(Lesson.model_fields))
        adding = insert(rules).values(**said, origin=origin, state=state, reason="")
        return await self.get((await self._connection.scalars(adding.returning(rules.c.id))).one())

    async def get(self, rule_id: int) -> Rule:
        found = await self._read(rules.c.id == sa.literal(rule_id, sa.Numeric))
        if not found:
            raise UnusableInputError(f"There is no rule {rule_id}. See `shopforge memory list`.")
        return found[0]

    async def all(self, product: Product | None = None) -> list[Rule]:
        """Oldest first, the retired included."""
        return await self._read(rules.c.product == product if product else sa.true())

    async def live(self, topic: Topic) -> list[Rule]:
        """Those that cover the topic, oldest first, on trial or not."""
        found = await self._read(_LIVE, rules.c.product == topic.product)
        return [rule for rule in found if covers(rule, topic)]

    async def set_state(self, rule_id: int, state: RuleState, reason: str) -> None:
        """A retired rule stays retired, so a trial that ends later cannot bring it back."""
        await self._connection.execute(
            sa.update(rules).where(rules.c.id == rule_id, _LIVE).values(state=state, reason=reason)
        )

    async def link(self, rule_id: int, episode_ids: Collection[str], *, supports: bool) -> int:
        """Links those that exist, teach and are not linked yet, and says how many that was."""
        real = sa.select(sa.literal(rule_id), episodes.c.id, sa.literal(supports))
        real = real.where(episodes.c.id.in_(episode_ids), episodes.c.teaches)
        linking = insert(evidence).from_select(_LINK, real)
        return (await self._connection.execute(linking.on_conflict_do_nothing())).rowcount

    async def links(self) -> list[dict[str, object]]:
        query = sa.select(evidence.c[_LINK]).order_by(evidence.c.rule_id, evidence.c.episode_id)
        return [dict(row) for row in (await self._connection.execute(query)).mappings()]

    async def merge(self, kept: int, merged: int) -> None:
        """The merged rule keeps its links, and the other gains those that it lacks."""
        links = sa.select(sa.literal(kept), evidence.c.episode_id, evidence.c.supports)
        linking = insert(evidence).from_select(_LINK, links.where(evidence.c.rule_id == merged))
        await self._connection.execute(linking.on_conflict_do_nothing())
        await self.set_state(merged, RuleState.RETIRED, f"Merged into rule {kept}.")

    async def _read(self, *conditions: sa.ColumnElement[bool]) -> list[Rule]:
        query = (
            sa.select(
                rules,
                sa.func.count().filter(evidence.c.supports).label("supporting"),
                sa.func.count().filter(~evidence.c.supports).label("contradicting"),
                sa.func.max(evidence.c.linked_at).label("last_evidence_at"),
            )
            .select_from(rules.outerjoin(evidence))
            .where(*conditions)
            .group_by(rules.c.id)
            .order_by(rules.c.id)
        )
        return [_rule(row) for row in (await self._connection.execute(query)).mappings()]


def _rule(row: sa.RowMapping) -> Rule:
    is_axiom = Origin(row["origin"]).is_axiom
    believed = confidence(row["supporting"], row["contradicting"], is_axiom=is_axiom)
    return Rule.model_validate({**row, "confidence": believed})
