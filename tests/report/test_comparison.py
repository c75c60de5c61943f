import re
from html.parser import HTMLParser
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest

from schedlab.report.comparison import comparison_page, write_comparison
from schedlab.report.page import Figure, Table
from schedlab.report.sections.activity import BINS, Activity
from schedlab.study.compare import Scenarios, run_comparison

DIAMOND = pd.DataFrame(
    {"id": [*"abcd"], "submit": 0, "runtime": [10, 40, 20, 10], "cpu": 1, "parents": ["", "a", "a", "b c"]}
)


def exhibit(comparison, kind, name):
    blocks = (block for blocks in comparison_page(comparison).sections.values() for block in blocks)
    return next(block for block in blocks if isinstance(block, kind) and block.name == name)


def written(comparison, folder):
    write_comparison(folder, comparison, comparison_page(comparison))
    return (folder / "report.html").read_text(encoding="utf-8")


def test_use_over_time_is_the_exact_mean_of_each_span(log):
    activity = Activity(run_comparison(log, "easy"))
    run = activity.runs["easy"]
    edges = np.linspace(log["submit"].min(), run.finish.max(), BINS + 1)
    overlap = (np.minimum(run.finish, edges[1:, None]) - np.maximum(run.start, edges[:-1, None])).clip(0)
    expected = overlap @ activity.cores / np.diff(edges)
    assert activity.mean_in_bins(run.start, run.finish, activity.cores) == pytest.approx(expected, abs=1e-5)


def test_waits_by_size_and_by_user_are_those_of_the_schedule(log):
    comparison = run_comparison(log, "fcfs,easy")
    wait = comparison.schedules["fcfs"]["start"] - log["submit"]
    by_size, by_user = (exhibit(comparison, Table, name).data for name in ("by_size", "by_user"))
    assert list(by_size["Cores, up to"]) == ["1", "2", "4", "8", "16"]
    assert list(by_size["Mean wait (s): fcfs"]) == pytest.approx(list(wait.groupby(log["cpu"]).mean()))
    assert by_user["User"][0] == (log["cpu"] * log["runtime"]).groupby(log["user"]).sum().idxmax()
    found = dict(by_user[["User", "Mean wait (s): fcfs"]].to_numpy())
    assert found == pytest.approx(wait.groupby(log["user"]).mean().to_dict())


def test_the_record_is_set_beside_easy_even_if_that_was_not_compared_and_is_never_ranked(log):
    comparison = run_comparison(log.assign(recorded_wait=0), "fcfs,sjf")
    easy = run_comparison(log, "easy").metrics["mean_wait"][0]
    assert list(exhibit(comparison, Table, "fit").data.iloc[0]) == ["mean", 0, pytest.approx(easy)]
    assert list(exhibit(comparison, Table, "metrics").data["policy"]) == ["sjf", "fcfs"]


def test_a_small_gantt_chart_has_every_task_at_its_time_and_none_on_another(drawn):
    comparison = run_comparison(DIAMOND, "heft", {"nodes": [{"cpu": 4}], "site_delay": 0})
    (tasks,) = drawn(exhibit(comparison, Figure, "gantt").panels[0], ["heft"]).collections
    a, b, c, d = (path.get_extents() for path in tasks.get_paths())
    assert [(box.x0, box.x1) for box in (a, b, c, d)] == [(0, 10), (10, 50), (10, 30), (50, 60)]
    assert not b.overlaps(c)
    assert unquote(tasks.get_urls()[1]) == "tip:b: 10 s to 50 s"


def test_the_dag_has_parents_above_children_and_its_critical_path(drawn):
    (panel,) = exhibit(run_comparison(DIAMOND, "heft"), Figure, "dag").panels
    axes = drawn(panel)
    tasks = axes.collections[-1]
    a, b, c, d = tasks.get_offsets()[np.argsort(tasks.get_urls())].tolist()
    assert a[1] > b[1] == c[1] > d[1]
    assert axes.lines[0].get_xydata().tolist() == [a, b, d]
    assert panel.title.endswith("The critical path takes 60 s")


def test_twenty_thousand_workflows_make_a_small_page(trace, tmp_path):
    comparison = run_comparison(trace, "greedy,least_work", scenarios=Scenarios(load=1.1, workflows=20_000))
    page = written(comparison, tmp_path)
    assert len(page) < 300_000
    assert "Of 20,000 workflows" in page and "<strong>synthetic</strong>" in page


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("policies", ["heft", "fcfs"])
def test_a_lone_task_of_no_length_is_drawn(policies, tmp_path):
    table = pd.DataFrame({"id": [1], "submit": 5, "runtime": 0, "cpu": 1})
    page = written(run_comparison(table, policies, cpus=1 if policies == "fcfs" else None), tmp_path)
    assert "Gantt" in page and not re.search(r"\b(nan|inf)\b", page)


@pytest.mark.filterwarnings("error")
def test_users_names_stay_text_in_every_file(awkward, tmp_path, caplog):
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed(written(awkward, tmp_path))
    assert not tags & {"script", "img", "b", "onerror", "onclick"}
    assert {*awkward.bench.workload.ids, *awkward.schedules} <= set(texts)
    assert {f"{name}: 50 s" for name in awkward.bench.workload.ids} <= set(texts)
    assert not caplog.records
    for path in tmp_path.rglob("*.csv"):
        assert not re.search(r'(^|,)"?[=@]', path.read_text(encoding="utf-8"), re.MULTILINE), path
    assert r"\input" not in (tmp_path / "tables/by_user.tex").read_text(encoding="utf-8")
    schedule = pd.read_parquet(tmp_path / "schedules/=SUM(A1).parquet")
    assert list(schedule["id"]) == list(awkward.bench.workload.ids)


def test_many_policies_use_over_time_is_spread_over_panels(log):
    policies = ["fcfs", "easy", "sjf", "saf", "easy_sjbf"]
    backlogs = exhibit(run_comparison(log, ",".join(policies)), Figure, "use").panels[1::2]
    assert [len(panel.legend) for panel in backlogs] == [3, 2]
    assert {name for panel in backlogs for name in panel.legend} == set(policies)


def test_a_workflow_that_is_drawn_in_part_states_its_whole_critical_path(drawn, monkeypatch):
    monkeypatch.setattr("schedlab.report.sections.trace.MOST_TASKS", 3)
    (panel,) = exhibit(run_comparison(DIAMOND, "heft"), Figure, "dag").panels
    assert len(drawn(panel).collections[-1].get_offsets()) == 3
    assert panel.title.endswith("The critical path takes 60 s")
