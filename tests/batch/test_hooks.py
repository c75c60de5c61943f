from dataclasses import asdict
from pathlib import Path

import pytest
from batch_cases import TWO_POOLS, busy_log, jobs, pool, starts

import schedlab
from schedlab import InputError, Policy

EXAMPLE = f"{Path(__file__).parents[2]}/examples/shortest_first.py:ShortestFirst"
PAIR = jobs("submit runtime estimate cpu", a=(0, 10, 30, 1), b=(1, 20, 40, 2))


def policy(**hooks):
    return type("Mine", (Policy,), {name: staticmethod(hook) for name, hook in hooks.items()})


def test_an_order_in_python_equals_the_built_in_one():
    table, area = busy_log(0), policy(order=lambda task, now: task.estimate * task.cpu)
    assert starts(table, TWO_POOLS, area) == starts(table, TWO_POOLS, "saf", backfill="skip")


def test_the_example_puts_short_jobs_first_unless_others_have_waited_long():
    table = jobs("submit runtime", first=(0, 1000), old=(1, 50), new=(900, 20), short=(2, 30)).assign(cpu=1)
    assert starts(table, pool(1), EXAMPLE) == {"first": 0, "short": 1000, "old": 1030, "new": 1080}


def test_a_job_told_to_wait_blocks_nobody_and_is_offered_again():
    patient = policy(place=lambda task, nodes, now: nodes[0] if task.id == "b" or now > 1 else None)
    assert starts(PAIR, pool(4), patient) == {"a": 21, "b": 1}


def test_hooks_see_estimates_and_what_is_free_but_no_runtime():
    seen = []
    watcher = policy(
        place=lambda task, nodes, now: seen.append(asdict(task) | nodes[0]._asdict()) or nodes[0]
    )
    starts(PAIR, pool(4), watcher)
    shown = [(view["finish"], view["free_cpu"], view["workflow_work"]) for view in seen]
    assert shown == [(30, 4, 30), (41, 3, 80)]
    assert "runtime" not in seen[0]


def test_a_plan_is_refused():
    with pytest.raises(InputError, match=r"^policy Mine: .*`plan` needs a cloud-edge platform"):
        schedlab.simulate(PAIR, policy(plan=lambda workflow, calendar: None), cpus=4)
