"""Each figure that the two papers state, beside ours, with a verdict and a likely reason."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from schedlab.report.claims import reasons
from schedlab.report.claims.papers import DOS, DOS_RANDOM, PAPER_FCFS
from schedlab.report.estimate import Ratio, growth, policy_ratio

VERDICTS = ("reproduced", "smaller", "no difference", "reversed", "not testable here")
REPRODUCED, SMALLER, NO_DIFFERENCE, REVERSED, NOT_TESTABLE = VERDICTS
ENOUGH = 0.75  # of the paper's effect. The thresholds were fixed before any result
PAPER_JOBS, PAPER_SCALE = 5000, 20_000
LOWER, TIMES, KEPT = "% lower", "times", "% kept"  # the units of ratios; any other is of an upper limit
NO_FIGURE = np.nan  # the paper gives a direction and no size: a sure gain then reproduces it
COLUMNS = ["paper", "claim", "unit", "paper_value", "ours", "low", "high", "samples", "trace"]


class Claim(NamedTuple):
    text: str
    paper: float
    unit: str
    measured: Ratio  # in a unit of an upper limit: the mean, least and greatest value
    reason: str = ""  # the likely one, should the claim not survive
    lacks: str = ""  # what the claim needs and this run has not

    def ours(self) -> tuple[float, float, float]:
        """The value and its interval, in the paper's unit."""
        value, low, high, _ = self.measured
        if self.unit == LOWER:
            return 100 * (1 - value), 100 * (1 - high), 100 * (1 - low)
        return (100 * value, 100 * low, 100 * high) if self.unit == KEPT else (value, low, high)

    def judged(self) -> tuple[str, str]:
        """The verdict, and what a reader must know about it."""
        value, low, high = self.ours()
        if self.lacks or not self.measured.samples:
            return NOT_TESTABLE, self.lacks or "The run lacks a policy or a scale that this compares."
        if self.unit not in (LOWER, TIMES, KEPT):
            return (REPRODUCED, "") if value <= self.paper else (REVERSED, self.reason)
        no_effect = 1 if self.unit == TIMES else 0
        if value - no_effect >= ENOUGH * (self.paper - no_effect):
            return REPRODUCED, "The interval includes no effect at all." if low <= no_effect else ""
        if np.isnan(low):
            return NOT_TESTABLE, "One measurement gives no interval. Run two seeds or more."
        if low > no_effect:
            return (REPRODUCED, "") if np.isnan(self.paper) else (SMALLER, self.reason)
        return REVERSED if high < no_effect else NO_DIFFERENCE, self.reason


def claims(
    batch: pd.DataFrame | None, edge: pd.DataFrame | None, latency: pd.DataFrame | None
) -> pd.DataFrame:
    """A row per claim of each paper that was studied. `low` and `high` bound the 95% interval of `ours`."""
    groups: list[tuple] = []
    if batch is not None:
        groups.append(("PRIORIS", _of(batch, scenario="at_once"), _prioris))
    if edge is not None or latency is not None:
        edge, latency = (pd.DataFrame() if table is None else table for table in (edge, latency))
        scales = set(edge.get("workflows", [])) or {PAPER_SCALE}
        top = _of(edge, workflows=PAPER_SCALE if PAPER_SCALE in scales else max(scales))
        groups += [("DOS", top, _schedules), ("DOS", latency, _decisions)]
    judged = [
        (paper, each.text, each.unit, each.paper, *each.ours(), each.measured.samples, trace, *each.judged())
        for paper, rows, stated in groups
        for trace in [", ".join(dict.fromkeys(rows.get("trace", [])))]
        for each in stated(rows)
    ]
    return pd.DataFrame(judged, columns=[*COLUMNS, "verdict", "reason"])


def _prioris(rows: pd.DataFrame) -> Iterator[Claim]:
    lacks = _too_small(rows, "jobs", PAPER_JOBS)
    for metric, label, other, called, paper in (
        ("makespan", "Makespan", PAPER_FCFS, "FCFS", 24.7),
        ("mean_wait", "Mean wait", PAPER_FCFS, "FCFS", 31.5),
        ("makespan", "Makespan", "sjf_blind", "SJF", NO_FIGURE),
        ("mean_wait", "Mean wait", "sjf_blind", "SJF", NO_FIGURE),
        ("makespan", "Makespan", "predictor", "the failure predictor", NO_FIGURE),
        ("mean_wait", "Mean wait", "predictor", "the failure predictor", NO_FIGURE),
    ):
        ratio, reason = policy_ratio(rows, metric, "prioris", other), reasons.of_prioris(rows, metric, other)
        yield Claim(f"{label} of PRIORIS against {called} ({other})", paper, LOWER, ratio, reason, lacks)
    violations = _values(_of(rows, policy="prioris"), "dependency_violations")
    yield Claim("Dependency violations left by PRIORIS, at most", 500, "violations", violations)


def _schedules(rows: pd.DataFrame) -> Iterator[Claim]:
    lacks = _too_small(rows, "workflows", PAPER_SCALE)
    for metric, label, other, paper in (
        ("mean_makespan", "Mean makespan", "heft", 86),
        ("mean_makespan", "Mean makespan", "est", 78),
        ("blocked_steps", "Blocked steps", "ac", 88),
        ("end_time", "End time", "ac", 74),
        ("end_time", "End time", DOS_RANDOM, 100 * (1 - 52_206.01 / 52_331.74)),
        ("blocked_steps", "Blocked steps", DOS_RANDOM, 100 * (1 - 9729.45 / 9995)),
    ):
        text, reason = f"{label} of DOS against {other}, at 20,000 workflows", reasons.of_dos(rows, other)
        yield Claim(text, paper, LOWER, policy_ratio(rows, metric, DOS, other), reason, lacks)
    for other, theirs in (("heft", 0.220), ("est", 0.311), ("peft", 0.225), ("ac", 0.098), ("dt", 0.383)):
        text = f"Throughput of DOS against {other}, at 20,000 workflows"
        paper, unit = (100, KEPT) if other == "dt" else (0.383 / theirs, TIMES)
        ratio = policy_ratio(rows, "throughput", DOS, other)
        yield Claim(text, paper, unit, ratio, reasons.THROUGHPUT, lacks)


def _decisions(rows: pd.DataFrame) -> Iterator[Claim]:
    def slowing(timed: pd.DataFrame) -> Ratio:
        return growth(timed["workflows"], timed["p50_us"]) if len(timed) else Ratio()

    eager, lacks = _of(rows, method="eager"), _too_small(rows, "workflows", PAPER_SCALE)
    dos, span = _of(eager, policy=DOS), "from 500 to 20,000 workflows"
    speedup = policy_ratio(eager, "p50_us", "dt", DOS)
    yield Claim("Speed of a DOS decision against DT's, both eager", 3.4, TIMES, speedup, reasons.ATTENTION)
    kept = slowing(dos).inverse()
    yield Claim(f"Speed of a DOS decision, {span}", 100 * 3.74 / 3.82, KEPT, kept, reasons.NOISE, lacks)
    for name, paper in (("heft", 15.84 / 0.17), ("est", 838.87 / 13.99), ("peft", 848.5 / 14.7)):
        text = f"Growth of {name}'s time per decision, {span}"
        yield Claim(text, paper, TIMES, slowing(_of(rows, policy=name)), reasons.PLANNERS, lacks)
    on_gpu = _of(dos, device="cuda")
    no_gpu = "" if len(on_gpu) else "The paper's time is on a GPU, and ours is on one CPU thread."
    times = _values(on_gpu if len(on_gpu) else dos, "p50_us", 1e-3)
    yield Claim("Time of a DOS decision on a GPU, at most", 3.82, "ms", times, reasons.NOISE, no_gpu)


def _of(rows: pd.DataFrame, **cells: object) -> pd.DataFrame:
    return rows[rows.reindex(columns=list(cells)).eq(list(cells.values())).all(axis=1)]


def _values(rows: pd.DataFrame, metric: str, factor: float = 1) -> Ratio:
    if rows.empty:
        return Ratio()
    values = rows[metric] * factor
    return Ratio(values.mean(), values.min(), values.max(), len(values))


def _too_small(rows: pd.DataFrame, column: str, needed: int) -> str:
    if rows.empty or rows[column].max() >= needed:
        return ""
    return f"The paper's figure is for {needed:,} {column}, and ours for {rows[column].max():,.0f}."
