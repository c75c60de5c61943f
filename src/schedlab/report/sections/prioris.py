"""PRIORIS against its baselines, and without each of its parts."""

from collections.abc import Iterator

import pandas as pd

from schedlab.policies import ABLATIONS
from schedlab.report.charts.palette import Palette
from schedlab.report.claims.judge import PAPER_FCFS
from schedlab.report.estimate import policy_ratio
from schedlab.report.findings import versus
from schedlab.report.metrics import (
    SPREAD,
    WHISKERS,
    among,
    metric_bars,
    metric_figure,
    metric_table,
    ranked,
    trace_of,
)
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
_COLUMNS = ("makespan", "mean_wait", "max_wait", "mean_bounded_slowdown", "failures", "dependency_violations")


def against_fcfs(batch: pd.DataFrame) -> list[Finding]:
    rows = batch[batch["scenario"] == "at_once"]
    if not {"prioris", PAPER_FCFS} <= set(rows["policy"]):
        return []
    wait, makespan = (
        policy_ratio(rows, name, "prioris", PAPER_FCFS).value for name in ("mean_wait", "makespan")
    )
    waits = ranked(_rivals(rows), "mean_wait")
    detail = (
        f"On {counted(rows['jobs'].max(), 'job')} of {trace_of(rows)}, all submitted at once, its mean wait "
        f"is {versus(rows, 'mean_wait', 'prioris', PAPER_FCFS)}, and its makespan "
        f"{versus(rows, 'makespan', 'prioris', PAPER_FCFS)}. Of all policies, {waits.index[0]} has the "
        f"lowest mean wait: {number(waits.iloc[0])} s."
    )
    return [Finding(f"PRIORIS against FCFS: mean wait {change(wait)}, makespan {change(makespan)}", detail)]


def baselines(batch: pd.DataFrame, styles: Palette) -> Iterator[Block]:
    rivals = _rivals(batch)
    if known := [f"{name} {does}" for name, does in _BASELINES.items() if name in set(rivals["policy"])]:
        yield f"The paper does not say how its baselines work, so there are several: {'; '.join(known)}."
    for scenario, rows in rivals.groupby("scenario", sort=False):
        rows, heading = among(rows, ranked(rows, "mean_wait").index), _SCENARIOS[scenario]
        if scenario != "changed":
            metrics = ("mean_wait", "makespan", "failures")
            yield metric_figure(f"prioris_{scenario}", heading, WHISKERS, rows, metrics, styles)
        table = metric_table(f"prioris_{scenario}", f"{heading}: every metric", SPREAD, rows, _COLUMNS)
        table.folded = True
        if scenario == "changed":
            yield from _changed(rivals, styles)
        yield table


def _changed(rivals: pd.DataFrame, styles: Palette) -> Iterator[Block]:
    """The paper's argument against predicting failures."""
    rows = among(rivals, ["prioris", "predictor", PAPER_FCFS])
    worlds = {
        title: part
        for scenario, title in (("at_once", "as trained"), ("changed", "changed"))
        if len(part := rows[rows["scenario"] == scenario])
    }
    if len(worlds) < 2 or "predictor" not in set(rows["policy"]):
        return
    both = pd.concat(part.assign(policy=part["policy"] + f", {title}") for title, part in worlds.items())
    both = among(both, [f"{name}, {title}" for name in rows["policy"].unique() for title in worlds])
    looks = {label: styles[label.partition(",")[0]] for label in both["policy"]}
    before, after = (number(ranked(part, "failures")["predictor"]) for part in worlds.values())
    caption = (
        "The background load moves to other resources than those that the predictor was trained on. Its "
        f"failed starts go from {before} to {after}. {WHISKERS}"
    )
    panels = [metric_bars(both, metric, looks) for metric in ("failures", "mean_wait")]
    yield Figure(
        "prioris_changed",
        "When the environment changes",
        caption,
        trace_of(rows),
        set(rows["policy"]),
        panels,
    )


def ablation(batch: pd.DataFrame) -> Iterator[Block]:
    parts = [name for name in batch["policy"].unique() if name in ABLATIONS]
    if parts:
        rows = among(batch[batch["scenario"] != "changed"], ["prioris", *parts])
        caption = f"Each row switches one part of PRIORIS off. {SPREAD}"
        for scenario, part in rows.groupby("scenario", sort=False):
            yield metric_table(
                f"ablation_{scenario}", f"{_SCENARIOS[scenario]}: ablation", caption, part, _COLUMNS
            )


def _rivals(batch: pd.DataFrame) -> pd.DataFrame:
    return batch[~batch["policy"].isin(ABLATIONS)]
