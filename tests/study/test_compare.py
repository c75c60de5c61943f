import pytest
import tiny_problem as tiny
from edge_cases import processors, tasks

from schedlab import InputError, compare
from schedlab.study.choose import choose
from schedlab.study.dos.scales import DosStudy, benches


def test_metrics_of_a_hand_worked_case():
    table = compare(tasks({"runtime": 9}, {"runtime": 1}), "greedy,least_work", processors(1))
    columns = ["policy", "mean_makespan", "max_makespan", "lower_bound", "blocked_steps", "throughput"]
    assert table[columns].values.tolist() == [
        ["greedy", 9.5, 10, 5, 1, 0.2],
        ["least_work", 5.5, 10, 5, 1, 0.2],
    ]


def test_each_seed_is_a_scenario_that_all_policies_share():
    table = compare(tiny.workload(0), "greedy,heft", tiny.PLATFORM, load=0.9, workflows=50, seeds=3)
    assert table.groupby("seed")["lower_bound"].nunique().tolist() == [1, 1, 1]
    assert table["lower_bound"].nunique() > 1 and set(table["workflows"]) == {50}


@pytest.mark.parametrize(
    ("policies", "message"),
    [
        ("hefft", "Did you mean heft"),
        ("heft,heft", "a name of its own"),
        ("easy,heft", "compare them apart"),
        ("dos", "has not been trained.*schedlab run"),
        ("missing.py:Mine", "no Python file"),
    ],
)
def test_policies_that_cannot_run_get_a_reason(policies, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        compare(tasks({}), policies)


def test_a_yaml_file_sets_a_built_in_policy(tmp_path):
    (tmp_path / "mine.yaml").write_text("policy: prioris\npush_downs: 7")
    chosen = choose(tmp_path / "mine.yaml")
    assert (chosen.name, chosen.simulator, chosen.scheduler.push_downs) == ("mine", "batch", 7)


def test_the_papers_scales_have_loads_in_proportion():
    scales = [(workflows, load) for table, workflows, load in DosStudy().points() if table == "edge"]
    assert scales == [(500, 0.0275), (1000, 0.055), (5000, 0.275), (10_000, 0.55), (20_000, 1.1)]


def test_the_study_draws_from_the_later_half_and_says_when_it_ran_out():
    table = tiny.workload(0, 100).assign(runtime=range(1, 101))
    study = DosStudy(scales=[20], sweep_workflows=80, sweep_loads=[0.8])
    drawn = [
        (facts["redrawn"], bench.workload.runtime.min() > 50)
        for facts, bench in benches(table, tiny.PLATFORM, study, 0)
    ]
    assert drawn == [(False, True), (True, True)]
