"""Everything that the study's report is made from."""

from dataclasses import dataclass

import pandas as pd

from schedlab.study.compare import Comparison
from schedlab.workload.origin import Origin


@dataclass(frozen=True)
class StudyResults:
    """Any policy may be absent from a table, and users' own may be present."""

    experiment: str
    tables: dict[str, pd.DataFrame]  # batch, edge, load, latency, claims, and perhaps robustness
    curves: pd.DataFrame  # policy, seed, step, metric, value
    origin: Origin  # of the trace, with what was left out
    example: Comparison  # a few cloud-edge policies on one scenario
    log: Comparison | None  # batch policies on the user's log
    runs: pd.DataFrame  # stage, policy, seed, name, run_id, url
