import gc
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from schedlab.cli.main import main
from schedlab.workload.synthetic.trace import write_synthetic_trace

ROOT = Path(__file__).parents[2]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def schedlab(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in a folder with a file of each kind."""
    monkeypatch.chdir(tmp_path)
    write_synthetic_trace(Path("batch_task.csv"), 400, seed=0)
    shutil.copy(ROOT / "examples/shortest_first.py", ".")
    rng = np.random.default_rng(0)
    jobs = zip(range(1, 301), rng.integers(1, 900, 300), 2 ** rng.integers(0, 5, 300), strict=True)
    lines = [
        f"{n} {n * 170} 5 {run} {cores} -1 -1 {cores} 900 -1 1 {n % 7 + 1} 1 -1 1 -1 -1 -1"
        for n, run, cores in jobs
    ]
    Path("log.swf").write_text("\n".join(["; MaxProcs: 20", *lines, "301 9 5 0 1" + " -1" * 13, ""]))
    Path("sacct.txt").write_text(
        "JobID|User|Partition|Submit|Start|Elapsed|Timelimit|AllocTRES\n"
        "1|ana|short|2024-01-01T00:00:00|2024-01-01T00:00:05|00:10:00|01:00:00|cpu=8,mem=4G\n"
        "2|ben|long|2024-01-01T00:01:00|2024-01-01T00:02:00|02:00:00|04:00:00|cpu=32,mem=64G\n"
    )

    def run(line):
        monkeypatch.setattr(sys, "argv", ["schedlab", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    thresholds = gc.get_threshold()
    yield run
    gc.unfreeze()
    gc.set_threshold(*thresholds)
