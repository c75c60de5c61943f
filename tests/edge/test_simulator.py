import networkx as nx
import numpy as np
import pytest
from edge_cases import random_case, tasks

import schedlab
from schedlab import InputError, compare, simulate
from schedlab.platforms.continuum import Continuum
from schedlab.policies import EDGE

EDGE_AND_CLOUD = [{"cpu": 1, "services": ["near"]}, {"cluster": "cloud", "cpu": 1, "services": ["far"]}]


def plain_dispatcher(table, platform, order):
    """The rules of a dispatcher with earliest-finish placement, by scanning everything at every instant."""
    rows = {task.id: task for task in table.assign(row=range(len(table))).itertuples()}
    dag = nx.DiGraph((parent, task.id) for task in rows.values() for parent in task.parents)
    dag.add_nodes_from(rows)
    path = {}
    for name in reversed(list(nx.topological_sort(dag))):
        path[name] = rows[name].estimate + max((path[child] for child in dag[name]), default=0)
    arrival = table.groupby("workflow", sort=False)["submit"].min().sort_values(kind="stable")
    home = {workflow: turn % platform.clusters for turn, workflow in enumerate(arrival.index)}
    placed, done, keys, now = {}, set(), {}, 0.0

    def inputs(task, index):
        def delay(from_cloud):
            same = from_cloud == (platform.nodes[index].cluster == "cloud")
            return platform.site_delay if same else platform.cloud_delay

        times = [now, task.submit + (0 if task.parents else delay(False))]
        for parent, size in zip(task.parents, task.parent_bytes, strict=True):
            node, _, finish = placed[parent]
            travel = delay(platform.nodes[node].cluster == "cloud") + size / platform.bandwidth
            times.append(finish + (0 if node == index else travel))
        return max(times)

    def has_room(task, index, node):
        there = [task] + [rows[name] for name in placed if placed[name][0] == index and name not in done]
        return (
            node.cluster in ("cloud", home[task.workflow])
            and (node.services is None or task.service in node.services)
            and sum(other.cpu for other in there) <= (node.cpu or np.inf)
            and sum(other.memory for other in there) <= node.memory
        )

    while len(placed) < len(rows):
        done |= {name for name in placed if placed[name][2] <= now}
        for task in rows.values():
            if task.id not in keys and task.submit <= now and done >= set(task.parents):
                left = [
                    t.estimate * t.cpu
                    for t in rows.values()
                    if t.workflow == task.workflow and t.id not in done
                ]
                key = sum(left) if order == "least_work" else arrival[task.workflow]
                keys[task.id] = (key, -path[task.id], task.row)
        for task in (rows[name] for name in sorted(keys.keys() - placed.keys(), key=keys.get)):
            options = [
                (inputs(task, index) + task.estimate / node.speed, index)
                for index, node in enumerate(platform.nodes)
                if has_room(task, index, node)
            ]
            if options:
                index = min(options)[1]
                start = inputs(task, index)
                placed[task.id] = (index, start, start + task.runtime / platform.nodes[index].speed)
        events = [placed[name][2] for name in placed.keys() - done]
        now = min(events + [task.submit for task in rows.values() if task.submit > now])
    return [list(placed[name]) for name in rows]


@pytest.mark.parametrize("policy", ["greedy", "least_work"])
def test_dispatchers_equal_a_plain_scan(policy):
    for seed in range(40):
        table, platform = random_case(seed)
        platform = platform.model_copy(update={"cold_start": 0.0, "jitter": 0.0})
        ours = simulate(table, policy, platform)[["node", "start", "finish"]].to_numpy().tolist()
        assert ours == plain_dispatcher(table, platform, policy), seed


@pytest.mark.parametrize("seed", range(40))
def test_every_policy_passes_the_validator_and_none_beats_the_lower_bound(seed):
    table, platform = random_case(seed)
    metrics = compare(table, list(EDGE), platform)
    assert (metrics["mean_makespan"] >= metrics["lower_bound"] - 1e-9).all()
    assert (metrics["workflows"] == table["workflow"].nunique()).all()


@pytest.mark.parametrize("policy", EDGE)
def test_no_decision_depends_on_the_runtime_of_an_unfinished_task(policy):
    for seed in range(8):
        table, platform = random_case(seed)
        before = simulate(table, policy, platform)
        task = table["runtime"].argmax()
        after = simulate(
            table.assign(runtime=table["runtime"] + 50 * (table.index == task)), policy, platform
        )
        earlier = before["placed"] < before["finish"][task]
        assert after[earlier][["node", "start"]].equals(before[earlier][["node", "start"]])


@pytest.mark.parametrize("policy", ["greedy", "least_work", "least_work_plus"])
def test_no_decision_depends_on_a_workflow_that_has_not_arrived(policy):
    for seed in range(8):
        table, platform = random_case(seed, untidy=False)
        early = table.groupby("workflow")["submit"].transform("min") < 8
        if early.any():
            alone, together = (
                simulate(table[early], policy, platform),
                simulate(table, policy, platform)[early],
            )
            decided = (alone["placed"] < 8).to_numpy()
            assert np.array_equal(alone[decided][["node", "start"]], together[decided][["node", "start"]])


def test_inputs_cross_to_the_cloud_and_back_with_their_bytes():
    table = tasks(
        {"service": "near", "parent_bytes": []},
        {"service": "far", "parents": [0], "parent_bytes": [30]},
        {"service": "far", "parents": [1], "parent_bytes": [30]},
    )
    schedule = simulate(table, "greedy", Continuum(nodes=EDGE_AND_CLOUD, bandwidth=10))
    assert schedule["start"].tolist() == pytest.approx([0.2, 10.2 + 2 + 3, 25.2])


def test_a_task_without_room_blocks_nobody_and_counts_once():
    table = tasks(
        {"cpu": 1}, {"cpu": 2, "submit": 1}, {"submit": 2, "runtime": 1}, {"submit": 4, "runtime": 1}
    )
    platform = Continuum(nodes=[{"cpu": 2}], site_delay=0)
    assert simulate(table, "greedy", platform)["start"].tolist() == [0, 10, 2, 4]
    assert compare(table, "greedy", platform)["blocked_steps"][0] == 1


def test_a_container_starts_cold_only_after_it_has_been_idle_too_long():
    platform = Continuum(nodes=[{"cpu": 1}], site_delay=0, cold_start=3, keep_alive=5)
    schedule = simulate(tasks({}, {"submit": 17}, {"submit": 40}), "greedy", platform)
    assert schedule["start"].tolist() == [3, 17, 43]


def test_jitter_keeps_the_mean_delay_and_is_the_same_for_every_policy():
    table, platform = tasks(*[{}] * 2000), Continuum(nodes=[{}], site_delay=2, jitter=0.5)
    one, other = (simulate(table, policy, platform, seed=1)["start"] for policy in ("greedy", "random"))
    assert one.equals(other)
    assert (one.mean(), np.log(one).std()) == pytest.approx((2, 0.5), rel=0.05)


def test_metrics_of_a_hand_worked_case():
    table = tasks({"service": "near"}, {"service": "near"}, {"service": "far", "submit": 5})
    row = compare(table, "greedy", Continuum(nodes=EDGE_AND_CLOUD, site_delay=0)).iloc[0]
    expected = {"mean_makespan": 14, "max_makespan": 20, "lower_bound": 32 / 3, "end_time": 20}
    expected |= {"blocked_steps": 1, "throughput": 3 / 20, "cloud_share": 1 / 3}
    assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_a_task_that_fits_no_node_is_named():
    with pytest.raises(InputError, match=r"task 1 fits no node.*2 cores"):
        simulate(tasks({}, {"cpu": 2}), "greedy", Continuum(nodes=[{"cpu": 1}]))


def test_the_reference_workload_gives_the_known_answers(real_data):
    known = {"greedy": 73.7, "least_work": 68.3, "heft": 76.9, "peft": 77.7, "est": 95.8}
    metrics = compare(schedlab.read(real_data / "reference/edge_workload.csv"), list(known)).set_index(
        "policy"
    )
    assert metrics["mean_makespan"].to_dict() == pytest.approx(known, rel=0.03)
    assert metrics["lower_bound"].iloc[0] == pytest.approx(58.65, abs=0.005)
