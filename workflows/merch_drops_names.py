"""What the runs that make shirts are called in Temporal."""

from collections.abc import Iterator

from shopforge.messages.designs import DueWork

DROP_WORKFLOW = "Drop"
DESIGN_WORKFLOW = "Design"
PRODUCT_WORKFLOW = "Product"
DUE_DROPS_WORKFLOW = "DueDrops"
OPERATOR_WORKFLOW = "Operator"


def runs_for(work: DueWork) -> Iterator[tuple[str, str, int]]:
    """Each run's workflow, id and argument."""
    kinds = {
        DROP_WORKFLOW: work.drops,
        DESIGN_WORKFLOW: work.to_draw,
        PRODUCT_WORKFLOW: work.to_list,
    }
    for workflow, numbers in kinds.items():
        for number in numbers:
            yield workflow, f"{workflow.lower()}-{number}", number
