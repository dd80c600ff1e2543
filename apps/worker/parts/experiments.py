"""Trials of prompt rules, and experiments across listings."""

from activities.trials import TrialActivities
from apps.worker.part import Activities, Part, Tools
from services.trials import TrialService
from workflows.names import MAIN_QUEUE


def _activities(tools: Tools) -> Activities:
    return {MAIN_QUEUE: [TrialActivities(TrialService(tools.shop.database)).settle_trials]}


PART = Part((), _activities)
