"""Everything that the study's report is made from."""

from dataclasses import dataclass

import pandas as pd

from schedlab.study.compare import Comparison
from schedlab.workload.origin import Origin


@dataclass(frozen=True)
class StudyResults:
    """Either paper's study may be left out. Any policy may be absent, and users' own may be present."""

    experiment: str
    tables: dict[str, pd.DataFrame]  # batch, edge, load, latency, robustness, claims, sweep, sweep_latency
    curves: pd.DataFrame  # policy, seed, step, metric, value
    origin: Origin | None  # of the workflows' trace, with what was left out
    example: Comparison | None  # a few cloud-edge policies on one scenario
    log: Comparison | None  # batch policies on the user's log
    runs: pd.DataFrame  # stage, policy, seed, name, run_id, url, and in a sweep the run's point
    swept: tuple[str, ...] = ()  # keys, which the sweep's tables have as columns
