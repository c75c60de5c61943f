from pathlib import Path

import pytest
from edge_cases import HEFT_EXAMPLE, classic, processors, random_case, tasks

from schedlab import InputError, Policy, simulate

EXAMPLES = Path(__file__).parents[2] / "examples"


class LeastWork(Policy):
    def order(self, task, now):
        return task.workflow_work

    def place(self, task, nodes, now):
        return min(nodes, key=lambda node: node.finish)


def test_the_hooks_reproduce_least_work():
    for seed in range(10):
        table, platform = random_case(seed)
        assert simulate(table, LeastWork, platform).equals(simulate(table, "least_work", platform))


def test_the_example_heft_gives_80_and_the_built_in_schedule():
    table, platform = classic(*HEFT_EXAMPLE)
    schedule = simulate(table, f"{EXAMPLES}/heft.py:MyHeft", platform)
    assert schedule["finish"].max() == 80
    assert schedule.equals(simulate(table, "heft", platform))


@pytest.mark.parametrize(
    "example", ["heft.py:MyHeft", "edge_first.py:EdgeFirst", "shortest_first.py:ShortestFirst"]
)
def test_the_examples_schedule_every_task_of_random_workloads(example):
    for seed in range(10):
        table, platform = random_case(seed)
        assert simulate(table, f"{EXAMPLES}/{example}", platform)["id"].tolist() == table["id"].tolist()


def test_the_example_order_runs_the_shortest_first():
    schedule = simulate(
        tasks({}, {"runtime": 1}), f"{EXAMPLES}/shortest_first.py:ShortestFirst", processors(1)
    )
    assert schedule["start"].tolist() == [1, 0]


def test_the_example_placement_leaves_the_cluster_only_for_a_large_gain():
    platform = {"nodes": [{}, {"cluster": "cloud", "speed": 2}]}
    schedule = simulate(tasks({}, {"runtime": 100}), f"{EXAMPLES}/edge_first.py:EdgeFirst", platform)
    assert schedule["node"].tolist() == [0, 1]


def test_a_task_that_waits_is_offered_again_at_the_next_instant():
    class Late(Policy):
        def place(self, task, nodes, now):
            return nodes[0] if now >= 5 else None

    assert simulate(tasks({}, {"submit": 7}), Late, processors(1))["start"].tolist() == [7, 17]


def twice(workflow, calendar):
    slot = calendar.slots(workflow.tasks[0])[0]
    calendar.reserve(workflow.tasks[0], slot)
    calendar.reserve(workflow.tasks[1], slot)


@pytest.mark.parametrize(
    ("hook", "body", "message"),
    [
        ("plan", lambda workflow, calendar: None, "left task first out"),
        (
            "plan",
            lambda workflow, calendar: calendar.slots(workflow.tasks[1]),
            "second cannot be planned before",
        ),
        ("plan", twice, "booked task second into"),
    ],
)
def test_an_illegal_decision_names_the_policy_and_the_task(hook, body, message):
    faulty = type("Faulty", (Policy,), {hook: staticmethod(body)})
    with pytest.raises(InputError, match=f"policy Faulty: .*{message}"):
        simulate(tasks({"id": "first"}, {"id": "second", "parents": ["first"]}), faulty, processors(2))
