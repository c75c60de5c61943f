"""What the pipeline costs: a first run, a run with nothing to do, and one after a change."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import best, row, run_command
from schedlab.base.project import PROJECT

SMOKE_TARGET = 120  # s, on two cores


def measure(real_data: Path | None, quick: bool) -> list[dict]:
    """A row per kind of run of `smoke`. `quick` leaves out those that compile every kernel or need data."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cache = {} if quick else {"NUMBA_CACHE_DIR": str(folder / "kernels")}

        def smoke(*settings: str, place: str = "usual") -> float:
            """Studies in one place share their jobs."""
            (folder / place).mkdir(exist_ok=True)
            command = [f"--snakefile={PROJECT / 'Snakefile'}", "--config", "experiment=smoke", *settings]
            return _snakemake(folder / place, command, cache)

        (folder / "Snakefile").write_text("rule all:\n    input: []\n")
        bare = min(_snakemake(folder, [], {}) for _ in range(3))
        cold = None if quick else smoke(place="cold")
        warm = smoke()
        rows = [
            row("The smoke experiment", warm)
            | {"target": f"about {SMOKE_TARGET} s", "met": warm <= SMOKE_TARGET},
            row("It again, with nothing to do", min(smoke() for _ in range(3)), "an empty workflow", bare),
            row("It again, after a change to UDC", smoke("hydra=udc.kernel=4"), "the whole of it", warm),
        ]
        if cold:
            rows.append(row("It, compiling every kernel", cold, "with compiled kernels", warm))
        if real_data and not quick:
            trace = real_data.resolve() / "data/alibaba/batch_task_sample.csv"
            rows.append(row("It, on Alibaba's sample", smoke(f"trace_file={trace}", place="real")))
    return rows


def _snakemake(folder: Path, arguments: list[str], variables: dict[str, str]) -> float:
    command = [sys.executable, "-m", "snakemake", "--cores=all", *arguments]
    environment = variables | {"MLFLOW_TRACKING_URI": ""}  # keep these runs off any server
    return best(partial(run_command, command, folder, environment), repeats=1, wall=True)
