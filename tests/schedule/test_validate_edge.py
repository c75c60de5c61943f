import pandas as pd
import pytest
from edge_cases import tasks

from schedlab.platforms.continuum import Continuum
from schedlab.schedule.table import InvalidSchedule
from schedlab.schedule.validate_edge import validate
from schedlab.workload.table import Workload

PLATFORM = Continuum(
    site_delay=1,
    cloud_delay=3,
    bandwidth=10,
    nodes=[
        {"cpu": 2, "memory": 4},
        {"cpu": 4, "memory": 3},
        {"services": ["other"]},
        {"cluster": 1},
        {"cluster": "cloud"},
    ],
)
WORKLOAD = Workload(
    tasks(
        {"id": "a", "parent_bytes": []},
        {"id": "b", "parents": ["a"], "parent_bytes": [20]},
        {"id": "c", "submit": 5, "parent_bytes": []},
    ).assign(cpu=2, memory=2, service="web", home=0)
)


def schedule(**changes):
    """A valid schedule with no time to spare, but for the tasks given as (node, start[, finish])."""
    runs = {"a": (0, 1), "b": (0, 11), "c": (4, 8)} | changes
    rows = [(name, *run, run[1] + 10)[:4] for name, run in runs.items() if run]
    return pd.DataFrame(rows, columns=["id", "node", "start", "finish"]).assign(outcome="completed")


@pytest.mark.parametrize("valid", [schedule(), schedule(b=(1, 14)), schedule(b=(4, 16))[::-1]])
def test_a_valid_schedule_passes(valid):
    assert validate(WORKLOAD, PLATFORM, valid) is None


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (schedule(c=None), "c never completed"),
        (pd.concat([schedule(), schedule()[2:]]), "c completed more than once"),
        (schedule(d=(4, 9)), "d is not in the workload"),
        (pd.concat([schedule(), schedule()[2:].assign(outcome="no_resources")]), "an attempt failed"),
        (schedule(c=(5, 8)), "c is on a node that does not exist"),
        (schedule(c=(3, 8)), "c is in a cluster other than its home"),
        (schedule(c=(2, 8)), "c is on a node that does not host"),
        (schedule(c=(4, 8, 17.9)), "c does not run for its runtime"),
        (schedule(c=(4, float("nan"))), "c does not run for its runtime"),
        (schedule(c=(4, 4)), "c is placed before it is submitted"),
        (schedule(c=(4, 7.9)), "c starts before its input"),
        (schedule(b=(0, 10.9)), "b starts before a parent"),
        (schedule(b=(1, 13.9)), "b starts before a parent"),
        (schedule(b=(4, 15.9)), "b starts before a parent"),
        (schedule(c=(0, 20.9)), "c takes node 0 over its cpu"),
        (schedule(b=(1, 14), c=(1, 23.9)), "c takes node 1 over its memory"),
        (schedule(c=(0, 21)).assign(placed=[1, 11, 20]), "c takes node 0 over its cpu"),
        (schedule().assign(placed=[1, 11, 9]), "c starts before it is placed"),
    ],
)
def test_each_kind_of_broken_schedule_is_rejected(broken, message):
    with pytest.raises(InvalidSchedule, match=message):
        validate(WORKLOAD, PLATFORM, broken)


def test_a_skipped_cold_start_is_rejected():
    cold = PLATFORM.model_copy(update={"cold_start": 1.0, "keep_alive": 5.0})
    validate(WORKLOAD, cold, schedule(b=(0, 16)).assign(placed=[0, 16, 7]))
    with pytest.raises(InvalidSchedule, match="b starts before its container is up"):
        validate(WORKLOAD, cold, schedule(b=(0, 17)).assign(placed=[0, 17, 7]))


def test_a_schedule_that_ignores_jitter_is_rejected():
    with pytest.raises(InvalidSchedule, match="starts before its input"):
        validate(WORKLOAD, PLATFORM.model_copy(update={"jitter": 0.1}), schedule(), seed=0)
