"""What things are called in Temporal. Clients import this instead of the workflows."""

PACK_WORKFLOW = "Pack"
PROGRESS_QUERY = "progress"

MAIN_QUEUE = "shopforge"
# Apart from the main queue, so that a decision never waits behind a print file.
IMAGE_QUEUE = "shopforge-images"


def pack_workflow_id(pack_id: str) -> str:
    return f"pack-{pack_id}"
