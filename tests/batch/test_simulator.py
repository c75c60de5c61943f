"""What holds for every policy."""

import numpy as np
import pandas as pd
import pytest
from batch_cases import TWO_POOLS, awkward_cases, busy_log, jobs, pool, scheduler, starts
from hypothesis import given, settings

import schedlab
from schedlab.batch.policies.predictor import FEATURES
from schedlab.policies import BATCH

# A predictor that distrusts every job of more than half a pool, so that none has to be trained.
WEIGHTS = [0.0] * (FEATURES - 3) + [10.0, 0.0, -5.0]
POLICIES = {name: scheduler(name) for name in BATCH} | {"predictor": scheduler("predictor", weights=WEIGHTS)}
BLIND = {"fcfs_blind_1", "fcfs_blind_2", "sjf_blind", "predictor", "prioris_no_resource_check"}


@given(awkward_cases())
@settings(max_examples=60)
def test_every_job_runs_and_none_before_its_parents(case):
    table, platform = case
    for name, policy in POLICIES.items():
        schedule = schedlab.simulate(table, policy, platform)
        done = schedule[schedule["outcome"] == "completed"]
        start, finish = (dict(zip(done["id"], done[time], strict=True)) for time in ("start", "finish"))
        assert sorted(done["id"]) == sorted(table["id"]), name
        for job in table.itertuples():
            assert start[job.id] >= max([job.submit, *map(finish.get, job.parents)]), name
        assert name in BLIND or len(done) == len(schedule), name


def decided_before(time, table, policy):
    schedule = schedlab.simulate(table, POLICIES[policy], TWO_POOLS)
    return sorted(schedule.loc[schedule["start"] < time, ["start", "id", "outcome"]].to_numpy().tolist())


@pytest.mark.parametrize("policy", POLICIES)
def test_no_decision_depends_on_the_runtime_of_an_unfinished_job(policy):
    table = busy_log(0, gap=40)
    start = table["id"].map(starts(table, TWO_POOLS, POLICIES[policy]))
    for time in start.quantile([0.2, 0.5, 0.8]):
        longer = np.random.default_rng(0).integers(1, 500, len(table)) * (start + table["runtime"] >= time)
        changed = table.assign(runtime=table["runtime"] + longer)
        assert decided_before(time, changed, policy) == decided_before(time, table, policy)


@pytest.mark.parametrize("policy", POLICIES)
def test_no_decision_depends_on_a_job_that_is_still_to_come(policy):
    table = busy_log(1, gap=40).sort_values("submit", kind="stable", ignore_index=True)
    table["parents"] = [[table["id"][row - 3]] if row % 7 == 6 else [] for row in table.index]
    time = table["submit"][100]
    assert decided_before(time, table[:100], policy) == decided_before(time, table, policy)


def test_completions_and_submissions_of_an_instant_come_before_its_pass():
    table = jobs("submit runtime cpu", first=(0, 10, 1), long=(5, 50, 1), short=(10, 1, 1))
    assert starts(table, pool(1), "sjf") == {"first": 0, "short": 10, "long": 11}


def test_ties_go_to_the_earlier_submission_and_then_the_earlier_row():
    table = jobs("submit runtime cpu", z=(2, 10, 1), y=(2, 10, 1), x=(1, 10, 1), w=(0, 10, 1))
    assert starts(table, pool(1), "sjf") == {"w": 0, "x": 10, "z": 20, "y": 30}


def test_a_child_submitted_before_its_parent_blocks_nobody():
    table = jobs(
        "submit runtime cpu parents", child=(0, 5, 1, "parent"), other=(1, 5, 1, ""), parent=(20, 0, 1, "")
    )
    assert starts(table, pool(1), "fcfs") == {"child": 20, "other": 1, "parent": 20}


def test_fractions_of_a_core_add_up():
    table = jobs("submit runtime cpu", a=(0, 10, 0.1), b=(0, 10, 0.2), c=(0, 10, 0.3))
    assert starts(table, pool(0.3), "fcfs") == {"a": 0, "b": 0, "c": 10}


def test_metrics_of_a_small_schedule():
    table = jobs("submit runtime cpu", a=(100, 40, 2), b=(110, 5, 1), c=(110, 60, 1))
    row = schedlab.compare(table, "fcfs", cpus=2).iloc[0]
    expected = {
        "makespan": 100,
        "mean_wait": 20,
        "max_wait": 30,
        "mean_bounded_slowdown": (1 + 3.5 + 1.5) / 3,
        "utilization": 145 / 200,
        "failures": 0,
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_the_seed_draws_the_background_load():
    table, platform = busy_log(0), TWO_POOLS | {"background": {}}
    first, again, other = (schedlab.simulate(table, "prioris", platform, seed=seed) for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)
