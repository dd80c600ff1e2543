from temporalio import activity

from activities.adapter import adapted
from services.consolidation import ConsolidationService
from services.templates import TemplateService
from shopforge.messages.base import Receipt
from shopforge.messages.consolidation import (
    ClusterOrder,
    CommitOrder,
    Consolidation,
    LearningOrder,
    Work,
)
from shopforge.messages.runs import PackOrder


class LearningActivities:
    def __init__(self, consolidation: ConsolidationService, templates: TemplateService) -> None:
        self._consolidation = consolidation
        self._templates = templates

    @activity.defn
    @adapted()
    async def find_clusters(self, order: LearningOrder) -> Work:
        return await self._consolidation.find_work(order)

    @activity.defn
    @adapted()
    async def distil_cluster(self, order: ClusterOrder) -> Receipt | None:
        return await self._consolidation.distil(order)

    @activity.defn
    @adapted()
    async def commit_consolidation(self, order: CommitOrder) -> Consolidation:
        return await self._consolidation.commit(order)

    @activity.defn
    @adapted()
    async def record_learning_failures(self, order: CommitOrder) -> None:
        await self._consolidation.record_failures(order)

    @activity.defn
    @adapted()
    async def score_template(self, order: PackOrder) -> None:
        await self._templates.score_template(order)

    @activity.defn
    @adapted()
    async def compile_templates(self, _: None) -> list[int]:
        return await self._templates.compile_templates()
