"""A pack's reviews, and the decisions that the owner sent to them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa
from pydantic import JsonValue
from sqlalchemy.dialects.postgresql import aggregate_order_by, distinct_on

from db.metadata import words_in
from db.pack.tables import decisions, gate_answers, packs, reviews
from db.repository import Repository, is_any
from shopforge.messages.base import FileRef
from shopforge.messages.gates import Gate, GateAnswer
from shopforge.messages.pack.decisions import DecisionResult
from shopforge.messages.pack.reviews import ListedArtwork, Outcome, Proposal, Review, ReviewKind
from shopforge.messages.pack.runs import Signal

_NOT_LIFTED = reviews.c.outcome.is_distinct_from(Outcome.LIFTED)
_APPROVED = sa.and_(reviews.c.kind == ReviewKind.LISTING, reviews.c.outcome == Outcome.APPROVED)


class Reviews(Repository):
    async def add(self, pack_id: str, review: Review) -> None:
        await self._connection.execute(
            sa.insert(reviews).values(
                pack_id=pack_id,
                sequence=review.sequence,
                kind=review.kind,
                revision=review.revision,
                proposal=review.proposal.model_dump(
                    mode="json", round_trip=True, exclude={"answers"}
                ),
            )
        )
        await self._add_answers(pack_id, review, review.proposal.answers, on_approval=False)

    async def add_clearance(self, pack_id: str, review: Review, answer: GateAnswer) -> None:
        await self._add_answers(pack_id, review, [answer], on_approval=True)

    async def close(self, pack_id: str, review: Review, outcome: Outcome | None) -> None:
        await self._connection.execute(
            sa.update(reviews)
            .where(reviews.c.pack_id == pack_id, reviews.c.sequence == review.sequence)
            .values(outcome=outcome)
        )

    async def next_sequence(self, pack_id: str) -> int:
        query = sa.select(sa.func.max(reviews.c.sequence)).where(reviews.c.pack_id == pack_id)
        return (await self._connection.scalar(query) or 0) + 1

    async def latest(self, pack_id: str) -> Review | None:
        """Returns the pack's latest review, skipping any hold that has been lifted."""
        return (await self._latest(reviews.c.pack_id == pack_id)).get(pack_id)

    async def latest_with_kit(self, pack_id: str) -> Review | None:
        has_kit = reviews.c.proposal["kit"].astext.is_not(None)
        return (await self._latest(sa.and_(has_kit, reviews.c.pack_id == pack_id))).get(pack_id)

    async def superseded_files(self, pack_id: str) -> set[FileRef]:
        """Returns the files in the kits of those of the pack's reviews that ended in an edit."""
        query = sa.select(reviews.c.proposal["files"]).where(
            reviews.c.pack_id == pack_id, reviews.c.outcome == Outcome.CHANGED
        )
        kits = await self._connection.scalars(query)
        return {FileRef.model_validate(entry["file"]) for kit in kits for entry in kit or ()}

    async def latest_by_pack(self) -> dict[str, Review]:
        return await self._latest(sa.true())

    async def open_revisions(self) -> dict[str, str]:
        """Returns the revision of each open review, by pack."""
        query = sa.select(reviews.c.pack_id, reviews.c.revision).where(reviews.c.outcome.is_(None))
        return {row.pack_id: row.revision for row in await self._connection.execute(query)}

    async def numbered(self, pack_id: str, sequence: int) -> Review | None:
        that_one = sa.and_(reviews.c.pack_id == pack_id, reviews.c.sequence == sequence)
        return (await self._latest(that_one)).get(pack_id)

    async def approved(self, pack_id: str) -> Review | None:
        """Returns the last approved listing, even while a correction is under review."""
        return (await self._latest(sa.and_(_APPROVED, reviews.c.pack_id == pack_id))).get(pack_id)

    async def last_approvals(self, most: int) -> dict[str, int]:
        """Returns the last art or listing review that each pack passed, the newest packs first."""
        query = (
            sa.select(reviews.c.pack_id, sa.func.max(reviews.c.sequence))
            .join(packs)
            .where(reviews.c.outcome == Outcome.APPROVED, reviews.c.kind != ReviewKind.PLAN)
            .group_by(reviews.c.pack_id, packs.c.created_at)
            .order_by(packs.c.created_at.desc())
        )
        return {row[0]: row[1] for row in await self._connection.execute(query.limit(most))}

    async def approved_by_pack(self) -> dict[str, Review]:
        return await self._latest(_APPROVED)

    async def showing_art(self, pack_ids: Collection[str]) -> dict[str, Proposal]:
        """Returns each pack's approved listing, or else its latest review that has pictures."""
        has_pictures = sa.func.jsonb_array_length(reviews.c.proposal["pictures"]) > 0
        query = (
            sa.select(reviews.c.pack_id, reviews.c.proposal)
            .where(is_any(reviews.c.pack_id, pack_ids), _NOT_LIFTED, has_pictures)
            .ext(distinct_on(reviews.c.pack_id))
            .order_by(reviews.c.pack_id, _APPROVED.is_(True).desc(), reviews.c.sequence.desc())
        )
        rows = await self._connection.execute(query)
        return {pack_id: Proposal.model_validate(proposal) for pack_id, proposal in rows}

    async def lift_after(self, pack_id: str, sequence: int) -> None:
        """Makes the review with that number the latest again."""
        await self._connection.execute(
            sa.update(reviews)
            .where(reviews.c.pack_id == pack_id, reviews.c.sequence > sequence)
            .values(outcome=Outcome.LIFTED)
        )

    async def findings_by_pack(self) -> dict[str, dict[str, JsonValue]]:
        """The `artworks` and `gates` of each pack's latest review, put into JSON by Postgres."""
        newest = _newest(sa.true()).subquery()
        answers = gate_answers.c
        detail = sa.func.trim(answers.reason + " " + words_in(answers.remedy))
        gate = sa.func.json_build_object(
            *("name", answers.name, "subject", answers.subject),
            *("verdict", answers.verdict, "detail", detail),
        )
        of_review = sa.and_(
            answers.pack_id == reviews.c.pack_id, answers.sequence == reviews.c.sequence
        )
        cleared = gate_answers.alias()
        # The answer to an approval takes the place of what that gate said before it.
        is_superseded = sa.exists().where(
            cleared.c.on_approval,
            cleared.c.id > answers.id,
            sa.tuple_(cleared.c.pack_id, cleared.c.sequence, cleared.c.name)
            == sa.tuple_(answers.pack_id, answers.sequence, answers.name),
        )
        gates = sa.select(sa.func.json_agg(aggregate_order_by(gate, answers.id), type_=sa.JSON))
        gates = gates.where(of_review, sa.or_(answers.name != Gate.PUBLISH_GATE, ~is_superseded))
        is_latest = sa.and_(
            reviews.c.pack_id == packs.c.id,
            sa.tuple_(reviews.c.pack_id, reviews.c.sequence).in_(sa.select(newest)),
        )
        rows = await self._connection.execute(
            sa.select(
                packs.c.id,
                reviews.c.proposal["artworks"],
                packs.c.brief["originals"],
                gates.correlate(reviews).scalar_subquery(),
            ).select_from(packs.outerjoin(reviews, is_latest))
        )
        return {
            pack_id: {"artworks": listed or _unchecked(originals), "gates": answered or []}
            for pack_id, listed, originals, answered in rows
        }

    async def _latest(self, condition: sa.ColumnElement[bool]) -> dict[str, Review]:
        newest = _newest(condition)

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
        if rows := [owner | dict(answer) for answer in answers]:
            await self._connection.execute(sa.insert(gate_answers), rows)


def _unchecked(originals: Sequence[dict[str, str]]) -> JsonValue:
    return [
        ListedArtwork(number=number, name=original["name"], kept=True).model_dump()
        for number, original in enumerate(originals, start=1)
    ]


def _newest(condition: sa.ColumnElement[bool]) -> sa.Select[str, int]:
    newest = sa.select(reviews.c.pack_id, sa.func.max(reviews.c.sequence))
    return newest.where(condition, _NOT_LIFTED).group_by(reviews.c.pack_id)


class Decisions(Repository):
    async def add(self, signal: Signal, ticket: str | None, result: DecisionResult) -> None:
        await self._connection.execute(
            sa.insert(decisions).values(
                id=signal.id,
                pack_id=signal.pack_id,
                ticket=ticket,
                signal=signal.name,
                arguments=signal.arguments,
                **dict(result),
            )
        )

    async def result_of(self, signal_id: str) -> DecisionResult | None:
        return await self._first(decisions.c.id == signal_id)

    async def result_for(self, pack_id: str, ticket: str) -> DecisionResult | None:
        return await self._first(decisions.c.pack_id == pack_id, decisions.c.ticket == ticket)

    async def arguments_by_ticket(self, pack_id: str) -> dict[str, str]:
        query = sa.select(decisions.c.ticket, decisions.c.arguments).filter_by(pack_id=pack_id)
        # Newest first, so that the first use of a ticket is the one that is kept.
        rows = await self._connection.execute(query.order_by(decisions.c.decided_at.desc()))
        return {row.ticket: row.arguments for row in rows if row.ticket}

    async def _first(self, *conditions: sa.ColumnElement[bool]) -> DecisionResult | None:
        query = sa.select(decisions).where(*conditions).order_by(decisions.c.decided_at).limit(1)
        row = (await self._connection.execute(query)).mappings().first()
        return DecisionResult.model_validate(row) if row else None
