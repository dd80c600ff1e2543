from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from db.repository import Repository
from db.tables import gate_answers, reviews
from shopforge.messages.gates import GateAnswer
from shopforge.messages.reviews import Outcome, Review


class Reviews(Repository):
    async def add(self, pack_id: str, review: Review) -> None:
        await self._connection.execute(
            sa.insert(reviews).values(
                pack_id=pack_id,
                sequence=review.sequence,
                kind=review.kind,
                revision=review.revision,
                proposal=review.proposal.model_dump(mode="json", exclude={"answers"}),
            )
        )
        await self._add_answers(pack_id, review, review.proposal.answers, on_approval=False)

    async def add_clearance(self, pack_id: str, review: Review, answer: GateAnswer) -> None:
        await self._add_answers(pack_id, review, [answer], on_approval=True)

    async def close(self, pack_id: str, review: Review, outcome: Outcome | None) -> None:
        await self._connection.execute(
            sa.update(reviews)
            .where(reviews.c.pack_id == pack_id, reviews.c.sequence == review.sequence)
            .values(outcome=outcome, closed_at=sa.func.now())
        )

    async def next_sequence(self, pack_id: str) -> int:
        query = sa.select(sa.func.max(reviews.c.sequence)).where(reviews.c.pack_id == pack_id)
        return (await self._connection.scalar(query) or 0) + 1

    async def latest(self, pack_id: str) -> Review | None:
        """Passes over a hold that was lifted, so the approval before it is the latest again."""
        return (await self._latest(reviews.c.pack_id == pack_id)).get(pack_id)

    async def latest_by_pack(self) -> dict[str, Review]:
        return await self._latest(sa.true())

    async def _latest(self, condition: sa.ColumnElement[bool]) -> dict[str, Review]:
        newest = (
            sa.select(reviews.c.pack_id, sa.func.max(reviews.c.sequence))
            .where(condition, reviews.c.outcome.is_distinct_from(Outcome.LIFTED))
            .group_by(reviews.c.pack_id)
        )

        def of_newest(table: sa.Table) -> sa.Select[*tuple[object, ...]]:
            return sa.select(table).where(sa.tuple_(table.c.pack_id, table.c.sequence).in_(newest))

        shown: dict[str, list[sa.RowMapping]] = defaultdict(list)
        clearances: dict[str, sa.RowMapping] = {}
        answers = await self._connection.execute(
            of_newest(gate_answers).order_by(gate_answers.c.id)
        )
        for answer in answers.mappings():
            if answer["on_approval"]:
                clearances[answer["pack_id"]] = answer
            else:
                shown[answer["pack_id"]].append(answer)
        return {
            row["pack_id"]: Review.model_validate(
                {
                    **row,
                    "proposal": {**row["proposal"], "answers": shown[row["pack_id"]]},
                    "clearance": clearances.get(row["pack_id"]),
                }
            )
            for row in (await self._connection.execute(of_newest(reviews))).mappings()
        }

    async def _add_answers(
        self, pack_id: str, review: Review, answers: Sequence[GateAnswer], *, on_approval: bool
    ) -> None:
        owner = {"pack_id": pack_id, "sequence": review.sequence, "on_approval": on_approval}
        if rows := [owner | answer.model_dump(mode="json") for answer in answers]:
            await self._connection.execute(sa.insert(gate_answers), rows)
