"""How long whole commands take, beside importing the libraries that they stand on, and the report alone."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from schedlab.report.comparison import comparison_page, write_comparison
from schedlab.study.compare import Scenarios, run_comparison
from schedlab.workload.synthetic import write_synthetic_trace

SCHEDLAB = [sys.executable, "-c", "from schedlab.cli.main import main; main()"]
IMPORTS, BESIDE = [sys.executable, "-c", "import numpy, pandas, numba"], "importing NumPy, pandas and Numba"
TARGET = 3
EDGE, BATCH = "heft,peft,greedy,least_work", "fcfs,easy,prioris_plus"


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    """A row per command and report. The real files are timed only where `real_data` holds them."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        trace, large = folder / "batch_task.csv", folder / "large_batch_task.csv"
        write_synthetic_trace(trace, 100, seed=0)
        write_synthetic_trace(large, 5000, seed=0)
        small = {"100 workflows": [trace, "--policy", EDGE], "them as batch jobs": [trace, "--cpus", "64"]}
        if real_data:
            small["Montage_25.xml"] = [real_data / "data/workflows/Montage_25.xml", "--policy", EDGE]
        commands = {"`--help`": ["--help"], "`inspect` on 100 workflows": ["inspect", trace]}
        commands |= {
            f"`compare` on {what}": ["compare", *more, "--out", folder] for what, more in small.items()
        }
        rows = _commands(commands, repeats=3 if quick else 7)

        scenario = Scenarios(load=1.1, workflows=20_000)
        rows.append(
            _report("20,000 workflows", partial(run_comparison, large, EDGE, scenarios=scenario), folder)
        )
        if real_data:
            log = real_data / "data/swf/SDSC-BLUE-2000-4.2-cln.swf.gz"
            rows.append(_report(log.name, partial(run_comparison, log, BATCH), folder))
    return rows


def _commands(commands: dict[str, list], repeats: int) -> list[dict]:
    """By turns, so that a noisy moment falls on all alike. The first turn compiles."""
    lines = {BESIDE: IMPORTS} | {work: [*SCHEDLAB, *arguments] for work, arguments in commands.items()}
    run = partial(subprocess.run, check=True, capture_output=True)
    turns = [{work: _time(partial(run, line)) for work, line in lines.items()} for _ in range(1 + repeats)]
    best = {work: min(turn[work] for turn in turns[1:]) for work in lines}
    return [_row(work, best[work], BESIDE, best[BESIDE], judged="compare" in work) for work in commands]


def _report(what: str, compare: Callable, folder: Path) -> dict:
    comparison = compare()
    writing = min(
        _time(lambda: write_comparison(folder, comparison, comparison_page(comparison))) for _ in range(2)
    )
    return _row(f"The report and schedules of {what}", writing, "reading and simulating them", _time(compare))


def _time(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _row(work: str, ours: float, beside: str, theirs: float, judged: bool = False) -> dict:
    target, met = (f"at most {TARGET} times", ours <= TARGET * theirs) if judged else (None, None)
    return {"work": work, "beside": beside, "ours_s": ours, "theirs_s": theirs, "target": target, "met": met}
