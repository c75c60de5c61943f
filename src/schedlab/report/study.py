"""The study's report."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from schedlab.report.charts.palette import Palette, palette
from schedlab.report.findings import qualified, winner
from schedlab.report.page import Block, Finding, Page, Section, section
from schedlab.report.publish import publish
from schedlab.report.results import StudyResults
from schedlab.report.sections import dos, prioris
from schedlab.report.sections.activity import Activity
from schedlab.report.sections.compared import BASELINE, overview, record, timelines
from schedlab.report.sections.dag import dag
from schedlab.report.sections.learning import best_of_paper, gains, learning_curves
from schedlab.report.sections.left_out import left_out
from schedlab.report.sections.robustness import robustness, stays_first
from schedlab.report.sections.verdicts import tally, verdicts
from schedlab.report.sections.waits import waits
from schedlab.report.words import counted
from schedlab.study.compare import Comparison


def write_study_report(folder: Path, results: StudyResults) -> None:
    """Write `report.html`, `figures/` and `tables/` in a folder that exists."""
    publish(folder, study_page(results))


def study_page(results: StudyResults) -> Page:
    tables, styles = {name: table for name, table in results.tables.items() if len(table)}, _styles(results)
    edge, sections = tables.get("edge", pd.DataFrame()), list[Section]()
    if "claims" in tables:
        sections += section("Verdicts", verdicts(tables["claims"]))
    if "edge" in tables:
        sections += section(
            "DOS at the paper's scales", [*dos.scales(edge, styles), *dos.linearization(edge)]
        )
    if "load" in tables:
        sections += section("The sweep over load", dos.sweep(tables["load"], styles))
    sections += section("The cost of a decision", dos.overhead(edge, tables.get("latency", pd.DataFrame())))
    if "edge" in tables:
        sections += section("Plain rules and learning", gains(dos.top_scale(edge), styles))
    if len(results.curves) and results.origin:
        sections += section("Training", learning_curves(results.curves, results.origin.label, styles))
    if "robustness" in tables:
        sections += section("An untidy world", robustness(tables["robustness"], styles))
    if "batch" in tables:
        sections += section(
            "PRIORIS", [*prioris.baselines(tables["batch"], styles), *prioris.ablation(tables["batch"])]
        )
    if results.log:
        sections += section("Your batch log", _log(results.log, styles))
    if results.example:
        sections += section("One scenario up close", _example(results.example, styles))
    if results.example and results.origin:
        sections += section("The trace", [*dag(results.example.bench.workload), *left_out(results.origin)])
    title = f"PRIORIS and DOS, reproduced: the {results.experiment} experiment"
    return Page(title, results.origin, list(_findings(results, tables)), sections, styles, results.runs)


def _findings(results: StudyResults, tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    if "edge" in tables:
        top = dos.top_scale(tables["edge"])
        notes = list(results.origin.notes) if results.origin else []
        if top["redrawn"].any():
            notes.append(
                "The trace has fewer workflows than that, so blocks of it were drawn again at random."
            )
        finding = winner(top, best_of_paper(top))._replace(notes=notes)
        yield qualified(finding, results.example.bench.workload) if results.example else finding
    if "claims" in tables:
        yield tally(tables["claims"])
    if "batch" in tables:
        yield from prioris.against_fcfs(tables["batch"])
    if "robustness" in tables:
        yield from stays_first(tables["robustness"])
    if results.log:
        log = results.log.bench.workload
        yield qualified(winner(results.log.metrics, BASELINE), log)._replace(notes=log.origin.notes)


def _styles(results: StudyResults) -> Palette:
    def policies(*tables: pd.DataFrame | None) -> list[str]:
        return [
            name for table in tables if table is not None and len(table) for name in table["policy"].unique()
        ]

    edge = policies(*map(results.tables.get, ("edge", "load", "latency", "robustness")), results.curves)
    batch = policies(results.tables.get("batch"), results.log and results.log.metrics)
    return palette([*edge, *policies(results.example and results.example.metrics)], [*batch, BASELINE])


def _log(log: Comparison, styles: Palette) -> Iterator[Block]:
    activity, prefix = Activity(log), "log_"
    yield from overview(log.metrics, styles, prefix)
    yield from waits(activity, styles, prefix)
    yield from record(log, activity, styles, prefix)
    yield from timelines(activity, styles, prefix)
    yield from left_out(activity.workload.origin, prefix)


def _example(example: Comparison, styles: Palette) -> Iterator[Block]:
    load = f" at load {example.metrics['load'].iloc[0]:g}" if "load" in example.metrics else ""
    yield f"{counted(len(example.bench.workload.arrival), 'workflow')}{load}, under a few of the policies."
    yield from timelines(Activity(example), styles)
