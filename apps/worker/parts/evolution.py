"""Edits to skills, and the report."""

from activities.evolution import EvolutionActivities
from activities.report import ReportActivities
from apps.worker.part import Activities, Part, Tools
from services.evolution import EvolutionService
from services.report import NarrativeService
from workflows.evolution import EvolutionWorkflow
from workflows.names import MAIN_QUEUE, VENDOR_QUEUE
from workflows.report import NarrativeWorkflow


def _activities(tools: Tools) -> Activities:
    shop = tools.shop
    agents = tools.agents if shop.environment.anthropic_api_key else None
    evolution = EvolutionActivities(EvolutionService(shop.database, agents, tools.settings))
    report = ReportActivities(NarrativeService(tools.steps, tools.agents, tools.settings))
    return {
        MAIN_QUEUE: [evolution.withdraw_edits, evolution.find_ripe_rules],
        VENDOR_QUEUE: [evolution.propose_edit, report.write_narrative],
    }


PART = Part((EvolutionWorkflow, NarrativeWorkflow), _activities)
