"""Has a model judge one artwork: the whole of it, and its corners on their own."""

import asyncio

from db.database import Database
from services.agents import Agents
from services.purchases import Payer
from services.steps import Steps
from shopforge import episodes
from shopforge.agents import judging
from shopforge.gates.visual import check_visual, marked_corners, unjudged, unjudged_corners
from shopforge.messages.art import Artwork
from shopforge.messages.base import Receipt
from shopforge.messages.gates import UNNAMED, Gate, Verdict
from shopforge.messages.pack import ArtSource
from shopforge.messages.runs import Order


class JudgingService:
    def __init__(self, database: Database, steps: Steps, agents: Agents) -> None:
        self._database = database
        self._steps = steps
        self._agents = agents

    async def judge_artwork(self, order: Order) -> Receipt:
        pack = await self._steps.pack(order.pack_id)
        artwork = await self._steps.result(Artwork, order.on)
        if (picture := artwork.picture) is None:
            return order.on
        whole, corners = await asyncio.gather(
            self._agents.ask(Payer.of(pack), judging.inspect_art(pack.brief, picture)),
            self._agents.ask(Payer.of(pack), judging.inspect_corners(picture)),
        )
        # A model may leave out what a model made, but not what the owner brought.
        failing = Verdict.BLOCK if pack.brief.source is ArtSource.GEMINI else Verdict.FLAG
        answers = {answer.name: answer for answer in artwork.answers}
        answers[Gate.VISUAL_SCORE] = (
            check_visual(UNNAMED, whole.scores, whole.findings, pack.settings.gates, failing)
            if whole
            else unjudged(UNNAMED, "The judge gave no usable scores.")
        )
        if corners is None and answers[Gate.CORNER_SIGNATURE].verdict is Verdict.PASS:
            answers[Gate.CORNER_SIGNATURE] = unjudged_corners(UNNAMED)
        if marked := [crop for crop in (corners.crops if corners else ()) if crop.marked]:
            crops = tuple(picture.corners[crop.number - 1] for crop in marked)
            marks = [(crop.name, seen.seen) for crop, seen in zip(crops, marked, strict=True)]
            answers[Gate.CORNER_SIGNATURE] = marked_corners(UNNAMED, marks, failing)
            picture = picture.model_copy(update={"crops": crops})
        judged = Artwork(
            name=artwork.name,
            title=artwork.title,
            answers=tuple(answers.values()),
            picture=picture,
            scores=whole.scores if whole else None,
        )
        if whole:
            async with self._database.transaction() as transaction:
                await transaction.episodes.add(episodes.of_scores(pack, judged, whole.findings))
        return await self._steps.keep(judged)
