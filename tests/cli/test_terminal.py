from dataclasses import replace
from pathlib import Path

import pandas as pd

from schedlab.cli.terminal import show
from schedlab.report.comparison import comparison_page
from schedlab.study.choose import choose
from schedlab.study.compare import run_comparison


def test_a_narrow_terminal_gets_whole_numbers_and_names_as_typed(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    jobs = pd.DataFrame({"id": [1, 2], "submit": 0, "runtime": 12_345_678, "cpu": 1})
    comparison = run_comparison(jobs, [replace(choose("fcfs"), name="[bold]a:smile:")], cpus=1)
    show(comparison, comparison_page(comparison), Path("out"))
    row = ["[bold]a:smile:", "1.50", "6,172,839", "12,345,678", "24,691,356", "100%"]
    assert row in [line.split() for line in capsys.readouterr().out.splitlines()]
