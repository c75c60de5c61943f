"""Shortest job first as the PRIORIS paper may have run it: without looking."""

import numpy as np

from schedlab.batch.ordering.blind import Blind
from schedlab.workload.table import Workload


class SjfBlind(Blind):
    """By estimate, two jobs at a time."""

    def keys(self, workload: Workload) -> np.ndarray:
        return workload.estimate
