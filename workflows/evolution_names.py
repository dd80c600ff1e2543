"""What clients call the workflows of evolution and the report."""

EVOLUTION_WORKFLOW = "Evolution"
NARRATIVE_WORKFLOW = "Narrative"
