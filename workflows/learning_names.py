"""What clients call the workflows that learn."""

LEARNING_WORKFLOW = "Learning"
CONSOLIDATION_WORKFLOW = "Consolidation"
# Temporal runs one workflow of an id at a time, and that is all the lock there is.
CONSOLIDATION_ID = "consolidation"
