"""Tables and bar charts of the metric columns, with their spread over seeds."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.charts import bars
from schedlab.report.drawing.marks import Drawing
from schedlab.report.page import Cell, Figure, Table
from schedlab.report.words import MISSING, number, percent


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
    "end_time": Metric("end time", "s"),
    "blocked_steps": Metric("blocked steps"),
    "throughput": Metric("throughput", "workflows/s", best=max),
    "cloud_share": Metric("cloud share", best=None, show=percent),
    "p50_us": Metric("median time of a decision", "\N{MICRO SIGN}s"),
}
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
    name: str, heading: str, caption: str, rows: pd.DataFrame, metrics: Iterable[str], *labels: str
) -> Table:
    """A column for each metric. `labels` name the rows: by default, the policy."""
    columns = {METRICS[metric].label: (rows, metric) for metric in metrics}
    return _table(name, heading, caption, rows, columns, list(labels or ["policy"]))


def sweep_table(
    name: str, heading: str, caption: str, rows: pd.DataFrame, metric: str, across: str, *labels: str
) -> Table:
    """One metric, with a column for each value in the column `across`."""
    columns = {
        value if isinstance(value, str) else f"{value:,g}": (part, metric)
        for value, part in rows.groupby(across, sort=pd.api.types.is_numeric_dtype(rows[across]))
    }
    return _table(name, heading, caption, rows, columns, list(labels or ["policy"]))


def _table(
    name: str,
    heading: str,
    caption: str,
    rows: pd.DataFrame,
    columns: dict[str, tuple[pd.DataFrame, str]],
    labels: list[str],
) -> Table:
    """Rows that share the labels before `policy` compete for the best value."""
    data = rows[labels].drop_duplicates().reset_index(drop=True)
    keys = list(data.itertuples(index=False, name=None))
    contests = [key[: labels.index("policy")] for key in keys]
    cells = [[Cell(part if isinstance(part, str) else f"{part:,}") for part in key] for key in keys]
    for header, (part, column) in columns.items():
        metric, values = METRICS[column], part[column].to_numpy(np.float64)
        owners = list(zip(*(part[label] for label in labels), strict=True))
        samples = [values[np.array([owner == key for owner in owners]) & np.isfinite(values)] for key in keys]
        means = [each.mean() if len(each) else np.nan for each in samples]
        spreads = [each.std(ddof=1) if len(each) > 1 else np.nan for each in samples]
        for line, contest, mean, spread in zip(cells, contests, means, spreads, strict=True):
            rivals = [value for value, of in zip(means, contests, strict=True) if of == contest]
            line.append(_cell(metric, mean, spread, [value for value in rivals if np.isfinite(value)]))
        data[header], data[f"{header} sd"] = means, spreads
    trace, header_row = trace_of(rows), [label.capitalize() for label in labels] + list(columns)
    data = data.dropna(axis=1, how="all").assign(trace=trace)
    return Table(name, heading, caption, trace, set(rows["policy"]), header_row, cells, data, len(labels))


def _cell(metric: Metric, mean: float, spread: float, rivals: list[float]) -> Cell:
    if not np.isfinite(mean):
        return Cell(MISSING)
    text, contested = metric.show(mean), len({metric.show(value) for value in rivals}) > 1
    best = contested and metric.best is not None and text == metric.show(metric.best(rivals))
    return Cell(text, _as_precise(spread, text), best)


def _as_precise(spread: float, mean: str) -> str:
    """With the digits that the mean is shown with. Nothing where it would show as zero."""
    share = mean.endswith("%")
    decimals = len(mean.rstrip("%").partition(".")[2])
    rounded = round(spread * (100 if share else 1), decimals)
    return f"{rounded:,.{decimals}f}" if rounded > 0 else ""


def metric_bars(rows: pd.DataFrame, metric: str, styles: Palette, title: str = "") -> Drawing:
    values = {
        policy: part.to_numpy(np.float64) for policy, part in rows.groupby("policy", sort=False)[metric]
    }
    bound = rows["lower_bound"].mean() if metric == "mean_makespan" else None
    return bars(title or METRICS[metric].label, values, styles, bound)


def metric_figure(
    name: str, heading: str, caption: str, rows: pd.DataFrame, metrics: Iterable[str], styles: Palette
) -> Figure:
    """A panel of bars for each metric."""
    panels = [metric_bars(rows, metric, styles) for metric in metrics]
    return Figure(name, heading, caption, trace_of(rows), set(rows["policy"]), panels)
