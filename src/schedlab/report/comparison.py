"""What `compare` and `tune` write."""

from collections.abc import Iterable
from pathlib import Path

from schedlab.report.findings import duel, qualified, winner
from schedlab.report.page import Block, Page
from schedlab.report.publish import publish
from schedlab.report.sections.compared import BASELINE, compared
from schedlab.report.sections.trace import dag, left_out
from schedlab.report.tables import write_csv
from schedlab.study.compare import Comparison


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
        comparison.bench.handed_out(schedule).to_parquet(
            folder / "schedules" / f"{policy}.parquet", index=False
        )
    publish(folder, page)
