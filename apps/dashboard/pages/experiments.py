"""Experiments across listings. Their operations bring in Temporal's SDK, so they load late."""

from fastapi import APIRouter, Request, Response

from apps.dashboard.replies import FormText, RowId, done, page
from apps.dashboard.shop import CurrentShop
from shopforge.messages.experiments import Design

router = APIRouter(prefix="/learning/experiments")

HERE = router.prefix
STARTED = "Packs that you start from now on take part."


@router.get("")
async def show(request: Request, shop: CurrentShop) -> Response:
    from apps.operations.experiments import list_experiments

    return page(
        request,
        "learning/experiments.html",
        experiments=await list_experiments(shop),
        can_ask=shop.environment.anthropic_api_key is not None,
    )


@router.post("")
async def start(
    request: Request,
    shop: CurrentShop,
    factor: FormText,
    variants: FormText,
    hypothesis: FormText = "",
) -> Response:
    from apps.operations.experiments import start_experiment

    lines = [line for line in variants.splitlines() if line.strip()]
    design = Design.model_validate({"factor": factor, "variants": lines, "hypothesis": hypothesis})
    await start_experiment(shop, design)
    return done(request, HERE, STARTED)


@router.post("/design")
async def design(request: Request, shop: CurrentShop, wish: FormText = "") -> Response:
    from apps.operations.experiments import DesignRequest, design_experiment

    await design_experiment(shop, DesignRequest(wish=wish))
    return done(request, HERE, "Claude has proposed one. It touches nothing until you accept it.")


@router.post("/{experiment_id}/accept")
async def accept(request: Request, shop: CurrentShop, experiment_id: RowId) -> Response:
    from apps.operations.experiments import accept_experiment

    await accept_experiment(shop, experiment_id)
    return done(request, HERE, STARTED)


@router.post("/{experiment_id}/stop")
async def stop(request: Request, shop: CurrentShop, experiment_id: RowId) -> Response:
    from apps.operations.experiments import stop_experiment

    await stop_experiment(shop, experiment_id)
    return done(request, HERE, "Stopped. New listings no longer use it.")
