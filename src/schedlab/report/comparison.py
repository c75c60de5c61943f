"""A comparison: what `compare` and `tune` write, and its parts for the study's report."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from schedlab.report.findings import deciding, duel, qualified, winner
from schedlab.report.metrics import METRICS, among, metric_figure, metric_table, ranked
from schedlab.report.page import Block, Page, Table
from schedlab.report.publish import publish
from schedlab.report.sections.activity import Activity
from schedlab.report.sections.gantt import gantt
from schedlab.report.sections.trace import dag, left_out
from schedlab.report.sections.use import use_over_time
from schedlab.report.sections.waits import fit, waits
from schedlab.report.tables import write_csv
from schedlab.study.choose import choose
from schedlab.study.compare import Comparison

BASELINE = "easy"  # what most real machines run
_CHARTED = ("mean_bounded_slowdown", "mean_wait", "max_wait", "mean_makespan", "p99_makespan", "max_makespan")


def comparison_page(comparison: Comparison, tuned: str | None = None, about: Iterable[str] = ()) -> Page:
    """`tuned` names a policy to judge against the baseline, whoever wins, and `about` describes it."""
    metrics, workload = comparison.metrics, comparison.bench.workload
    finding = duel(metrics, tuned, BASELINE) if tuned else winner(metrics, BASELINE)
    finding = qualified(finding, workload)._replace(notes=workload.origin.notes)
    sections: dict[str, list[Block]] = {"Results": [], "The tuned policy": [*about], **compared(comparison)}
    sections["The workload"] = [*dag(workload), left_out(workload.origin)]
    title = f"{'Tuning on' if tuned else 'Policies compared on'} {workload.origin.label}"
    return Page(title, workload.origin, [finding], sections)


def write_comparison(folder: Path, comparison: Comparison, page: Page) -> None:
    """Write `metrics.csv`, `schedules/` and the report in a folder that exists."""
    write_csv(folder / "metrics.csv", comparison.metrics)
    (folder / "schedules").mkdir(exist_ok=True)
    for policy, schedule in comparison.schedules.items():
        path = folder / "schedules" / f"{policy}.parquet"
        comparison.bench.handed_out(schedule).to_parquet(path, index=False)
    publish(folder, page)


def compared(comparison: Comparison) -> dict[str, list[Block]]:
    activity = Activity(comparison)
    return {
        "Results": [_overview(_best_first(comparison.metrics)), summary(comparison.metrics)],
        "Who waits": [*waits(activity)] if activity.pooled else [],
        "How well the model fits": [*_record(comparison, activity)],
        "The schedules": [gantt(activity), *use_over_time(activity)],
    }


def summary(metrics: pd.DataFrame) -> Table:
    """Every metric that says something, with the best policy first."""
    return metric_table("metrics", "Metrics", _best_first(metrics), _telling(metrics, METRICS))


def _overview(rows: pd.DataFrame) -> Block:
    figure = metric_figure("metrics", "The policies side by side", rows, _telling(rows, _CHARTED))
    if "jobs" in rows:
        figure.caption += " Bounded slowdown is a job's wait and runtime over its runtime, of 10 s at least."
    else:
        figure.caption += " A workflow's makespan runs from its arrival to its last finish. The lower bound "
        figure.caption += "is its makespan alone, on nodes that never fill."
    return figure


def _record(comparison: Comparison, activity: Activity) -> Iterator[Block]:
    """How well the model fits a log that recorded its waits. The baseline is run if it was not compared."""
    table = activity.workload.table
    if activity.pooled and "recorded_wait" in table and table["recorded_wait"].count():
        if (run := activity.runs.get(BASELINE)) is None:
            run = activity.run_of(comparison.bench.run(choose(BASELINE).scheduler))
        yield from fit(activity, BASELINE, run.start)


def _best_first(metrics: pd.DataFrame) -> pd.DataFrame:
    return among(metrics, ranked(metrics, deciding(metrics)[0]).index)


def _telling(rows: pd.DataFrame, metrics: Iterable[str]) -> list[str]:
    """Without counts of failures where there are none, nor what repeats the makespan of a single workflow."""
    silent = [name for name in ("failures", "dependency_violations") if name in rows and not rows[name].any()]
    if "jobs" not in rows and rows["workflows"].max() == 1:
        silent = ["p99_makespan", "max_makespan", "end_time", "throughput"]
    return [name for name in metrics if name in rows and name not in silent]
