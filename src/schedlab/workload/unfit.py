"""Leaving out what a platform cannot run."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from schedlab.workload.readers.logs import sift
from schedlab.workload.table import Workload

LOGS = ("swf", "sacct", "alibaba")  # nobody can mend these, so what does not fit is left out


def leave_out(workload: Workload, faults: dict[str, np.ndarray]) -> pd.DataFrame:
    """The table without the workflows of faulty tasks, which its origin counts."""
    kept, counts = sift({why: np.bincount(workload.workflow, tasks) > 0 for why, tasks in faults.items()})
    origin = replace(workload.origin, left_out=dict(Counter(workload.origin.left_out) + Counter(counts)))
    return origin.stamp(workload.table[kept[workload.workflow]].reset_index(drop=True))
