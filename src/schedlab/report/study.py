"""The study's report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from schedlab.report.comparison import BASELINE, compared
from schedlab.report.findings import qualified, winner
from schedlab.report.page import Block, Exhibit, Finding, Page
from schedlab.report.publish import publish
from schedlab.report.runs import Runs, by_policy
from schedlab.report.sections import dos, learning, prioris, robustness, sweep, trace, verdicts
from schedlab.report.words import counted
from schedlab.study.compare import Comparison
from schedlab.workload.origin import Origin

# In the page's order: a heading, the table that it is made from, and how.
_FROM_TABLES = (
    ("DOS at the paper's scales", "edge", dos.scales),
    ("The sweep over load", "load", dos.loads),
    ("The cost of a decision", "latency", dos.decision_times),
    ("The cost of a decision", "edge", dos.throughput),
    ("Plain rules and learning", "edge", learning.gains),
    ("Training", "curves", learning.learning_curves),
    ("An untidy world", "robustness", robustness.robustness),
    ("PRIORIS", "batch", prioris.baselines),
    ("PRIORIS", "batch", prioris.ablation),
)


@dataclass(frozen=True)
class StudyResults:
    """Either paper's study may be left out. Any policy may be absent, and users' own may be present."""

    experiment: str
    tables: dict[str, pd.DataFrame]  # batch, edge, load, latency, robustness, claims, sweep, sweep_latency
    curves: pd.DataFrame  # policy, seed, step, metric, value
    origin: Origin | None  # of the workflows' trace, with what was left out
    example: Comparison | None  # a few cloud-edge policies on one scenario
    log: Comparison | None  # batch policies on the user's log
    runs: pd.DataFrame  # stage, policy, seed, name, run_id, url, and in a sweep the run's point
    swept: tuple[str, ...] = ()  # keys, which the sweep's tables have as columns


def write_study_report(folder: Path, results: StudyResults) -> None:
    """Write `report.html`, `figures/` and `tables/` in a folder that exists."""
    publish(folder, study_page(results))


def study_page(results: StudyResults) -> Page:
    curves = results.curves.assign(trace=results.origin.label if results.origin else "")
    tables = {name: table for name, table in (results.tables | {"curves": curves}).items() if len(table)}
    runs = Runs(results.runs)
    title = f"PRIORIS and DOS, reproduced: the {results.experiment} experiment"
    findings, sections = list(_findings(results, tables)), _sections(results, tables, runs)
    return Page(title, results.origin, findings, sections, by_policy(runs.rows))


def _sections(results: StudyResults, tables: dict[str, pd.DataFrame], runs: Runs) -> dict[str, list[Block]]:
    parts, keys = defaultdict[str, list[Block]](list), list(results.swept)
    if points := sweep.points(tables, keys):
        parts["The sweep"] += runs.behind([sweep.figure(points, keys)], *points, swept=True)
        for name, rows in points.items():
            parts["The sweep"] += runs.behind([sweep.table(name, rows, keys)], name, swept=True)
    if "claims" in tables:
        parts["Verdicts"] = [verdicts.RULE]
        for paper, rows in tables["claims"].groupby("paper", sort=False):
            judged_on = ["edge", "latency"] if paper == "DOS" else ["batch"]
            parts["Verdicts"] += runs.behind([verdicts.table(paper, rows)], *judged_on)
    for heading, name, blocks_of in _FROM_TABLES:
        if name in tables:
            parts[heading] += runs.behind(blocks_of(tables[name]), name)
    if results.log:
        parts["Your batch log"] = [*_log(results.log, runs)]
    if results.example:  # simulated for the report, so no run is behind it
        parts["One scenario up close"] = _example(results.example)
        parts["The trace"] += runs.behind(trace.dag(results.example.bench.workload), "trace")
    if results.origin:
        parts["The trace"] += runs.behind([trace.left_out(results.origin)], "trace")
    return parts


def _findings(results: StudyResults, tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    if "edge" in tables:
        top = dos.top_scale(tables["edge"])
        notes = list(results.origin.notes) if results.origin else []
        if top["redrawn"].any():
            notes += ["The trace has fewer workflows than that, so blocks of it were drawn again at random."]
        finding = winner(top, learning.best_of_paper(top))._replace(notes=notes)
        yield qualified(finding, results.example.bench.workload) if results.example else finding
    if "claims" in tables:
        yield verdicts.tally(tables["claims"])
    if "batch" in tables:
        yield from prioris.against_fcfs(tables["batch"])
    if "robustness" in tables:
        yield from robustness.stays_first(tables["robustness"])
    if results.log:
        log = results.log.bench.workload
        yield qualified(winner(results.log.metrics, BASELINE), log)._replace(notes=log.origin.notes)


def _log(log: Comparison, runs: Runs) -> Iterator[Block]:
    """What `compare` would show, in files of other names."""
    simulated = runs.behind((block for blocks in compared(log).values() for block in blocks), "log")
    for block in (*simulated, *runs.behind([trace.left_out(log.bench.workload.origin)], "log_trace")):
        if isinstance(block, Exhibit):
            block.name = f"log_{block.name}"
        yield block


def _example(example: Comparison) -> list[Block]:
    load = f" at load {example.metrics['load'].iloc[0]:g}" if "load" in example.metrics else ""
    size = counted(len(example.bench.workload.arrival), "workflow")
    return [f"{size}{load}, under a few of the policies.", *compared(example)["The schedules"]]
