import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_pages_commands_work_in_order_and_print_what_it_shows(schedlab, monkeypatch):
    """The pipeline has tests of its own, so `run` and `ui` stop at its door."""
    calls = []
    monkeypatch.setattr("schedlab.pipeline.launch.run", lambda arguments: calls.append(arguments) or 0)
    monkeypatch.setattr("schedlab.pipeline.ui.serve", calls.append)
    Path("jobs.csv").write_text(*blocks("csv"))
    Path("cluster.yaml").write_text(*blocks("yaml"))
    for command in "".join(blocks("console")).split("$ schedlab ")[1:]:
        line, _, shown = command.partition("\n")
        done = schedlab(line)
        assert (done.status, done.err) == (0, ""), line
        assert done.out.startswith(shown), line
    assert calls == [["--cores", "all", "--config", "experiment=smoke"], 5001]
    assert "PriorityWeightAge" in Path("slurm/report.html").read_text(encoding="utf-8")
