"""What things are called in Temporal. Clients import this instead of the workflows."""

CONSOLIDATION_WORKFLOW = "Consolidation"
DESIGN_EXPERIMENT_WORKFLOW = "DesignExperiment"
EVOLUTION_WORKFLOW = "Evolution"
LEARNING_WORKFLOW = "Learning"
LINKS_WORKFLOW = "Links"
LOOK_WORKFLOW = "LookAtExperiments"
NARRATIVE_WORKFLOW = "Narrative"
NOTICES_WORKFLOW = "Notices"
PACK_WORKFLOW = "Pack"
PINS_WORKFLOW = "Pins"
SCENES_WORKFLOW = "Scenes"
SYNC_WORKFLOW = "Sync"

# Temporal runs one workflow of an id at a time, and that is all the lock there is.
CONSOLIDATION_ID = "consolidation"
LOOK_SCHEDULE = "experiments"
PROGRESS_QUERY = "progress"
WAKE_SIGNAL = "wake"

MAIN_QUEUE = "shopforge"
# Apart from the main queue, so that a decision never waits behind a print file or a model.
IMAGE_QUEUE = "shopforge-images"
VENDOR_QUEUE = "shopforge-vendors"
# A paid order waits behind nothing else.
ORDER_QUEUE = "shopforge-orders"


def pack_workflow_id(pack_id: str) -> str:
    return f"pack-{pack_id}"


def pins_workflow_id(pack_id: str) -> str:
    return f"pins-{pack_id}"
