"""Each mechanism on a case small enough to work by hand, with it and without."""

import pandas as pd
import plain_batch
import pytest
from batch_cases import TWO_POOLS, busy_log, jobs, pool, scheduler, starts

import schedlab
from schedlab.platforms.pools import Pools
from schedlab.workload.table import Workload


def order(table, platform, policy="prioris", **settings):
    started = starts(table, platform, policy, **settings)
    return " ".join(sorted(started, key=started.get))


def test_the_metric_is_priority_over_estimate_times_mean_share():
    table = jobs("submit runtime cpu memory priority", a=(0, 100, 2, 75, 6), floored=(0, 0, 0, 0, 1))
    workload, pools = Workload(table), Pools.single({"cpu": 8, "memory": 100})
    assert scheduler("prioris").priority_metric(workload, pools) == pytest.approx([6 / (100 * 0.5), 1e6])
    weighted = scheduler("prioris", priority_exponent=2, estimate_exponent=0.5, cost_exponent=3)
    assert weighted.priority_metric(workload, pools)[0] == pytest.approx(36 / (10 * 0.125))


def test_jobs_enter_the_queue_by_the_metric():
    table = jobs(  # metrics 0.01, 0.02, 0.04 and 0.08
        "submit runtime cpu priority",
        plain=(0, 100, 4, 1),
        short=(0, 50, 4, 1),
        light=(0, 100, 1, 1),
        urgent=(0, 100, 4, 8),
    )
    assert order(table, pool(4, jobs_at_once=1)) == "urgent light short plain"
    assert order(table, pool(4, jobs_at_once=1), "prioris_no_metric") == "plain short light urgent"


def test_a_parent_moves_up_a_place_for_each_second_of_its_dependent():
    def table(seconds):  # by the metric: child a b c parent
        rows = {"a": (10, ""), "b": (20, ""), "c": (30, ""), "parent": (40, ""), "child": (seconds, "parent")}
        return jobs("runtime parents", **rows).assign(submit=0, cpu=1)

    assert order(table(1), pool(1, jobs_at_once=1)) == "a b parent child c"
    assert order(table(2), pool(1, jobs_at_once=1)) == "a parent child b c"
    assert order(table(2), pool(1, jobs_at_once=1), "prioris_no_promotion") == "a b c parent child"


@pytest.mark.parametrize("resource", ["cpu", "memory", "io", "network"])
def test_a_job_that_does_not_fit_neither_fails_nor_blocks(resource):
    platform = {"pools": {"all": {"cpu": 4, resource: 4}}}
    table = jobs("submit runtime priority", running=(0, 15, 1), wide=(1, 10, 100), narrow=(1, 10, 1))
    table = table.assign(**{"cpu": 1, resource: [3, 4, 1]})
    assert starts(table, platform, "prioris") == {"running": 0, "wide": 15, "narrow": 1}
    assert schedlab.compare(table, "prioris,prioris_no_resource_check", platform)["failures"].tolist() == [
        0,
        2,
    ]


def waiting_case(early_cycles):
    """`wide` is pushed down once for each submission while `holder` runs, and then competes with `rival`."""
    ticks = {f"tick{n}": (2 + n, 1, 0, 1) for n in range(early_cycles)}
    return jobs(
        "submit runtime cpu priority",
        holder=(0, 100, 1, 1),
        wide=(1, 10, 2, 1),
        rival=(100, 10, 2, 9),
        **ticks,
    )


def test_the_waiting_queue_goes_first_every_fourth_cycle():
    # Cycles: 0, 1, then 2 up to the last tick's end, then 100. With four ticks that is the eighth.
    def wide(ticks, policy="prioris_no_guards"):
        return starts(waiting_case(ticks), pool(2), policy)["wide"]

    assert [wide(ticks) for ticks in range(2, 9)] == [110, 110, 100, 110, 110, 110, 100]
    assert wide(4, "prioris_no_anti_starvation") == 110


@pytest.mark.parametrize(("ticks", "start"), [(1, 110), (2, 100)])
def test_the_fourth_push_down_leads_to_the_waiting_queue(ticks, start):
    assert starts(waiting_case(ticks), pool(2), "prioris_no_guards", waiting_first_every=1)["wide"] == start


def test_the_first_two_that_fit_run_at_once():
    table = jobs("runtime cpu", a=(10, 1), b=(20, 1), c=(30, 1)).assign(submit=0)
    assert starts(table, pool(8, jobs_at_once=2), "prioris") == {"a": 0, "b": 0, "c": 10}
    assert starts(table, pool(8, jobs_at_once=2), "prioris_no_parallelism") == {"a": 0, "b": 10, "c": 30}
    assert starts(table, pool(8), "prioris") == {"a": 0, "b": 0, "c": 0}


def wait_in_stream(length, cpu, platform, policy, gap=700):
    """Of one humble job, among urgent ones that arrive faster than two cores can serve them."""
    stream = {"id": range(length), "submit": range(0, gap * length, gap), "runtime": 1501, "cpu": 1}
    humble = {"id": [-1], "submit": 1000, "runtime": 9000, "cpu": cpu, "priority": 1}
    table = pd.concat([pd.DataFrame(stream | {"priority": 100}), pd.DataFrame(humble)], ignore_index=True)
    return starts(table, platform, policy)[-1] - 1000


@pytest.mark.parametrize("policy", ["prioris", "prioris_plus"])
@pytest.mark.parametrize("slots", [None, 2])
@pytest.mark.parametrize("cpu", [1, 2])
def test_under_overload_a_low_priority_wait_does_not_grow_with_the_stream(policy, slots, cpu):
    short, long = (wait_in_stream(n, cpu, pool(2, jobs_at_once=slots), policy) for n in (500, 5000))
    assert short == long < 100_000


@pytest.mark.parametrize(
    ("policy", "cpu", "slots"),
    [("prioris_no_patience", 1, 2), ("prioris_no_reservation", 2, None), ("prioris_no_guards", 2, None)],
)
def test_without_either_guard_a_job_starves(policy, cpu, slots):
    assert wait_in_stream(5000, cpu, pool(2, jobs_at_once=slots), policy) > 700 * 5000


def test_a_job_whose_parent_has_not_run_reserves_nothing():
    ticks = {f"tick{n}": (n, 1, 0, "") for n in range(20)}
    table = jobs("submit runtime cpu parents", child=(0, 10, 2, "parent"), parent=(50, 10, 2, ""), **ticks)
    started = starts(table, pool(2), "prioris")
    assert (started["parent"], started["child"]) == (50, 60)


@pytest.mark.parametrize(
    ("seed", "slots", "patience"), [(0, None, 1e9), (1, 2, 1e9), (2, 2, 500), (3, 3, 60)]
)
def test_it_equals_a_plain_implementation(seed, slots, patience):
    table, platform = busy_log(seed), TWO_POOLS | {"jobs_at_once": slots}
    expected = plain_batch.prioris(table, platform, patience)
    assert starts(table, platform, "prioris_no_promotion", patience=patience) == expected
