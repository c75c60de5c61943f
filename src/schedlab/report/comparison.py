"""What `compare` and `tune` write."""

from pathlib import Path

from schedlab.report.charts.palette import palette
from schedlab.report.findings import duel, qualified, winner
from schedlab.report.page import Page, section
from schedlab.report.publish import publish
from schedlab.report.sections.activity import Activity
from schedlab.report.sections.compared import BASELINE, overview, record, timelines
from schedlab.report.sections.dag import dag
from schedlab.report.sections.left_out import left_out
from schedlab.report.sections.waits import waits
from schedlab.report.tables import write_csv
from schedlab.study.compare import Comparison


def comparison_page(comparison: Comparison, tuned: str | None = None) -> Page:
    """`tuned` names a policy to judge against the baseline, whoever wins."""
    metrics, activity = comparison.metrics, Activity(comparison)
    origin, styles = activity.workload.origin, palette([*activity.runs, *[BASELINE] * activity.pooled])
    finding = duel(metrics, tuned, BASELINE) if tuned else winner(metrics, BASELINE)
    finding = qualified(finding, activity.workload)
    sections = section("Results", overview(metrics, styles))
    if activity.pooled:
        sections += section("Who waits", waits(activity, styles))
        sections += section("How well the model fits", record(comparison, activity, styles))
    sections += section("The schedules", timelines(activity, styles))
    sections += section("The workload", [*dag(activity.workload), *left_out(origin)])
    title = f"{'Tuning on' if tuned else 'Policies compared on'} {origin.label}"
    return Page(title, origin, [finding._replace(notes=origin.notes)], sections, styles)


def write_comparison(folder: Path, comparison: Comparison, page: Page) -> None:
    """Write `metrics.csv`, `schedules/` and the report in a folder that exists."""
    write_csv(folder / "metrics.csv", comparison.metrics)
    (folder / "schedules").mkdir(exist_ok=True)
    for policy, schedule in comparison.schedules.items():
        stamped = comparison.bench.workload.origin.stamp(schedule.copy(deep=False))
        stamped.to_parquet(folder / "schedules" / f"{policy}.parquet", index=False)
    publish(folder, page)
