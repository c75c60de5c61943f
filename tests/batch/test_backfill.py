import numpy as np
import pandas as pd
import plain_batch
import pytest
from batch_cases import TWO_POOLS, busy_log, jobs, pool, starts

import schedlab

ORDERS = {
    "fcfs": lambda machine, job: job.submit,
    "sjf": lambda machine, job: job.estimate,
    "saf": lambda machine, job: job.estimate * job.cpu,
}
RULES = ["none", "skip", "easy", "shortest_first", "conservative"]


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("fcfs", [0, 100, 200, 300, 300]),
        ("easy", [0, 100, 1003, 3, 100]),
        ("conservative", [0, 100, 200, 300, 4]),
    ],
)
def test_conservative_protects_the_second_blocked_job_and_easy_does_not(policy, expected):
    table = jobs(
        "submit runtime cpu",
        running=(0, 100, 3),
        first=(1, 100, 2),
        second=(2, 100, 4),
        long=(3, 1000, 1),
        short=(4, 50, 1),
    )
    assert list(starts(table, pool(4), policy).values()) == expected


@pytest.mark.parametrize(("estimate", "start"), [(98, 2), (99, 200)])
def test_a_job_backfills_if_its_estimate_ends_by_the_reservation(estimate, start):
    table = jobs(
        "submit runtime estimate cpu", a=(0, 100, 100, 3), wide=(1, 100, 100, 4), small=(2, 5, estimate, 1)
    )
    assert starts(table, pool(4), "easy") == {"a": 0, "wide": 100, "small": start}


def test_sjbf_fills_a_hole_with_the_shorter_job():
    table = jobs("submit runtime cpu", a=(0, 100, 3), wide=(1, 100, 4), longer=(2, 90, 1), shorter=(2, 20, 1))
    assert starts(table, pool(4), "easy") == {"a": 0, "wide": 100, "longer": 2, "shorter": 200}
    assert starts(table, pool(4), "easy_sjbf") == {"a": 0, "wide": 100, "longer": 200, "shorter": 2}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("order", ORDERS)
def test_any_order_with_any_rule_equals_a_plain_implementation(order, rule):
    for seed, slots in enumerate([None, 3]):
        table, platform = busy_log(seed, 100), TWO_POOLS | {"jobs_at_once": slots}
        expected = plain_batch.backfilling(table, platform, ORDERS[order], rule)
        assert starts(table, platform, order, backfill=rule) == expected


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_a_conservative_pass_stops_at_its_depth(depth):
    table = busy_log(2)
    expected = plain_batch.backfilling(table, TWO_POOLS, ORDERS["fcfs"], "conservative", depth)
    assert starts(table, TWO_POOLS, "conservative", depth=depth) == expected


@pytest.mark.parametrize(
    "policy", ["easy", "easy_sjbf", "saf", "conservative", "multifactor", "prioris", "prioris_plus"]
)
def test_a_queue_that_overflows_into_its_treap_decides_the_same(policy, monkeypatch):
    table = busy_log(3, 1000, gap=10)
    roomy = starts(table, TWO_POOLS, policy)
    monkeypatch.setattr("schedlab.batch.queue.ring.LONGEST_RING", 2)
    assert starts(table, TWO_POOLS, policy) == roomy


def test_fcfs_and_easy_give_the_known_starts_on_kth(real_data):
    log = schedlab.read(real_data / "data/swf/KTH-SP2-1996.swf")
    known = pd.read_csv(real_data / "reference/kth_starts.csv", index_col="id").sort_index()
    for policy in ("fcfs", "easy"):
        assert schedlab.simulate(log, policy).set_index("id")["start"].to_dict() == known[policy].to_dict()


@pytest.mark.parametrize(
    ("log", "policy", "expected"),
    [
        ("KTH-SP2-1996.swf", "fcfs", (28_481, 354_002.32, 6818.59)),
        ("KTH-SP2-1996.swf", "easy", (28_481, 6887.65, 92.79)),
        ("SDSC-BLUE-2000-4.2-cln.swf.gz", "easy", (232_536, 7792.55, 37.57)),
        ("HPC2N-2002-2.1-cln.swf.gz", "easy", (202_876, 11_259.83, 90.10)),
    ],
)
def test_real_logs_give_the_known_means(real_data, log, policy, expected):
    row = schedlab.compare(real_data / "data/swf" / log, policy).iloc[0]
    assert list(row[["jobs", "mean_wait", "mean_bounded_slowdown"]]) == pytest.approx(expected, abs=0.005)


def test_conservative_equals_the_plain_implementation_on_kth(real_data):
    log = schedlab.read(real_data / "data/swf/KTH-SP2-1996.swf")[5000:5400]
    table = log.assign(partition="all", parents=[[] for _ in range(len(log))])
    expected = plain_batch.backfilling(table, pool(100), ORDERS["fcfs"], "conservative")
    assert starts(table, pool(100), "conservative") == expected
    assert np.mean([expected[job.id] > job.submit for job in table.itertuples()]) > 0.2
