"""Tables and bar charts of the metric columns, with their spread over seeds."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from schedlab.report.charts.palette import BOUND
from schedlab.report.charts.plots import bars
from schedlab.report.page import Cell, Figure, Table
from schedlab.report.words import number, percent


class Metric(NamedTuple):
    name: str
    unit: str = ""
    best: Callable[[Iterable[float]], float] | None = min
    show: Callable[[float], str] = number

    @property
    def label(self) -> str:
        return self.name[0].upper() + self.name[1:] + (f" ({self.unit})" if self.unit else "")

    def of(self, value: float) -> str:
        return f"{self.show(value)} {self.unit}".strip()

    def are_best(self, means: pd.Series) -> bool | pd.Series:
        """As they are shown. None is where all are the same."""
        if self.best is None or means.dropna().map(self.show).nunique() < 2:
            return False
        return means.map(self.show) == self.show(self.best(means.dropna()))


METRICS = {
    "mean_bounded_slowdown": Metric("mean bounded slowdown"),
    "mean_wait": Metric("mean wait", "s"),
    "p99_wait": Metric("p99 wait", "s"),
    "max_wait": Metric("longest wait", "s"),
    "makespan": Metric("makespan", "s"),
    "utilization": Metric("utilization", best=None, show=percent),
    "failures": Metric("failed starts"),
    "dependency_violations": Metric("dependency violations"),
    "mean_makespan": Metric("mean makespan", "s"),
    "p99_makespan": Metric("p99 makespan", "s"),
    "max_makespan": Metric("longest makespan", "s"),
    "lower_bound": Metric("lower bound", "s", best=None),
    "excess": Metric("mean makespan over the bound", "%"),
    "end_time": Metric("end time", "s"),
    "blocked_steps": Metric("blocked steps"),
    "throughput": Metric("throughput", "workflows/s", best=max),
    "cloud_share": Metric("cloud share", best=None, show=percent),
    "p50_us": Metric("median time of a decision", "\N{MICRO SIGN}s"),
}
_LABELS = {"policy": "Policy", "workflows": "Workflows", "method": "Method"}  # a swept key stays as typed
SPREAD = "Means, with the standard deviation over seeds where it shows. The best is bold."
WHISKERS = "Lower is better. Whiskers span the seeds."


def trace_of(rows: pd.DataFrame) -> str:
    return ", ".join(rows["trace"].dropna().unique())


def ranked(rows: pd.DataFrame, metric: str) -> pd.Series:
    """Each policy's mean, the lowest first."""
    return rows.groupby("policy", sort=False)[metric].mean().dropna().sort_values(kind="stable")


def among(rows: pd.DataFrame, policies: Iterable[str]) -> pd.DataFrame:
    """The rows of these policies, in this order."""
    place = rows["policy"].map({name: index for index, name in enumerate(dict.fromkeys(policies))})
    return rows.loc[place.dropna().sort_values(kind="stable").index]


def metric_table(
    name: str, heading: str, rows: pd.DataFrame, metrics: Sequence[str], *by: str, across: str = ""
) -> Table:
    """A column for each metric, or for one metric at each value of `across`. Rows are named `by` the policy.

    Rows that share the labels before `policy` compete for the best value. A bound is no rival.
    """
    labels, columns = list(by or ["policy"]), {METRICS[metric].label: (rows, metric) for metric in metrics}
    if across:
        parts = rows.groupby(across, sort=pd.api.types.is_numeric_dtype(rows[across]))
        columns = {_label(value): (part, metrics[0]) for value, part in parts}
    data = rows[labels].drop_duplicates().reset_index(drop=True)
    contests = [data["policy"] == BOUND, *labels[: labels.index("policy")]]
    shown: dict[str, list] = {_LABELS.get(label, label): list(map(_label, data[label])) for label in labels}
    for header, (part, metric) in columns.items():
        summary = part.groupby(labels)[metric].agg(["mean", "std"])
        data[header], data[f"{header} sd"] = data.join(summary, on=labels)[["mean", "std"]].to_numpy().T
        texts = data[header].map(METRICS[metric].show)
        best = data.groupby(contests)[header].transform(METRICS[metric].are_best)
        shown[header] = list(map(Cell, texts, map(_as_precise, data[f"{header} sd"], texts), best))
    policies, data = set(rows["policy"]) - {BOUND}, data.dropna(axis=1, how="all")
    caption = SPREAD if rows["seed"].nunique() > 1 else "The best is bold."
    return Table(name, heading, caption, trace_of(rows), policies, data, shown, len(labels))


def _label(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:,.10g}"


def _as_precise(spread: float, mean: str) -> str:
    """With the digits that the mean is shown with. Nothing where it would show as zero."""
    share = mean.endswith("%")
    decimals = len(mean.rstrip("%").partition(".")[2])
    rounded = round(spread * (100 if share else 1), decimals)
    return f"{rounded:,.{decimals}f}" if rounded > 0 else ""


def metric_figure(name: str, heading: str, rows: pd.DataFrame, metrics: Iterable[str]) -> Figure:
    """A panel of bars for each metric."""
    panels, policies = [], rows.groupby("policy", sort=False)
    for metric in metrics:
        bound = rows["lower_bound"].mean() if metric == "mean_makespan" else None
        panels.append(bars(METRICS[metric].label, dict(list(policies[metric])), bound))
    caption = WHISKERS if rows["seed"].nunique() > 1 else "Lower is better."
    return Figure(name, heading, caption, trace_of(rows), set(rows["policy"]), panels)
