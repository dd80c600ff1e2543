"""Edits to skills, and the report."""

from activities.evolution import EvolutionActivities
from apps.worker.part import Activities, Part, Tools
from services.evolution import EvolutionService
from workflows.evolution import EvolutionWorkflow
from workflows.names import MAIN_QUEUE, VENDOR_QUEUE


def _activities(tools: Tools) -> Activities:
    shop = tools.shop
    agents = tools.agents if shop.environment.anthropic_api_key else None
    evolution = EvolutionActivities(EvolutionService(shop.database, agents, tools.settings))
    return {
        MAIN_QUEUE: [evolution.withdraw_edits, evolution.find_ripe_rules],
        VENDOR_QUEUE: [evolution.propose_edit],
    }


PART = Part((EvolutionWorkflow,), _activities)
