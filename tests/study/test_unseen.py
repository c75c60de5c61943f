import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tiny_problem as tiny

from schedlab import InputError, compare, read
from schedlab.edge.scenarios import workload_on
from schedlab.learn.training.dos_plus import train_dos_plus
from schedlab.learn.training.run import TrainingRun
from schedlab.platforms.files import load_platform
from schedlab.runtime.seen import earlier_half, signatures, write_seen
from schedlab.study.compare import Scenarios, run_comparison
from schedlab.study.unseen import unseen
from schedlab.workload.origin import Origin
from schedlab.workload.scenario import part
from schedlab.workload.store import write_table
from schedlab.workload.synthetic.trace import write_synthetic_trace
from schedlab.workload.table import Workload

RELEASED = Path(__file__).parents[1] / "samples/models_v1/dos_plus"  # trained on a trace named "workload"


def synthetic(folder, seed):
    write_synthetic_trace(folder / "batch_task.csv", 1000, seed=seed)
    return read(folder / "batch_task.csv")


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    """Its workflows are numbered in order of arrival."""
    return synthetic(tmp_path_factory.mktemp("trace"), 0)


def model_of(table, folder):
    write_seen(earlier_half(Workload(table)), folder)
    return folder


def kept(table, model):
    return set(unseen(Workload(table), [model], []).table["workflow"])


def named(table, name):
    return replace(Origin.of(table), name=name).stamp(table.copy())


SAME_TRACE = {
    "whole": lambda table: table,
    "renamed": lambda table: named(table, "other.csv"),
    "rows reversed": lambda table: table[::-1],
    "other demands": lambda table: table.assign(cpu=1.0),
    "cut at the end": lambda table: table.query("workflow < 600"),
    "cut at both ends": lambda table: table.query("497 <= workflow < 520"),
    "later half": lambda table: table.query("workflow >= 500"),
    "thinned": lambda table: table.query("workflow % 7 == 0"),
    "thinned and reset": lambda table: table.query("workflow % 7 == 3").eval("submit = submit + 0.1"),
    "sped up": lambda table: table.assign(submit=table["submit"] / 3),
}


@pytest.mark.parametrize("change", SAME_TRACE)
def test_just_the_earlier_half_is_left_out_however_the_trace_was_changed(trace, change, tmp_path):
    table = SAME_TRACE[change](trace)
    assert kept(table, model_of(trace, tmp_path)) == set(table["workflow"]) - set(range(500))


def test_a_trace_that_has_grown_at_both_ends_loses_just_what_was_seen(trace, tmp_path):
    model = model_of(trace.query("200 <= workflow < 600"), tmp_path)
    assert kept(trace, model) == set(trace["workflow"]) - set(range(200, 400))


def test_two_samples_of_one_trace_share_some_workflows(trace, tmp_path):
    model, table = model_of(trace.query("workflow % 2 == 0"), tmp_path), trace.query("workflow % 5 == 0")
    assert kept(table, model) == set(table["workflow"]) - set(range(0, 500, 10))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_another_trace_of_the_same_name_runs_whole(trace, seed, tmp_path):
    other = synthetic(tmp_path, seed)
    assert kept(other, model_of(trace, tmp_path)) == set(other["workflow"])


def test_the_real_sample_keeps_its_later_half_as_a_plain_table_too(real_data, tmp_path):
    sample = read(real_data / "data/alibaba/batch_task_sample.csv")
    trained_on = workload_on(sample, load_platform("default")).table
    seen = np.sort(trained_on["workflow"].unique())[: trained_on["workflow"].nunique() // 2]
    assert kept(sample, model_of(trained_on, tmp_path)) == set(sample["workflow"]) - set(seen)


def test_the_few_jobs_that_two_real_samples_share_are_found(real_data, tmp_path):
    sample, large = (
        read(real_data / f"data/alibaba/batch_task_{name}.csv") for name in ("sample", "large_jobs")
    )
    shared = large["job_name"].isin(part(Workload(sample), 0, 0.5)["job_name"])
    assert shared.any() and kept(large, model_of(sample, tmp_path)) == set(large["workflow"][~shared])


def test_all_policies_run_on_the_later_half_and_the_result_says_so(trained):
    comparison = run_comparison(tiny.workload(0), ["greedy", trained / "gru"], tiny.PLATFORM)
    assert comparison.metrics[["workflows", "left_out_as_seen"]].values.tolist() == [[150, 150]] * 2
    assert [set(schedule["id"]) for schedule in comparison.schedules.values()] == [set(range(150, 300))] * 2
    assert "no model has seen: 150 of the 300" in comparison.metrics.attrs["schedlab"]["notes"][0]


def test_a_trace_of_look_alikes_runs_whole_and_is_left_as_it_was(trained):
    table = tiny.workload(1)
    assert compare(table, trained / "udc", tiny.PLATFORM)["workflows"][0] == 300
    assert not Origin.of(table).notes


def test_scenarios_of_a_cut_trace_hold_nothing_that_was_seen(trained):
    cut, scenarios = tiny.workload(0)[:180], Scenarios(workflows=60)
    drawn = run_comparison(cut, trained / "udc", tiny.PLATFORM, scenarios=scenarios).bench.workload.table
    assert set(drawn["source_id"]) == set(range(150, 180))


def test_a_model_does_not_change_the_scenarios_of_its_own_trace(trained):
    alone, beside = (
        compare(tiny.workload(0), ["greedy", *model], tiny.PLATFORM, load=0.5, workflows=40, seeds=2)
        for model in ([], [trained / "udc"])
    )
    assert alone.values.tolist() == beside.query("policy == 'greedy'")[alone.columns].values.tolist()


def test_a_file_that_was_seen_whole_is_refused(trained):
    with pytest.raises(InputError, match="trained on all of its workflows"):
        compare(tiny.workload(0)[:100], trained / "udc", tiny.PLATFORM)


def test_a_fine_tuned_model_has_seen_both_traces(trained, tmp_path):
    run = TrainingRun(tiny.workload(1), tiny.PLATFORM, 0, tmp_path / "tuned", start_from=trained / "dos_plus")
    train_dos_plus(tiny.DOS_PLUS, run)
    counts = [compare(tiny.workload(seed), run.folder, tiny.PLATFORM)["workflows"][0] for seed in range(3)]
    assert counts == [150, 150, 300]


def test_a_model_of_format_1_is_held_to_the_trace_in_its_study(tmp_path):
    model = shutil.copytree(RELEASED, tmp_path / "models/dos_plus/seed=0")
    (tmp_path / "settings.yaml").write_text("seeds: [0]")
    write_table(named(tiny.workload(0), "first.csv"), tmp_path / "workload.parquet")
    card = model / "model.json"
    card.write_text(card.read_text().replace('"workload"', '"first.csv"'))
    tables = named(tiny.workload(0), "renamed.csv"), named(tiny.workload(1), "first.csv")
    assert [compare(table, model, tiny.PLATFORM)["workflows"][0] for table in tables] == [150, 300]


@pytest.mark.parametrize(("name", "workflows"), [("workload", 150), ("other.csv", 300)])
def test_alone_a_model_of_format_1_goes_by_the_traces_name_and_says_so(name, workflows):
    table = compare(named(tiny.workload(1), name), RELEASED, tiny.PLATFORM)
    assert table["workflows"][0] == workflows
    assert any(note.startswith("Only the name") for note in table.attrs["schedlab"]["notes"])


def test_shapes_stay_what_stored_models_hold():
    table = pd.DataFrame({"id": [0, 1], "submit": 3, "runtime": [1.5, 20], "cpu": 1, "parents": [[], [0]]})
    assert signatures(Workload(table)).tolist() == [(3.0, 4063915918046030867)]
