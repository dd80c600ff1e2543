"""The report's bookmark, and the little that it needs of every pack, each in one query."""

from collections import defaultdict

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import distinct_on, insert

from db.proposals import each_in_proposal
from db.repository import Repository
from db.tables import episodes, reviews, takes
from db.tables_evolution import reports
from shopforge.episodes import SCORES
from shopforge.messages.episodes import EpisodeType, Valence
from shopforge.messages.plan import Take
from shopforge.messages.report import Bookmark, Judged, Narrative, Shown
from shopforge.messages.reviews import Outcome, ReviewKind


class Reports(Repository):
    async def bookmark(self) -> Bookmark | None:
        stored = await self._connection.scalar(sa.select(reports.c.bookmark))
        return Bookmark.model_validate(stored) if stored else None

    async def narrative(self) -> Narrative | None:
        stored = await self._connection.scalar(sa.select(reports.c.narrative))
        return Narrative.model_validate(stored) if stored else None

    async def save(self, bookmark: Bookmark, narrative: Narrative | None) -> None:
        """With no new narrative, the last one stays."""
        values = {"bookmark": bookmark.model_dump(mode="json")}
        if narrative:
            values["narrative"] = narrative.model_dump(mode="json")
        saving = insert(reports).values(id=1, **values)
        await self._connection.execute(
            saving.on_conflict_do_update(index_elements=["id"], set_=values)
        )

    async def shown_by_pack(self) -> dict[str, Shown]:
        """A hold lists the artworks without the gates' word on them, and so is passed over."""
        query = (
            sa.select(
                reviews.c.pack_id,
                each_in_proposal("$.artworks[*] ? (@.kept == true).number").label("kept"),
                each_in_proposal("$.kit.opinions[*]").label("opinions"),
            )
            .where(reviews.c.kind.in_([ReviewKind.ART, ReviewKind.LISTING]))
            .where(reviews.c.outcome.is_distinct_from(Outcome.LIFTED))
            .ext(distinct_on(reviews.c.pack_id))
            .order_by(reviews.c.pack_id, reviews.c.sequence.desc())
        )
        rows = (await self._connection.execute(query)).mappings()
        return {row["pack_id"]: Shown.model_validate(row) for row in rows}

    async def takes_by_pack(self) -> dict[str, list[Take]]:
        found: dict[str, list[Take]] = defaultdict(list)
        for row in await self._connection.execute(sa.select(takes).order_by(takes.c.id)):
            take = Take.model_validate({**row.ordered, "generated": row.generated})
            found[row.pack_id].append(take)
        return found

    async def judged_by_pack(self) -> dict[str, dict[str, Judged]]:
        """By each image's hash, with which the id of its episode ends."""
        score = episodes.c.outcome["score"].as_float()
        query = sa.select(episodes.c.pack_id, episodes.c.id, score, episodes.c.valence).where(
            episodes.c.type == EpisodeType.QA, episodes.c.category == SCORES, score.is_not(None)
        )
        found: dict[str, dict[str, Judged]] = defaultdict(dict)
        for pack_id, key, given, valence in await self._connection.execute(query):
            judged = Judged(score=given, passed=valence == Valence.GOOD)
            found[pack_id][key.rpartition("/")[2]] = judged
        return found
