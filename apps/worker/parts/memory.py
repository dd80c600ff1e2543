"""Consolidation of episodes into rules and templates."""

from activities.learning import LearningActivities
from apps.worker.part import Activities, Part, Tools
from services.consolidation import ConsolidationService
from services.templates import TemplateService
from workflows.learning import ConsolidationWorkflow, LearningWorkflow
from workflows.names import MAIN_QUEUE, VENDOR_QUEUE


def _activities(tools: Tools) -> Activities:
    database, agents, settings = tools.shop.database, tools.agents, tools.settings
    has_claude = tools.shop.environment.anthropic_api_key is not None
    learning = LearningActivities(
        ConsolidationService(database, tools.steps, agents, settings, has_claude=has_claude),
        TemplateService(database, agents, settings, has_claude=has_claude),
    )
    return {
        MAIN_QUEUE: [
            learning.find_clusters,
            learning.commit_consolidation,
            learning.record_learning_failures,
            learning.score_template,
        ],
        VENDOR_QUEUE: [learning.distil_cluster, learning.compile_templates],
    }


PART = Part((LearningWorkflow, ConsolidationWorkflow), _activities)
