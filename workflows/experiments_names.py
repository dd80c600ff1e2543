DESIGN_WORKFLOW = "DesignExperiment"
LOOK_WORKFLOW = "LookAtExperiments"
LOOK_SCHEDULE = "experiments"
