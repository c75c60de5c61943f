"""PRIORIS's Calculated Priority Metric."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from schedlab.platforms.pools import Pools
from schedlab.schedule.scheduler import Scheduler
from schedlab.workload.table import Workload


class ByPriorityMetric(Scheduler):
    """priority^a / (estimate^b * cost^c), the cost being a job's mean share of its pool's resources."""

    reads_priority = True

    priority_exponent: NonNegativeFloat = 1.0
    estimate_exponent: NonNegativeFloat = 1.0
    cost_exponent: NonNegativeFloat = 1.0
    least_estimate: PositiveFloat = 1.0  # seconds
    least_cost: PositiveFloat = 1e-6

    def priority_metric(self, workload: Workload, pools: Pools) -> np.ndarray:
        """A job with a higher one goes first."""
        capacity = pools.capacity
        stated = (capacity > 0) & (capacity < np.inf)
        per_unit = stated / np.where(stated, capacity, 1) / stated.sum(axis=1, keepdims=True)
        cost = (pools.demand(workload) * per_unit[pools.pool_of(workload.table)]).sum(axis=1)
        return workload.numbers("priority", 1.0) ** self.priority_exponent / (
            np.maximum(workload.estimate, self.least_estimate) ** self.estimate_exponent
            * np.maximum(cost, self.least_cost) ** self.cost_exponent
        )
