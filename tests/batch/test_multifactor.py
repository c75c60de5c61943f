"""Against https://slurm.schedmd.com/priority_multifactor.html and fair_tree.html."""

import plain_batch
import pytest
from batch_cases import TWO_POOLS, busy_log, jobs, pool, scheduler, starts

import schedlab
from schedlab.batch.policies.multifactor import slurm_seconds
from schedlab.platforms.pools import Pools
from schedlab.study.choose import choose
from schedlab.workload.table import Workload

NO_WEIGHTS = {f"PriorityWeight{term}": 0 for term in ("Age", "Fairshare", "JobSize", "Partition", "QOS")}


def terms(table, **settings):
    policy = scheduler("multifactor", **NO_WEIGHTS | settings)
    return policy.fixed_terms(Workload(table.assign(submit=0)), Pools.single({"cpu": 100})).tolist()


def test_the_size_factor_is_one_for_the_whole_machine_or_with_favor_small_for_one_core():
    table = jobs("runtime cpu", whole=(60, 100), one=(6000, 1), half=(600, 50))
    assert terms(table, PriorityWeightJobSize=1000) == pytest.approx([1000, 10, 500])
    assert terms(table, PriorityWeightJobSize=1000, PriorityFavorSmall=True) == pytest.approx([10, 1000, 510])


def test_size_relative_to_time_is_cores_over_minutes_over_the_machine():
    table = jobs("runtime cpu", whole=(60, 100), one=(6000, 1), half=(600, 50))
    relative = terms(table, PriorityWeightJobSize=1000, PriorityFlags="SMALL_RELATIVE_TO_TIME")
    assert relative == pytest.approx([1000, 0.1, 50])


def test_size_relative_to_time_counts_at_least_a_whole_node_for_each_node():
    # Ten nodes of 10 cores. By their cores alone, `narrow` would have 1 and `wide` 4.
    table = jobs("runtime cpu node_count", narrow=(600, 1, 1), wide=(1200, 8, 1), spread=(600, 3, 3))
    relative = {"PriorityWeightJobSize": 1000, "PriorityFlags": "SMALL_RELATIVE_TO_TIME"}
    assert terms(table, **relative, cores_per_node=10) == pytest.approx([10, 5, 30])
    assert terms(table, **relative, cores_per_node=10, PriorityFavorSmall=True) == pytest.approx(
        [990, 995, 970]
    )
    assert terms(table, **relative) == pytest.approx([8, 4, 24])  # as large as the fullest node of a job
    assert terms(table.drop(columns="node_count"), **relative, cores_per_node=4) == pytest.approx([4, 4, 4])


def test_of_two_jobs_within_a_node_the_shorter_goes_first():
    table = jobs("submit runtime cpu", holder=(0, 60, 8), wide=(1, 1200, 8), narrow=(2, 600, 1))
    settings = NO_WEIGHTS | {"PriorityWeightJobSize": 1000, "PriorityFlags": "SMALL_RELATIVE_TO_TIME"}
    assert starts(table.assign(node_count=1), pool(8), "multifactor", **settings)["narrow"] == 60


def test_partition_and_qos_are_normalised_to_the_highest_configured():
    table = jobs("runtime cpu partition qos", a=(1, 1, "debug", "normal"), b=(1, 1, "long", "high"))
    assert terms(table, PriorityWeightPartition=1000, PriorityJobFactor={"debug": 5, "idle": 10}) == [
        500,
        100,
    ]
    assert terms(table, PriorityWeightQOS=1000, QOSPriority={"high": 30, "top": 40}) == [0, 750]


@pytest.mark.parametrize(("max_age", "first"), [("20", "old"), ("10", "large")])
def test_age_stops_counting_at_its_maximum(max_age, first):
    # At 1,200 s, `old` has waited 20 minutes and `large` 10. Their sizes differ by 250 points.
    table = jobs("submit runtime cpu", holder=(0, 1200, 4), old=(0, 10, 3), large=(600, 10, 4))
    weights = NO_WEIGHTS | {"PriorityWeightAge": 1000, "PriorityWeightJobSize": 1000}
    assert starts(table, pool(4), "multifactor", **weights, PriorityMaxAge=max_age)[first] == 1200


def test_a_dependent_job_does_not_age_while_it_waits_for_its_parent():
    table = jobs(
        "submit runtime parents", parent=(0, 600, ""), child=(0, 10, "parent"), later=(300, 10, "")
    ).assign(cpu=1)
    assert starts(table, pool(1), "multifactor") == {"parent": 0, "later": 600, "child": 610}


def test_every_user_of_a_less_served_account_ranks_above_those_of_another():
    table = jobs(
        "submit runtime user account",
        used_most=(0, 900, "ana", "physics"),
        used_less=(900, 600, "cho", "biology"),
        unused=(1000, 10, "ben", "physics"),
        again=(1001, 10, "cho", "biology"),
    ).assign(cpu=1)
    assert starts(table, pool(1), "multifactor")["again"] == 1500
    assert starts(table, pool(1), "multifactor", Fairshare={"physics": 2})["unused"] == 1500
    assert starts(table, pool(1), "multifactor", PriorityDecayHalfLife="5")["unused"] == 1500


@pytest.mark.parametrize("rule", ["none", "skip", "easy", "shortest_first", "conservative"])
def test_all_terms_together_equal_a_plain_implementation(rule):
    shares, factors = {"0": 3, "1": 1}, {}

    def key(machine, job):
        if machine.now not in factors:
            factors[machine.now] = plain_batch.fair_tree(machine, shares, half_life=1200, period=300)
        return -(
            1024 * min(1, (machine.now - machine.ready_since(job)) / 512)
            + 1009 * factors[machine.now][job.account, job.user]
            + 743 * job.cpu / 24
            + 101 * (job.qos == "high")
        )

    settings = {"PriorityWeightAge": 1024, "PriorityWeightFairshare": 1009, "PriorityWeightJobSize": 743}
    settings |= {"PriorityMaxAge": "8:32", "PriorityDecayHalfLife": "20", "Fairshare": shares}
    settings |= {"PriorityWeightQOS": 101, "QOSPriority": {"high": 1}, "backfill": rule}
    table = busy_log(4, 100)
    expected = plain_batch.backfilling(table, TWO_POOLS, key, rule)
    assert starts(table, TWO_POOLS, "multifactor", **settings) == expected


@pytest.mark.parametrize(
    ("time", "seconds"),
    [
        ("90", 5400),
        ("1:30", 90),
        ("2:03:00", 7380),
        ("7-0", 604_800),
        ("1-2:03", 93_780),
        ("1-0:0:5", 86_405),
    ],
)
def test_times_are_written_as_slurm_writes_them(time, seconds):
    assert slurm_seconds(time) == seconds


def test_a_time_in_another_form_is_refused_by_name():
    with pytest.raises(schedlab.InputError, match="PriorityMaxAge: write a time as Slurm does"):
        scheduler("multifactor", PriorityMaxAge="7 days")


def test_a_time_that_yaml_turns_into_a_number_is_not_taken_for_minutes(tmp_path):
    (tmp_path / "site.yaml").write_text(
        "policy: multifactor\nPriorityDecayHalfLife: 0\nPriorityMaxAge: 12:00:00"
    )
    with pytest.raises(schedlab.InputError, match=r"site: PriorityMaxAge: write the time in quotes"):
        choose(tmp_path / "site.yaml")


def test_slurm_conf_has_the_lines_of_the_documentations_example():
    assert set(scheduler("multifactor").slurm_conf()) == {
        "PriorityType=priority/multifactor",
        "PriorityDecayHalfLife=14-0",
        "PriorityCalcPeriod=5",
        "PriorityFavorSmall=NO",
        "PriorityMaxAge=14-0",
        "PriorityWeightAge=1000",
        "PriorityWeightFairshare=10000",
        "PriorityWeightJobSize=1000",
        "PriorityWeightPartition=1000",
        "PriorityWeightQOS=0",
    }
