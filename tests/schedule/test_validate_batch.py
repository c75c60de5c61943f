import numpy as np
import pandas as pd
import pytest
from batch_cases import jobs, pool
from hypothesis import given
from hypothesis import strategies as st

from schedlab.platforms.pools import Pools
from schedlab.schedule.table import InvalidSchedule
from schedlab.schedule.usage import first_overuse
from schedlab.schedule.validate_batch import validate
from schedlab.workload.table import Workload

WORKLOAD = Workload(
    jobs(
        "submit runtime cpu memory gpu partition parents",
        a=(5, 10, 2, 1, 1, "main", ""),
        child=(5, 10, 1, 1, 0, "main", "a"),
        wide=(5, 10, 3, 1, 0, "main", ""),
        large=(5, 10, 1, 8, 0, "main", ""),
        gpu=(5, 10, 1, 0, 1, "main", ""),
        small=(5, 10, 1, 0, 0, "main", ""),
    )
)
POOLS = Pools(pools={"main": {"cpu": 4, "memory": 8, "gpu": 1}, "other": {"cpu": 4}}, jobs_at_once=2)
STARTS = {"a": 20, "child": 30, "wide": 30, "large": 40, "gpu": 40, "small": 20}


def schedule(*more, **starts):
    rows = [(id, 0, start, start + 10, "completed") for id, start in (STARTS | starts).items() if start]
    return pd.DataFrame([*rows, *more], columns=["id", "node", "start", "finish", "outcome"])


def test_a_valid_schedule_passes_in_any_order_and_with_failed_attempts():
    validate(WORKLOAD, POOLS, schedule())
    validate(WORKLOAD, POOLS, schedule(("child", 0, 5, 15, "parents_unfinished"))[::-1])


@pytest.mark.parametrize(
    ("broken", "fault"),
    [
        (schedule(small=None), "small never completed"),
        (schedule(("small", 0, 60, 70, "completed")), "small completed more than once"),
        (schedule(("ghost", 0, 60, 70, "completed")), "ghost is not in the workload"),
        (schedule(("small", 1, 20, 30, "completed"), small=None), "small ran in a pool that does not serve"),
        (schedule(small=4), "small started before it was submitted"),
        (schedule(small=np.nan), "small started before it was submitted"),
        (schedule(("small", 0, 20, 29, "completed"), small=None), "small did not run for its runtime"),
        (schedule(small=np.inf), "small never finished"),
        (schedule(("small", 0, 60, np.inf, "completed"), small=None), "small never finished"),
        (schedule(child=29.999), "child started before a parent finished"),
        (schedule(wide=29, small=60), "wide took more cpu than was free at 29 s"),
        (schedule(large=39), "large took more (cpu|memory)"),
        (schedule(large=21, small=60), "large took more memory"),
        (schedule(gpu=21, small=60), "gpu took more gpu"),
        (schedule(small=41), "small started while 2 others were running"),
        (schedule(("gpu", 0, 21, 22, "no_resources")), "gpu started while 2 others were running"),
        (schedule(("gpu", 1, 5, 15, "no_resources")), "gpu was tried in a pool that does not serve it"),
        (schedule(("gpu", 0, 0, 10, "no_resources")), "gpu was tried before it was submitted"),
        (schedule(("gpu", 0, 9, 8, "no_resources")), "gpu has an attempt that ends before it starts"),
        (schedule(("gpu", 0, 60, 70, "no_resources")), "gpu failed after it started"),
        (schedule(*[("gpu", 0, 5, 15, "no_resources")] * 2), "gpu has two attempts at once"),
    ],
)
def test_each_kind_of_broken_schedule_is_refused(broken, fault):
    with pytest.raises(InvalidSchedule, match=f"task {fault}"):
        validate(WORKLOAD, POOLS, broken)


def test_a_job_may_not_take_what_the_background_load_holds():
    pools = Pools(**pool(4, background={"period": 100}))
    workload, quiet = (
        Workload(jobs("submit runtime cpu", a=(0, 10, 4))),
        pools.background.shares(["cpu"], 0) == 0,
    )
    alone = dict.fromkeys(STARTS)
    validate(workload, pools, schedule(**alone | {"a": 100 * quiet.argmax() + 1}))
    with pytest.raises(InvalidSchedule, match="a took more cpu"):
        validate(workload, pools, schedule(**alone | {"a": 100 * quiet.argmin() + 1}))


@given(st.lists(st.tuples(*(st.integers(0, most) for most in (6, 3, 1, 3))), min_size=1, max_size=10))
def test_the_sweep_agrees_with_adding_up_every_instant(intervals):
    start, length, host, demand = np.array(intervals).T
    finish = start + length
    over = False
    for one in range(len(start)):
        spans = (host == host[one]) & (finish > start[one])
        beside = (
            demand[spans & (start <= start[one])] if length[one] else demand[spans & (start < start[one])]
        )
        over |= beside.sum() + (0 if length[one] else demand[one]) > 4
    assert (first_overuse(start, finish, host, demand[:, None], np.full((2, 1), 4)) is not None) == over
