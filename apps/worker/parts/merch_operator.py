"""The shirt store's operator."""

from datetime import timedelta

from activities.merch_operator import OperatorActivities
from apps.operations.merch_drops import is_store_on
from apps.worker.part import Activities, Part, Recurring, Tools
from services.merch_operator import OperatorService
from workflows.merch_operator import OperatorWorkflow
from workflows.names import MAIN_QUEUE, OPERATOR_WORKFLOW


def _activities(tools: Tools) -> Activities:
    service = OperatorService(tools.shop.database, tools.shop.environment, tools.settings)
    return {MAIN_QUEUE: [OperatorActivities(service).operate_store]}


PART = Part(
    (OperatorWorkflow,),
    _activities,
    (Recurring("merch-operator", OPERATOR_WORKFLOW, timedelta(days=1), is_store_on),),
)
