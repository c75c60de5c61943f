import numpy as np
import pytest
from edge_cases import HEFT_EXAMPLE, PEFT_EXAMPLE, classic, processors, random_case, tasks

from schedlab import simulate
from schedlab.edge.planning.ranks import upward_ranks
from schedlab.edge.policies.peft import Peft
from schedlab.edge.setup import new_state
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


def run(policy, table, platform):
    return simulate(table, policy, platform)


@pytest.mark.parametrize(
    ("policy", "example", "nodes", "starts", "makespan"),
    [
        ("heft", HEFT_EXAMPLE, [2, 0, 2, 1, 2, 1, 2, 0, 1, 1], [0, 27, 9, 18, 28, 26, 38, 57, 56, 73], 80),
        ("peft", PEFT_EXAMPLE, [0, 0, 0, 0, 2, 1, 0, 1, 2, 1], [0, 29, 51, 22, 35, 29, 83, 54, 81, 106], 122),
        (
            "heft",
            PEFT_EXAMPLE,
            [1, 0, 1, 2, 1, 2, 1, 0, 2, 0],
            [0, 38, 48, 52, 21, 28, 75, 67, 105, 120],
            133,
        ),
    ],
)
def test_published_examples_give_their_whole_schedules(policy, example, nodes, starts, makespan):
    schedule = run(policy, *classic(*example))
    assert schedule["node"].tolist() == nodes
    assert schedule["start"].tolist() == starts
    assert schedule["finish"].max() == makespan


def test_upward_ranks_are_the_published_ones():
    table, platform = classic(*HEFT_EXAMPLE)
    published = [108, 77, 80, 80, 69, 63.333, 42.667, 35.667, 44.333, 14.667]
    assert upward_ranks(new_state(Workload(table), platform)) == pytest.approx(published, abs=1e-3)


def test_the_optimistic_cost_table_is_the_published_one():
    table, platform = classic(*PEFT_EXAMPLE)
    costs = Peft().preference(new_state(Workload(table), platform)).lookahead
    assert costs[[0, 1, 4, 8, 9]].tolist() == [
        [64, 68, 86],
        [42, 39, 42],
        [28, 37, 28],
        [13, 16, 20],
        [0] * 3,
    ]


@pytest.mark.parametrize("policy", ["heft", "peft"])
def test_a_short_task_is_inserted_into_a_gap(policy):
    """Task 1 waits on processor 1 until 15 s for its input. Task 2 ranks last, and fits before it."""
    schedule = run(policy, *classic([(5, 500), (500, 10), (100, 4)], [(0, 1, 10)]))
    assert schedule[["node", "start"]].to_numpy().tolist() == [[0, 0], [1, 15], [1, 0]]


def test_est_takes_the_earliest_start_where_heft_takes_the_earliest_finish():
    case = classic([(50, 10)], [])
    assert (run("est", *case)["node"][0], run("heft", *case)["node"][0]) == (0, 1)


def test_heft_static_queues_on_the_fastest_node_where_heft_spreads():
    platform = Continuum(nodes=[{"cpu": 1}, {"cpu": 1, "speed": 1.25}], site_delay=0)
    assert run("heft_static", tasks({}, {}), platform)["finish"].tolist() == [8, 16]
    assert run("heft", tasks({}, {}), platform)["finish"].tolist() == [8, 10]


def test_a_task_that_overruns_its_estimate_delays_the_next_on_its_node():
    schedule = run("heft", tasks({"estimate": 2}, {"estimate": 1}), processors(1))
    assert schedule["start"].tolist() == [0, 10]


def test_a_task_that_ends_early_does_not_move_the_plan():
    schedule = run("heft", tasks({"estimate": 30}, {"estimate": 10}), processors(1))
    assert schedule["start"].tolist() == [0, 30]


@pytest.mark.parametrize("seed", range(15))
def test_a_later_workflow_never_moves_an_earlier_plan(seed):
    table, platform = random_case(seed, untidy=False)
    table = table.assign(home=0, runtime=table["runtime"] + 1, estimate=table["runtime"] + 1)
    arrival = table.groupby("workflow")["submit"].transform("min")
    early = (arrival <= arrival.median()).to_numpy()
    alone, together = run("heft", table[early], platform), run("heft", table, platform)[early]
    assert np.allclose(alone[["node", "start"]], together[["node", "start"]])
