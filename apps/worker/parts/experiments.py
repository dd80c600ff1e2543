"""Trials of prompt rules, and experiments across listings."""

from datetime import timedelta

from activities.experiments import ExperimentActivities
from activities.trials import TrialActivities
from apps.worker.part import Activities, Part, Recurring, Tools
from services.experiments import ExperimentService
from services.trials import TrialService
from workflows.experiments import DesignExperimentWorkflow, LookAtExperimentsWorkflow
from workflows.names import LOOK_SCHEDULE, LOOK_WORKFLOW, MAIN_QUEUE, VENDOR_QUEUE


def _activities(tools: Tools) -> Activities:
    trials = TrialActivities(TrialService(tools.shop.database))
    experiments = ExperimentActivities(ExperimentService(tools.shop.database, tools.agents))
    activities: Activities = {VENDOR_QUEUE: [experiments.design_experiment]}
    activities[MAIN_QUEUE] = [trials.settle_trials, experiments.look_at_experiments]
    return activities


PART = Part(
    (DesignExperimentWorkflow, LookAtExperimentsWorkflow),
    _activities,
    (Recurring(LOOK_SCHEDULE, LOOK_WORKFLOW, timedelta(hours=6)),),
)
