"""Shortest job first."""

import numpy as np

from schedlab.batch.ordering.fixed_order import FixedOrder
from schedlab.workload.table import Workload


class Sjf(FixedOrder):
    """Strictly by estimate."""

    def keys(self, workload: Workload) -> np.ndarray:
        return workload.estimate
