"""Rules with their evidence and trials, and templates to trust or retire."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from apps.dashboard.context import CurrentContext
from apps.dashboard.replies import RowId, done, page
from apps.operations.learning import memory
from apps.operations.learning.experiments import list_trials
from shopforge.errors import ShopForgeError
from shopforge.listing.wording import counted
from shopforge.messages.learning.consolidation import ConsolidationState
from shopforge.messages.learning.memory import RuleState
from shopforge.remedies import joined

router = APIRouter(prefix="/learning")

Reason = Annotated[memory.Said, Form()]


@router.get("/rules")
async def show_rules(request: Request, context: CurrentContext) -> Response:
    return page(
        request,
        "learning/rules.html",
        overview=await memory.overview(context, retired=True),
        trials={trial.rule_id: trial for trial in await list_trials(context)},
        always=memory.ALWAYS,
    )


@router.post("/rules")
async def add_rule(
    request: Request, context: CurrentContext, axiom: Annotated[memory.Axiom, Form()]
) -> Response:
    rule = await memory.add_rule(context, axiom)
    fate = "goes on trial" if rule.state is RuleState.ON_TRIAL else "applies"
    return done(request, f"/learning/rules/{rule.id}", f"It {fate} from your next pack.")


@router.post("/consolidate")
async def consolidate(request: Request, context: CurrentContext) -> Response:
    report = await memory.consolidate_now(context)
    if report.state in (ConsolidationState.FAILED, ConsolidationState.NOT_RUN):
        raise ShopForgeError(joined(report.detail, *report.failures))
    read, found = counted(report.episodes, "episode"), counted(len(report.new_rules), "new rule")
    is_done = report.state is ConsolidationState.DONE
    return done(request, "/learning/rules", f"Read {read}: {found}." if is_done else report.detail)


@router.get("/rules/{rule_id}")
async def show_rule(request: Request, context: CurrentContext, rule_id: RowId) -> Response:
    return page(request, "learning/rule.html", explained=await memory.explain(context, rule_id))


@router.post("/rules/{rule_id}/retire")
async def retire_rule(
    request: Request, context: CurrentContext, rule_id: RowId, why: Reason
) -> Response:
    await memory.retire_rule(context, rule_id, why)
    return done(request, "/learning/rules", f"Rule {rule_id} is retired. Its evidence is kept.")


@router.get("/templates")
async def show_templates(request: Request, context: CurrentContext) -> Response:
    templates = (await memory.overview(context, retired=True)).templates
    return page(request, "learning/templates.html", templates=templates)


@router.post("/templates/{template_id}/trust")
async def trust_template(request: Request, context: CurrentContext, template_id: RowId) -> Response:
    template = await memory.trust_template(context, template_id)
    return done(request, "/learning/templates", f"“{template.name}” is trusted.")


@router.post("/templates/{template_id}/retire")
async def retire_template(
    request: Request, context: CurrentContext, template_id: RowId, why: Reason
) -> Response:
    template = await memory.retire_template(context, template_id, why)
    return done(request, "/learning/templates", f"“{template.name}” is retired.")
