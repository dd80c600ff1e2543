from temporalio import activity

from activities.adapter import adapted
from services.evolution import EvolutionService


class EvolutionActivities:
    def __init__(self, service: EvolutionService) -> None:
        self._service = service

    @activity.defn
    @adapted()
    async def withdraw_edits(self, _: None) -> tuple[int, ...]:
        return await self._service.withdraw_edits()

    @activity.defn
    @adapted()
    async def find_ripe_rules(self, _: None) -> tuple[int, ...]:
        return await self._service.find_ripe_rules()

    @activity.defn
    @adapted()
    async def propose_edit(self, rule_id: int) -> int:
        return await self._service.propose_edit(rule_id)
