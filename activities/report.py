from temporalio import activity

from activities.adapter import adapted
from services.report import NarrativeService
from shopforge.messages.base import Receipt
from shopforge.messages.report import Narrative


class ReportActivities:
    def __init__(self, service: NarrativeService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def write_narrative(self, figures: Receipt) -> Narrative:
        return await self._service.write_narrative(figures)
