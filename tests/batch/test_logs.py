"""What is particular to running a sacct log."""

import numpy as np
import pandas as pd
import pytest
from sacct_cases import log, ran

import schedlab
from schedlab.schedule.table import InvalidSchedule
from schedlab.study.benches.batch import BatchBench
from schedlab.workload.origin import Origin


@pytest.fixture
def jobs(tmp_path):
    """Read jobs given as an id, the hours of their submission, start and end, their cores and partition."""

    def read(*rows):
        def record(job, submit, start, end, cores, partition="a"):
            times = (str(1_700_000_000 + 3600 * hour) for hour in (submit, start, end))
            return ran(job, *times, "", AllocTRES=f"cpu={cores}", Partition=partition)

        (tmp_path / "sacct.txt").write_text(log(*(record(*row) for row in rows)))
        return schedlab.read(tmp_path / "sacct.txt")

    return read


DAY = [(10 + hour, 240 + hour, 240 + hour, 241 + hour, 7) for hour in range(23)]


@pytest.mark.parametrize("straggler", [(1, 0, 239, 241, 1), (99, 262, 262, 500, 1)])
def test_utilization_is_over_the_window_that_the_log_covers(jobs, straggler):
    assert schedlab.compare(jobs(*DAY, straggler), "easy", cpus=8)["utilization"][0] == 7 / 8


def test_a_log_that_was_not_cut_counts_whole(jobs):
    row = schedlab.compare(jobs(*DAY, (1, 240, 240, 241, 1)), "easy", cpus=8).iloc[0]
    assert row["utilization"] == pytest.approx((23 * 7 + 1) / (23 * 8))


def test_components_in_one_pool_start_together(jobs):
    schedule = schedlab.simulate(
        jobs((1, 0, 0, 5, 4), ("2+0", 1, 5, 6, 4), ("2+1", 1, 5, 6, 4)), "easy", cpus=8
    )
    assert schedule[["id", "start"]].to_numpy().tolist() == [["1", 0], ["2+0", 18_000], ["2+1", 18_000]]
    assert Origin.of(schedule).repaired == {"component joined to its heterogeneous job": 1}


POOLS = {"pools": {name: {"cpu": 8} for name in "abc"}}


@pytest.mark.parametrize("busy", "ab")
def test_components_in_several_pools_start_together(jobs, busy):
    table = jobs((1, 0, 0, 5, 8, busy), ("2+0", 1, 5, 6, 4, "b"), ("2+1", 1, 5, 7, 4, "a"))
    schedule = schedlab.simulate(table, "easy", POOLS)
    assert (schedule[["start", "finish"]] / 3600).to_numpy().tolist() == [[0, 5], [5, 6], [5, 7]]
    with pytest.raises(InvalidSchedule, match=r"task 2\+1 started after another component"):
        late = schedule[["start", "finish"]].add([0, 0, 1], axis="index")
        BatchBench.of(table, POOLS).validate(schedule.assign(**late))


@pytest.mark.parametrize("policy", ["sjf", "conservative", "prioris", "prioris_plus", "fcfs_blind_2"])
def test_heterogeneous_jobs_never_wait_for_each_other_for_ever(jobs, policy):
    random = np.random.default_rng(0)
    rows = [
        (f"{job}+{part}", job, job, job + random.integers(1, 6), random.integers(1, 9), partition)
        for job in range(40)
        for part, partition in enumerate(random.permutation(list("abc"))[: random.integers(1, 4)])
    ]
    runs = schedlab.simulate(jobs(*rows), policy, POOLS | {"background": {}}).query("outcome == 'completed'")
    starts = runs["start"].groupby(runs["id"].str.partition("+")[0])
    assert starts.nunique().tolist() == [1] * 40


def test_gpus_that_the_log_does_not_record_are_an_error(jobs):
    table, pools = jobs((1, 0, 0, 1, 4)), {"a": {"cpu": 4, "gpu": 0}, "unused": {"cpu": 4, "gpu": 2}}
    assert len(schedlab.simulate(table, "easy", {"pools": pools})) == 1
    with pytest.raises(schedlab.InputError, match=r"records no GPUs.*AccountingStorageTRES=gres/gpu"):
        schedlab.simulate(table, "easy", {"pools": {"a": {"cpu": 4, "gpu": 2}}})


def test_another_resource_that_it_does_not_record_is_noted(jobs):
    schedule = schedlab.simulate(jobs((1, 0, 0, 1, 4)), "easy", {"pools": {"a": {"cpu": 4, "memory": 8}}})
    assert Origin.of(schedule).notes == ["The log records no memory, so the platform's memory limits no job."]


def test_the_partitions_limit_gives_the_results_of_the_stated_limit(real_data):
    files = (real_data / f"cases/{name}_limit_sacct.txt" for name in ("partition", "stated"))
    filled, stated = (schedlab.compare(file, "sjf,easy", cpus=20).drop(columns="trace") for file in files)
    pd.testing.assert_frame_equal(filled, stated)
    assert filled["mean_bounded_slowdown"][0] == pytest.approx(24.6, abs=0.05)
