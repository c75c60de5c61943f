import pytest
import yaml
from batch_cases import jobs, starts

import schedlab
from schedlab import InputError
from schedlab.platforms.pools import Pools
from schedlab.workload.origin import Origin

TABLE = jobs(
    "submit runtime cpu gpu partition",
    a=(0, 10, 4, 0, "short"),
    b=(0, 10, 4, 0, "short"),
    c=(0, 10, 1, 2, "gpu"),
    d=(0, 10, 1, 1, "gpu"),
)


def test_each_partition_is_a_pool_of_its_own_and_gpus_are_a_resource():
    platform = {"pools": {"gpu": {"cpu": 16, "gpu": 2}, "short": {"cpu": 4}}}
    schedule = schedlab.simulate(TABLE, "easy", platform)
    assert schedule[["node", "start"]].to_numpy().tolist() == [[1, 0], [1, 10], [0, 0], [0, 10]]


def test_a_resource_without_a_capacity_is_ignored():
    platform = {"pools": {"gpu": {"cpu": 16}, "short": {"cpu": 8, "gpu": 0}}}
    assert set(starts(TABLE, platform, "easy").values()) == {0}


def test_partitions_merge_by_name_and_a_merge_of_all_is_noted():
    named = schedlab.simulate(TABLE, "easy", {"pools": {"both": {"cpu": 10, "partitions": ["gpu", "short"]}}})
    merged = schedlab.simulate(TABLE, "easy", cpus=10)
    assert named["start"].tolist() == merged["start"].tolist() == [0] * 4
    assert "share" not in str(Origin.of(named).notes)
    assert "2 partitions share the pool all" in str(Origin.of(merged).notes)


def test_numbered_partitions_match_their_pools():
    table = TABLE.assign(partition=[1.0, 1.0, 2.0, None])
    platform = yaml.safe_load(
        'pools: {1: {cpu: 4}, two: {cpu: 4, partitions: [2]}, rest: {cpu: 1, partitions: ["*"]}}'
    )
    assert schedlab.simulate(table, "fcfs", platform)["node"].tolist() == [0, 0, 1, 2]


def test_partitions_that_no_pool_serves_are_left_out_and_counted():
    schedule = schedlab.simulate(TABLE, "easy", {"pools": {"gpu": {"cpu": 16}}})
    assert schedule["id"].tolist() == ["c", "d"]
    assert Origin.of(schedule).left_out == {"in a partition not selected": 2}
    with pytest.raises(InputError, match=r"no pool serves any of its partitions \(short, gpu\)"):
        schedlab.simulate(TABLE, "easy", {"pools": {"long": {"cpu": 16}}})


def test_a_job_larger_than_its_pool_is_an_error_in_a_table_and_is_left_out_of_a_log():
    platform = {"pools": {"gpu": {"cpu": 16, "gpu": 1}, "short": {"cpu": 4}}}
    with pytest.raises(InputError, match="task c fits nowhere: it needs 2 gpu, and the pool gpu has 1"):
        schedlab.simulate(TABLE, "easy", platform)
    log = Origin(name="log", format="sacct").stamp(TABLE.copy())
    assert Origin.of(schedlab.simulate(log, "easy", platform)).left_out == {"larger than its pool": 1}


def test_without_capacities_the_error_hints_at_a_platform_that_works():
    with pytest.raises(InputError, match="only a hint") as error:
        schedlab.simulate(TABLE.assign(recorded_wait=[0, 10, 0, 5]), "easy")
    hint = yaml.safe_load(str(error.value).partition("\n")[2])
    assert hint == {"pools": {"short": {"cpu": 4, "gpu": 0}, "gpu": {"cpu": 2, "gpu": 3}}}
    assert starts(TABLE, hint, "easy") == {"a": 0, "b": 10, "c": 0, "d": 0}


@pytest.mark.parametrize(
    ("pools", "message"),
    [
        ({}, "pools: .* at least 1"),
        ({"a": {"cpu": 0}}, r"pools\.a\.cpu"),
        ({"a": {"cpu": 1, "gpus": 1}}, r"unknown setting pools\.a\.gpus"),
        ({"a": {"cpu": 1}, "b": {"cpu": 1, "partitions": ["a"]}}, "the partition a is served twice"),
    ],
)
def test_a_faulty_platform_is_refused_by_key(pools, message):
    with pytest.raises(InputError, match=f"cluster.yaml: {message}"):
        Pools.checked({"pools": pools}, "cluster.yaml")


def test_the_sacct_log_gives_the_known_wait_by_partition(real_data):
    log = schedlab.read(real_data / "data/sacct/pozidriv.txt.gz")
    with pytest.raises(InputError) as error:
        schedlab.compare(log, "easy")
    peaks = yaml.safe_load(str(error.value).partition("\n")[2])["pools"]
    platform = {"pools": {name: {"cpu": peak["cpu"]} for name, peak in peaks.items()}}
    assert schedlab.compare(log, "easy", platform)["mean_wait"][0] == pytest.approx(3299, abs=0.5)
