"""How long whole commands take, beside importing the libraries that they stand on, and the report alone."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import best, by_turns, row, run_command
from schedlab.report.comparison import comparison_page, write_comparison
from schedlab.study.compare import Scenarios, run_comparison
from schedlab.workload.synthetic.trace import write_synthetic_trace

SCHEDLAB = [sys.executable, "-c", "from schedlab.cli.main import main; main()"]
IMPORTS, BESIDE = [sys.executable, "-c", "import numpy, pandas, numba"], "importing NumPy, pandas and Numba"
TARGET = 3
EDGE, BATCH = "heft,peft,greedy,least_work", "fcfs,easy,prioris_plus"
FIRST_RUNS = ("greedy", EDGE, "easy", BATCH)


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
        rows += [_first_run(trace, policies, folder) for policies in FIRST_RUNS[: 1 if quick else None]]

        scenario = Scenarios(load=1.1, workflows=20_000)
        rows.append(
            _report("20,000 workflows", partial(run_comparison, large, EDGE, scenarios=scenario), folder)
        )
        if real_data:
            log = real_data / "data/swf/SDSC-BLUE-2000-4.2-cln.swf.gz"
            rows.append(_report(log.name, partial(run_comparison, log, BATCH), folder))
    return rows


def _commands(commands: dict[str, list], repeats: int) -> list[dict]:
    """The first turn compiles, so it is never the best."""
    lines = [IMPORTS, *([*SCHEDLAB, *arguments] for arguments in commands.values())]
    imports, *ours = by_turns(*(partial(run_command, line) for line in lines), repeats=1 + repeats, wall=True)
    return [
        row(work, timed.seconds, BESIDE, imports.seconds, within=TARGET if "compare" in work else None)
        for work, timed in zip(commands, ours, strict=True)
    ]


def _first_run(trace: Path, policies: str, folder: Path) -> dict:
    pool = ["--cpus", "64"] if "easy" in policies else []
    command = [*SCHEDLAB, "compare", trace, "--policy", policies, "--out", folder, *pool]
    with TemporaryDirectory() as kernels:
        run = partial(run_command, command, variables={"NUMBA_CACHE_DIR": kernels})
        first, second = best(run, 1, wall=True), best(run, 1, wall=True)
    return row(f"The first `compare` of `{policies}`, which compiles", first, "the second", second)


def _report(what: str, compare: Callable, folder: Path) -> dict:
    comparison = compare()
    writing, simulating = by_turns(
        lambda: write_comparison(folder, comparison, comparison_page(comparison)),
        compare,
        repeats=2,
        wall=True,
    )
    work = f"The report and schedules of {what}"
    return row(work, writing.seconds, "reading and simulating them", simulating.seconds)
