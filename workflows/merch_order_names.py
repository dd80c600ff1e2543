"""What the shirt orders' workflows are called. Clients import this instead of the workflows."""

ORDER_WORKFLOW = "Order"
DRAIN_WORKFLOW = "Drain"


def order_workflow_id(session_id: str) -> str:
    return f"order-{session_id}"
