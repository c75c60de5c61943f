"""Smallest area first."""

import numpy as np

from schedlab.batch.backfill.rules import Backfill
from schedlab.batch.ordering.fixed_order import FixedOrder
from schedlab.workload.table import Workload


class Saf(FixedOrder):
    """By estimate times cores, with EASY backfilling. Nothing keeps a large job from waiting long."""

    backfill: Backfill = "easy"

    def keys(self, workload: Workload) -> np.ndarray:
        return workload.estimate * workload.cpu
