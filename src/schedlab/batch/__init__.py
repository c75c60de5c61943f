"""Jobs on pools of resources: the simulator, its policies and its metrics (PRIORIS)."""
