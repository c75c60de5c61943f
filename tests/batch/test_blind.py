import numpy as np
import pytest
from batch_cases import jobs, pool, scheduler, starts

import schedlab
from schedlab.batch.policies.predictor import FEATURES, LARGEST_SHARE
from schedlab.study.prioris import PriorisStudy, evaluate
from schedlab.workload.hpc_jobs import HpcJobs, generate


def attempts(table, platform, policy):
    schedule = schedlab.simulate(table, policy, platform).sort_values("start", kind="stable")
    return schedule[["id", "start", "finish", "outcome"]].to_numpy().tolist()


def test_a_failed_attempt_holds_a_slot_for_ten_seconds_and_rejoins_the_tail():
    table = jobs("runtime cpu", a=(12, 3), wide=(13, 4), last=(14, 1)).assign(submit=0)
    for policy in ("fcfs_blind_2", "sjf_blind"):
        assert attempts(table, pool(4), policy) == [
            ["a", 0, 12, "completed"],
            ["wide", 0, 10, "no_resources"],
            ["last", 10, 24, "completed"],
            ["wide", 12, 22, "no_resources"],
            ["wide", 22, 32, "no_resources"],
            ["wide", 32, 45, "completed"],
        ]


def test_starting_a_child_early_is_a_dependency_violation():
    table = jobs("submit runtime cpu parents", parent=(0, 25, 1, ""), child=(0, 5, 1, "parent"))
    rows = schedlab.compare(table, "fcfs_blind_2,fcfs_blind_1,prioris", cpus=4)
    assert rows["dependency_violations"].tolist() == rows["failures"].tolist() == [3, 0, 0]
    assert rows["makespan"].tolist() == [35, 30, 30]


def test_endless_failures_end_in_an_error(monkeypatch):
    monkeypatch.setattr("schedlab.batch.run.MOST_FAILURES", 100)
    table = jobs("submit runtime cpu", long=(0, 1e9, 1), other=(0, 5, 1))
    with pytest.raises(schedlab.InputError, match=r"gave up after .* failed attempts"):
        schedlab.simulate(table, "fcfs_blind_2", cpus=1)


def wary_of(share):
    weights = np.zeros(FEATURES)
    weights[[LARGEST_SHARE, -1]] = 1, -share
    return weights.tolist()


def test_the_predictor_passes_over_what_it_expects_to_fail():
    table = jobs("runtime cpu", a=(12, 3), wide=(13, 4), last=(14, 1)).assign(submit=0)
    assert starts(table, pool(4), "predictor", weights=wary_of(1.1)) == {"a": 0, "last": 0, "wide": 14}


def test_a_child_that_looks_safe_does_not_keep_its_parent_from_running(monkeypatch):
    monkeypatch.setattr("schedlab.batch.run.MOST_FAILURES", 100)
    table = jobs("submit runtime cpu parents", parent=(0, 25, 4, ""), child=(0, 5, 1, "parent"))
    assert starts(table, pool(4), "predictor", weights=wary_of(0.5)) == {"parent": 10, "child": 35}


def test_the_predictor_learns_from_a_history_and_suffers_when_the_load_changes():
    study = PriorisStudy(scenarios=["at_once", "changed"], history=HpcJobs(jobs=1000))
    table = generate(HpcJobs(jobs=1000), 0)
    trained, blind = (evaluate(table, scheduler(name), study, 0) for name in ("predictor", "fcfs_blind_2"))
    same, changed = trained["failures"] / blind["failures"]
    assert same < 0.7
    assert trained["failures"][1] > trained["failures"][0]
    assert changed > same
