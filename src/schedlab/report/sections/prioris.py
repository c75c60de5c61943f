"""PRIORIS against its baselines, and without each of its parts."""

from collections.abc import Iterator

import pandas as pd

from schedlab.policies import ABLATIONS
from schedlab.report.charts.plots import series_of, steps
from schedlab.report.claims.papers import PAPER_FCFS
from schedlab.report.estimate import policy_ratio
from schedlab.report.findings import versus
from schedlab.report.metrics import METRICS, WHISKERS, among, metric_figure, metric_table, ranked, trace_of
from schedlab.report.page import Block, Figure, Finding
from schedlab.report.words import change, counted, number

_SCENARIOS = {
    "at_once": "All jobs submitted at once",
    "poisson": "Poisson arrivals",
    "changed": "All at once, in a changed environment",
}
_BASELINES = {
    "fcfs_blind_1": "starts one job at a time, without looking at what is free",
    "fcfs_blind_2": "starts two at a time, likewise",
    "fcfs_skip": "looks, and skips what does not fit",
    "sjf_blind": "starts the shortest, without looking",
    "predictor": "holds back jobs that a trained model expects to fail",
}
_CHARTED = ("mean_wait", "makespan", "failures")
_COLUMNS = ("makespan", "mean_wait", "max_wait", "mean_bounded_slowdown", "failures", "dependency_violations")


def against_fcfs(batch: pd.DataFrame) -> list[Finding]:
    rows = batch[batch["scenario"] == "at_once"]
    if not {"prioris", PAPER_FCFS} <= set(rows["policy"]):
        return []
    wait, makespan = (policy_ratio(rows, name, "prioris", PAPER_FCFS).value for name in _CHARTED[:2])
    waits = ranked(_rivals(rows), "mean_wait")
    detail = (
        f"On {counted(rows['jobs'].max(), 'job')} of {trace_of(rows)}, all submitted at once, its mean wait "
        f"is {versus(rows, 'mean_wait', 'prioris', PAPER_FCFS)}, and its makespan "
        f"{versus(rows, 'makespan', 'prioris', PAPER_FCFS)}. Of all policies, {waits.index[0]} has the "
        f"lowest mean wait: {number(waits.iloc[0])} s."
    )
    return [Finding(f"PRIORIS against FCFS: mean wait {change(wait)}, makespan {change(makespan)}", detail)]


def baselines(batch: pd.DataFrame) -> Iterator[Block]:
    rivals = _rivals(batch)
    if known := [f"{name} {does}" for name, does in _BASELINES.items() if name in set(rivals["policy"])]:
        yield f"The paper does not say how its baselines work, so there are several: {'; '.join(known)}."
    for scenario, rows in rivals.groupby("scenario", sort=False):
        rows, heading = among(rows, ranked(rows, "mean_wait").index), _SCENARIOS[scenario]
        if scenario == "changed":
            yield from _changed(rivals)
        else:
            yield metric_figure(f"prioris_{scenario}", heading, rows, _CHARTED)
        table = metric_table(f"prioris_{scenario}", f"{heading}: every metric", rows, _COLUMNS)
        table.folded = True
        yield table


def _changed(rivals: pd.DataFrame) -> Iterator[Block]:
    """The paper's argument against predicting failures."""
    rows = among(rivals, ["prioris", "predictor", PAPER_FCFS])
    rows = rows.assign(world=rows["scenario"].map({"at_once": 0, "changed": 1})).dropna(subset="world")
    failures = rows[rows["policy"] == "predictor"].groupby("world")["failures"].mean()
    if len(failures) == 2:
        caption = (
            "The background load moves to other resources than those that the predictor was trained on. Its "
            f"failed starts go from {number(failures[0])} to {number(failures[1])}. {WHISKERS}"
        )
        panels = [
            steps(METRICS[metric].label, series_of(rows, "world", metric), "", ["as trained", "changed"])
            for metric in ("failures", "mean_wait")
        ]
        heading = "When the environment changes"
        yield Figure("prioris_changed", heading, caption, trace_of(rows), set(rows["policy"]), panels)


def ablation(batch: pd.DataFrame) -> Iterator[Block]:
    parts = [name for name in batch["policy"].unique() if name in ABLATIONS]
    rows = among(batch[batch["scenario"] != "changed"], ["prioris", *parts] if parts else [])
    for scenario, part in rows.groupby("scenario", sort=False):
        heading = f"{_SCENARIOS[scenario]}: with each part of PRIORIS switched off in turn"
        yield metric_table(f"ablation_{scenario}", heading, part, _COLUMNS)


def _rivals(batch: pd.DataFrame) -> pd.DataFrame:
    return batch[~batch["policy"].isin(ABLATIONS)]
