import pytest
from edge_cases import processors, tasks

from schedlab import InputError, Policy, compare, simulate
from schedlab.study.compare import Scenarios, run_comparison
from schedlab.workload.origin import Origin


@pytest.fixture
def log(tmp_path):
    """Jobs of 2, 4 and 8 cores, on a machine of 4."""
    jobs = [f"{cores} 0 0 10 {cores}" + " -1" * 13 for cores in (2, 4, 8)]
    (tmp_path / "log.swf").write_text("\n".join(["; MaxProcs: 4", *jobs]))
    return tmp_path / "log.swf"


@pytest.mark.parametrize(
    ("machine", "ran"),
    [({}, [2, 4]), ({"cpus": 8}, [2, 4, 8]), ({"platform": {"pools": {"all": {"cpu": 8}}}}, [2, 4, 8])],
)
def test_the_users_machine_overrules_the_logs(log, machine, ran):
    assert simulate(log, "easy", **machine)["id"].tolist() == ran


def test_a_logs_job_that_some_cluster_cannot_run_is_left_out_and_counted(log):
    schedule = simulate(log, "heft", {"nodes": [{"cpu": 8}, {"cpu": 2, "cluster": 1}]})
    assert schedule["id"].tolist() == [2]
    assert Origin.of(schedule).left_out == {"larger than the machine": 1, "a task that fits no node": 1}
    with pytest.raises(InputError, match=r"no workflows left .*fits no node: 2"):
        simulate(log, "heft", {"nodes": [{"cpu": 1}]})


def test_a_dataframes_columns_may_be_in_any_case_and_unknown_ones_are_noted():
    table = tasks({}, {"parents": [0]}).assign(memroy=1).rename(columns=str.title)
    schedule = simulate(table, "greedy", processors(2))
    assert schedule["start"].tolist() == [0, 10]
    assert Origin.of(schedule).notes == ["No simulator uses these columns: memroy."]
    assert "Parents" in table and not table.attrs


@pytest.mark.parametrize("policy", ["easy", "greedy"])
def test_a_scenarios_schedule_leads_back_to_the_files_ids(policy):
    table = tasks(*({"id": f"job{turn}", "submit": turn} for turn in range(6)))
    comparison = run_comparison(
        table, policy, cpus=2 if policy == "easy" else None, scenarios=Scenarios(load=0.5)
    )
    assert comparison.schedules[policy]["source_id"].tolist() == ["job3", "job4", "job5"]


def test_one_policy_needs_no_list():
    class Mine(Policy):
        def order(self, task, now):
            return 0

    assert compare(tasks({}), Mine)["policy"].tolist() == ["Mine"]


@pytest.mark.parametrize(
    ("workload", "seed", "message"), [([1], 0, "not a list"), (tasks({}), -1, "seed must")]
)
def test_a_wrong_argument_is_an_input_error(workload, seed, message):
    with pytest.raises(InputError, match=message):
        simulate(workload, "greedy", seed=seed)


def test_a_platform_that_repeats_a_key_is_refused(tmp_path):
    (tmp_path / "site.yaml").write_text("pools:\n  short: {cpu: 4}\n  short: {cpu: 1}\n")
    with pytest.raises(InputError, match=r"site\.yaml.*line 3 repeats the key short"):
        simulate(tasks({}), "easy", tmp_path / "site.yaml")
