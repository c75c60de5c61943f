"""Which MLflow runs are behind each figure and table."""

from collections.abc import Iterable, Iterator

import pandas as pd

from schedlab.report.page import Block, Exhibit, Links

# The stages whose runs make each of the study's results.
STAGES = {
    **dict.fromkeys(["edge", "load"], ("simulate_edge", "evaluate")),
    "batch": ("simulate_batch",),
    "log": ("simulate_log",),
    "latency": ("measure_latency",),
    "robustness": ("disturb", "finetune", "finetune_dos_plus"),
    "curves": ("train_expert", "train_student", "train_dos_plus"),
    "trace": ("extract",),
    "log_trace": ("extract_log",),
}


class Runs:
    def __init__(self, runs: pd.DataFrame) -> None:
        columns = ["stage", "policy", "point", "seed", "url"]
        self.rows = runs.reindex(columns=columns).astype(object).fillna("")

    def behind(self, blocks: Iterable[Block], *results: str, swept: bool = False) -> Iterator[Block]:
        """Each exhibit gets the runs that made `results` for its policies, or for no one policy.

        They are the study's own. In a sweep they are its points', for each policy that it reaches.
        """
        runs = self.rows[self.rows["stage"].isin([stage for name in results for stage in STAGES[name]])]
        own = runs["point"] == ""
        runs = runs[~own | own.groupby([runs["stage"], runs["policy"]]).transform("all") if swept else own]
        for block in blocks:
            if isinstance(block, Exhibit):
                block.links = by_policy(runs[runs["policy"].isin(["", *block.policies])])
            yield block


def by_policy(runs: pd.DataFrame) -> Links:
    links: Links = {}
    for stage, policy, point, seed, url in runs.itertuples(index=False):
        label = ", ".join(filter(None, [stage, point, seed != "" and f"seed {seed:.0f}"]))
        links.setdefault(policy, []).append((label, url))
    return links
