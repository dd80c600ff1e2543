"""The task that proposes the shop's next experiment."""

from collections.abc import Iterator, Mapping, Sequence

from shopforge.agents.task import Task
from shopforge.listing.variants import design_faults
from shopforge.messages.experiments import Design, DesignOrder, Experiment, Factor
from shopforge.messages.listing import Listing


def design_experiment(
    order: DesignOrder,
    factors: Sequence[Factor],
    scenes: Mapping[str, str],
    listings: Sequence[Listing],
    earlier: Sequence[Experiment],
    memory: Mapping[str, object],
) -> Task[Design]:
    def faults(design: Design) -> Iterator[str]:
        if design.factor not in factors:
            yield f"The factor must be one of: {', '.join(factors)}."
        if not design.hypothesis:
            yield "Give a hypothesis."
        yield from design_faults(design, scenes, order.settings)

    data = {
        "wish": order.wish,
        "factors": factors,
        "scenes": [{"name": name, "shows": shows} for name, shows in scenes.items()],
        "listings": [each.model_dump(include={"title", "price"}) for each in listings],
        "earlier": [each.without_figures for each in earlier],
        "listings_per_variant": order.settings.experiments.listings_per_variant,
        "memory": memory,
    }
    return Task("design-experiment", Design, data, (), faults)
