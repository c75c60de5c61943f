"""First come, first served, alone and with each backfilling rule."""

import numpy as np

from schedlab.batch.backfill.rules import Backfill
from schedlab.batch.ordering.fixed_order import FixedOrder
from schedlab.workload.table import Workload


class Fcfs(FixedOrder):
    """Strictly in order of submission."""

    def keys(self, workload: Workload) -> np.ndarray:
        return workload.submit


class FcfsSkip(Fcfs):
    """In order of submission, skipping what does not fit."""

    backfill: Backfill = "skip"


class Easy(Fcfs):
    """EASY backfilling (Lifka, 1995): the first blocked job holds the only reservation."""

    backfill: Backfill = "easy"


class EasySjbf(Fcfs):
    """EASY with the shortest job backfilled first (Tsafrir, Etsion and Feitelson, 2007)."""

    backfill: Backfill = "shortest_first"


class Conservative(Fcfs):
    """Conservative backfilling: every blocked job holds a reservation, planned afresh in each pass."""

    backfill: Backfill = "conservative"
