"""The parts that show a `Comparison`, in its own report or in the study's."""

from collections.abc import Iterator

import pandas as pd

from schedlab.report.charts.palette import Palette
from schedlab.report.findings import deciding
from schedlab.report.metrics import METRICS, SPREAD, WHISKERS, among, metric_figure, metric_table, ranked
from schedlab.report.page import Block, Table
from schedlab.report.sections.activity import Activity
from schedlab.report.sections.gantt import gantt
from schedlab.report.sections.use import use_over_time
from schedlab.report.sections.waits import fit
from schedlab.study.choose import choose
from schedlab.study.compare import Comparison

BASELINE = "easy"  # what most real machines run
_CHARTED = (
    "mean_bounded_slowdown",
    "mean_wait",
    "max_wait",
    "mean_makespan",
    "p99_makespan",
    "max_makespan",
)


def summary(metrics: pd.DataFrame, prefix: str = "") -> Table:
    """Every metric that says something, with the best policy first."""
    rows = _best_first(metrics)
    columns = [name for name in METRICS if name in rows and name not in _silent(rows)]
    caption = SPREAD if rows["seed"].nunique() > 1 else "The best is bold."
    return metric_table(f"{prefix}metrics", "Metrics", caption, rows, columns)


def overview(metrics: pd.DataFrame, styles: Palette, prefix: str = "") -> Iterator[Block]:
    rows = _best_first(metrics)
    charted = [name for name in _CHARTED if name in rows and name not in _silent(rows)]
    caption = WHISKERS if rows["seed"].nunique() > 1 else "Lower is better."
    if "jobs" in rows:
        caption += " Bounded slowdown is a job's wait and runtime over its runtime, of 10 s at least."
    else:
        caption += " A workflow's makespan runs from its arrival to its last finish. The lower bound is "
        caption += "its makespan alone, on nodes that never fill."
    yield metric_figure(f"{prefix}metrics", "The policies side by side", caption, rows, charted, styles)
    yield summary(metrics, prefix)


def timelines(activity: Activity, styles: Palette, prefix: str = "") -> Iterator[Block]:
    yield gantt(activity, styles, prefix)
    yield from use_over_time(activity, styles, prefix)


def record(comparison: Comparison, activity: Activity, styles: Palette, prefix: str = "") -> Iterator[Block]:
    """How well the model fits a log that recorded its waits. The baseline is run if it was not compared."""
    table = activity.workload.table
    if "recorded_wait" in table and table["recorded_wait"].count():
        run = activity.runs.get(BASELINE) or activity.run_of(comparison.bench.run(choose(BASELINE).scheduler))
        yield from fit(activity, BASELINE, run.start, styles, prefix)


def _best_first(metrics: pd.DataFrame) -> pd.DataFrame:
    return among(metrics, ranked(metrics, deciding(metrics)[0]).index)


def _silent(rows: pd.DataFrame) -> list[str]:
    """Counts of failures where there are none, and what repeats the makespan of a single workflow."""
    if "jobs" in rows:
        return [name for name in ("failures", "dependency_violations") if not rows[name].any()]
    return ["p99_makespan", "max_makespan", "end_time", "throughput"] if rows["workflows"].max() == 1 else []
