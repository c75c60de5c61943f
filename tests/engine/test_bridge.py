"""A policy written in Python meets the same world on both simulators."""

from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from batch_cases import TWO_POOLS, busy_log, jobs
from edge_cases import random_case

from schedlab import InputError, Policy, simulate
from schedlab.engine.views import Task

# One machine, as a pool and as a node that data reaches at once.
POOL = {"pools": {"machine": {"cpu": 4, "memory": 8}}}
NODE = {"nodes": [{"name": "machine", "cpu": 4, "memory": 8}], "site_delay": 0}
on_both = pytest.mark.parametrize("platform", [POOL, NODE], ids=["batch", "edge"])

PAIR = jobs("submit runtime estimate cpu", a=(0, 10, 30, 1), b=(1, 20, 40, 2))


def policy(**hooks):
    return type("Mine", (Policy,), {name: staticmethod(hook) for name, hook in hooks.items()})


def shown(table, platform):
    """By hook and task, the time and every shared field that the hook saw. A repr tells None from nan."""
    seen = {}

    def note(hook, task, now, nodes=()):
        views = [{field.name: getattr(task, field.name) for field in fields(Task)}]
        views += [node._asdict() for node in nodes]
        seen[hook, task.id] = {name: repr(value) for view in views for name, value in view.items()}
        seen[hook, task.id]["now"] = now

    watcher = policy(
        order=lambda task, now: note("order", task, now) or task.row,
        place=lambda task, nodes, now: note("place", task, now, nodes) or nodes[0],
    )
    simulate(table, watcher, platform)
    return seen


def workflows(count=60):
    """They queue, have fractional demands, and submit their tasks one by one."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"id": [f"t{row}" for row in range(count)], "workflow": np.arange(count) // 5})
    return table.assign(
        submit=np.arange(count) * 2.0,
        runtime=random.integers(1, 20, count),
        estimate=random.integers(1, 40, count),
        cpu=random.choice([0.1, 0.7, 1, 3], count),
        memory=random.choice([0.3, 2, np.nan], count),
        priority=random.choice([1, 5, np.nan], count),
        user=random.choice(["ana", "ben", None], count),
        parents=[[f"t{row - 2}"] if row % 5 > 1 else [] for row in range(count)],
    )


@pytest.mark.parametrize("absent", [[], ["user", "memory", "priority", "estimate", "workflow"]])
def test_both_simulators_show_the_same_value_in_every_shared_field(absent):
    table = workflows().drop(columns=absent)
    on_pool = shown(table, POOL)
    assert len(on_pool) == 2 * len(table)
    assert on_pool == shown(table, NODE)


@on_both
def test_a_workflows_work_includes_its_tasks_that_are_not_yet_submitted(platform):
    table = jobs("submit runtime", a=(0, 5), b=(100, 50)).assign(cpu=1, workflow="w")
    seen = shown(table, platform)
    assert [seen["order", task]["workflow_work"] for task in "ab"] == ["55.0", "50.0"]


@on_both
@pytest.mark.parametrize("dtype", [object, "str", "string", "category", "string[pyarrow]"])
def test_a_missing_user_is_none(platform, dtype):
    seen = shown(PAIR.assign(user=pd.Series(["ana", np.nan], dtype=dtype)), platform)
    assert [seen["order", task]["user"] for task in "ab"] == ["'ana'", "None"]


@on_both
def test_tasks_submitted_together_are_asked_for_their_keys_in_row_order(platform):
    tickets, table = iter(range(3)), pd.DataFrame({"id": range(3), "submit": 0, "runtime": 1, "cpu": 4})
    schedule = simulate(table, policy(order=lambda task, now: next(tickets)), platform)
    assert schedule["start"].tolist() == [0, 1, 2]


class Deferential(Policy):
    def order(self, task, now):
        return super().order(task, now)

    def place(self, task, nodes, now):
        return super().place(task, nodes, now)


def test_super_gives_each_simulators_default():
    log = busy_log(0)
    assert simulate(log, Deferential, TWO_POOLS).equals(simulate(log, "fcfs_skip", TWO_POOLS))
    for seed in range(10):
        table, platform = random_case(seed)
        assert simulate(table, Deferential, platform).equals(simulate(table, "greedy", platform))


def test_super_plans_the_tasks_that_are_left():
    class FirstOneLate(Policy):
        def plan(self, workflow, calendar):
            calendar.reserve(workflow.tasks[0], calendar.slots(workflow.tasks[0], after=7)[0])
            super().plan(workflow, calendar)

    platform = {"nodes": [{"cpu": 2}, {"cpu": 2, "speed": 2}], "site_delay": 0}
    schedule = simulate(PAIR.assign(workflow=0), FirstOneLate, platform)
    assert schedule[["node", "start"]].to_numpy().tolist() == [[0, 7], [1, 1]]


@on_both
@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"order": lambda task, now: "soon"}, "gave task a the key 'soon'"),
        ({"order": lambda task, now: None}, "gave task a the key None"),
        ({"order": lambda task, now: float("nan")}, "gave task a the key nan"),
        ({"order": lambda task, now: 1 / (task.cpu - 2)}, "ZeroDivisionError.*line .*on task b"),
        ({"order": lambda task, now: task.runtime}, "AttributeError.*on task a"),
        ({"place": lambda task, nodes, now: 0}, "put task a on 0"),
        ({"place": lambda task, nodes, now: nodes[0]._replace(index=9)}, "put task a on Offer"),
        ({"place": lambda task, nodes, now: None}, "task a never starts"),
    ],
)
def test_an_illegal_decision_names_the_policy_and_the_task(platform, hooks, message):
    with pytest.raises(InputError, match=f"^policy Mine: .*{message}"):
        simulate(PAIR, policy(**hooks), platform)


@on_both
@pytest.mark.parametrize("key", [float("inf"), -float("inf"), 3, True])
def test_any_number_is_a_key(platform, key):
    backlog = pd.DataFrame({"id": range(600), "submit": 0, "runtime": 1, "cpu": 4})
    schedule = simulate(backlog, policy(order=lambda task, now: key), platform)
    assert schedule["start"].tolist() == list(range(600))


@on_both
def test_an_interrupt_passes_through_the_kernel_and_no_hook_is_asked_after_it(platform):
    asked = []

    def interrupt(task, *_):
        asked.append(task.id)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        simulate(PAIR, policy(order=interrupt, place=interrupt), platform)
    assert asked == ["a"]
