"""A demand, name or setting that would do nothing is an error, or else a note on the result."""

import networkx as nx
import pandas as pd
import pytest
from batch_cases import busy_log, pool, scheduler

import schedlab
from schedlab.platforms.files import load_platform
from schedlab.study.tune import tune
from schedlab.workload.origin import Origin

JOBS = pd.DataFrame({"id": ["a", "b"], "submit": 0, "runtime": 100, "cpu": 1})
NAMED = JOBS.assign(account=["phys", "chem"], qos=["normal", "high"], partition=["short", "long"])
ONE_POOL = {"pools": {"all": {"cpu": 4, "partitions": ["short", "long"]}}}
HOSTS = {"nodes": [{"services": ["align"]}, {"cluster": "cloud"}]}


def notes(table, policy, platform=None):
    return " ".join(Origin.of(schedlab.simulate(table, policy, platform)).notes)


@pytest.mark.parametrize("resource", ["gpu", "io", "network"])
def test_a_demand_that_no_node_can_meet_is_an_error(resource):
    with pytest.raises(schedlab.InputError, match=f"task b needs {resource}, and no node has"):
        schedlab.simulate(JOBS.assign(**{resource: [0, 8]}), "greedy")
    assert not notes(JOBS.assign(**{resource: 0}), "greedy")


def test_a_log_loses_the_jobs_that_need_gpus_on_nodes():
    schedule = schedlab.simulate(Origin(format="sacct").stamp(JOBS.assign(gpu=[0, 8])), "greedy")
    assert (schedule["id"].tolist(), Origin.of(schedule).left_out) == (["a"], {"a task that needs GPUs": 1})


@pytest.mark.parametrize(
    ("columns", "policy", "platform", "note"),
    [
        ({"gpu": 8, "memory": 2}, "fcfs", pool(4), "pool all has no capacity for gpu, memory"),
        ({"service": "x", "home": 0, "runtime_on_a": 1}, "fcfs", pool(4), "home, runtime_on_a, service"),
        ({"parents": ["", "a"], "parent_bytes": ["", "5"]}, "fcfs", pool(4), "ignores parent_bytes"),
        ({"priority": [1, 2]}, "fcfs", pool(4), "None of these policies reads the column priority"),
        ({"partition": "a1"}, "fcfs", {"pools": {"a1": {"cpu": 1}, "a2": {"cpu": 1}}}, "platform: a2"),
        ({}, "fcfs", pool(4, background={"peak": {"gpu": 0.5}}), "gpu, so its background load"),
        ({"gpu": 1, "cpu": 2}, "greedy", "small", "ignored: cpu, gpu"),
        ({"service": "train"}, "greedy", HOSTS, "No node lists the service train"),
        ({"partition": ["a", "b"]}, "greedy", None, "has no partitions"),
        ({}, "greedy", {"nodes": [{}], "keep_alive": 5}, "keep_alive has no effect"),
        ({}, "greedy", {"nodes": [{}], "cloud_delay": 5}, "cloud_delay has no effect"),
    ],
)
def test_what_a_simulator_sets_aside_is_noted(columns, policy, platform, note):
    table = JOBS.assign(**columns)
    assert note in notes(table, policy, platform)
    assert not table.attrs


def test_nothing_is_noted_where_all_has_its_effect():
    platform = {"pools": {"short": {"cpu": 1, "gpu": 1}, "long": {"cpu": 1}}}
    policy = scheduler("multifactor", Fairshare={"phys": 3})
    assert not notes(NAMED.assign(gpu=[1, 0], estimate=100), policy, platform)
    assert not notes(JOBS.assign(service="align", parents=["", "a"], parent_bytes=["", "5"]), "greedy", HOSTS)


@pytest.mark.parametrize(
    ("table", "policy", "platform", "message"),
    [
        (NAMED, "fcfs", {"pools": {"shrot": {"cpu": 1}, "long": {"cpu": 1}}}, "partition shrot.* short"),
        (JOBS.assign(service="Align"), "greedy", HOSTS, "service align.* Align"),
        (JOBS.assign(parent_bytes=[None, 5]), "greedy", None, "task b has 1 parent_bytes for 0 parents"),
    ],
)
def test_a_slip_in_a_table_or_platform_is_an_error(table, policy, platform, message):
    with pytest.raises(schedlab.InputError, match=message):
        schedlab.simulate(table, policy, platform)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"PriorityWeightQOS": 5, "QOSPriority": {"High": 10, "Normal": 1}, "Fairshare": {"physics": 3}},
            "QOSPriority names High, Normal, .* Fairshare names physics, .* omits chem, phys",
        ),
        ({"PriorityJobFactor": {"short": 2, "debug": 5}}, "PriorityJobFactor names debug"),
        ({"QOSPriority": {"high": 10}}, "QOSPriority has no effect without PriorityWeightQOS"),
        ({"backfill": "easy", "depth": 10}, "depth has no effect"),
    ],
)
def test_a_slip_in_a_policys_settings_is_an_error(settings, message):
    with pytest.raises(schedlab.InputError, match=f"^policy multifactor: {message}"):
        schedlab.compare(NAMED, [scheduler("multifactor", **settings)], cpus=4)


@pytest.mark.parametrize(
    ("policy", "settings", "note"),
    [
        ("multifactor", {"Fairshare": {"phys": 3, "chem": 1, "bio": 2}}, "Fairshare names bio"),
        ("multifactor", {"PriorityWeightAge": 0, "PriorityMaxAge": "1-0"}, "PriorityMaxAge has no effect"),
        ("multifactor", {"PriorityWeightQOS": 5}, "PriorityWeightQOS has no effect"),
        ("multifactor", {"PriorityFlags": "SMALL_RELATIVE_TO_TIME"}, "a node is taken to have one core"),
        ("prioris", {"anti_starvation": False, "push_downs": 9}, "push_downs has no effect"),
    ],
)
def test_a_setting_that_a_site_may_have_to_no_effect_is_noted(policy, settings, note):
    assert f"In {policy}, {note}" in notes(NAMED, scheduler(policy, **settings), ONE_POOL)


def test_names_are_checked_against_the_whole_log_and_not_a_part_of_it():
    table = busy_log(0).sort_values("submit").drop(columns=["parents", "partition"]).assign(qos="low")
    table.iloc[0, table.columns.get_loc("qos")] = "high"
    settings, pools = {"PriorityWeightQOS": 5, "QOSPriority": {"high": 2}}, load_platform(pool(16))
    tuned = tune(table, pools, "multifactor", trials=1, settings=settings)
    assert set(tuned.held_out["qos"]) == {"low"}
    assert len(schedlab.compare(tuned.held_out, [tuned.scheduler], pools)) == 1
    assert len(schedlab.compare(table, [tuned.scheduler], pools, workflows=10)) == 1
    with pytest.raises(schedlab.InputError, match="names hihg"):
        tune(table, pools, "multifactor", settings=settings | {"QOSPriority": {"hihg": 2}})


def test_a_graphs_unread_attributes_are_noted():
    graph = nx.DiGraph([("a", "b", {"weight": 5})])
    graph.add_nodes_from("ab", runtime=1, memroy=2)
    assert notes(graph, "greedy").split(". ") == [
        "No simulator uses these columns: memroy",
        "Edges' data is read from bytes, not from weight.",
    ]
