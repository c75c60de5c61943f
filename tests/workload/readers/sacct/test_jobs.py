import pytest
from sacct_cases import log, ran

from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read


def test_columns_are_found_by_the_header(read_as):
    times = {"id": 1, "submit": 0, "runtime": 3600, "estimate": 86400, "recorded_wait": 120}
    labels = {"user": "ann", "account": "physics", "qos": "normal", "partition": "gpu"}
    table = read_as("sacct.txt", log({}))
    assert table.to_dict("records") == [times | labels | {"cpu": 8, "memory": 1.5, "gpu": 2, "node_count": 1}]
    assert Origin.of(table).capacity == {}


def test_a_job_arrives_when_eligible_or_else_when_submitted(read_as):
    table = read_as("sacct.txt", log({}, {"JobID": "2", "Eligible": "Unknown"}))
    assert table[["id", "submit"]].to_numpy().tolist() == [[2, 0], [1, 60]]


def test_each_run_of_a_requeued_job_is_a_job(read_as):
    table = read_as("sacct.txt", log({}, {"Start": "2024-01-02T00:00:00", "End": "2024-01-02T01:00:00"}))
    assert table["id"].tolist() == ["1", "1#2"]


def test_what_is_not_a_finished_job_is_counted(read_as):
    others = [{"JobID": "1.batch"}, {"JobID": "2", "Start": "None"}, {"JobID": "3", "End": "Unknown"}]
    table = read_as("sacct.txt", log({}, *others, {"JobID": "4", "Elapsed": "00:00:00"}) + log({}))
    reasons = ["job step", "never started", "unfinished", "no runtime", "listed twice"]
    assert (len(table), Origin.of(table).left_out) == (1, dict.fromkeys(reasons, 1))


@pytest.mark.parametrize(
    ("change", "without", "column", "expected"),
    [
        ({"TimelimitRaw": "90"}, ["Timelimit"], "estimate", 5400),
        ({"JobID": "7.0"}, (), "id", 7),
        ({"Elapsed": "00:50:00"}, (), "runtime", 3000),
        ({"Start": "1700000000", "End": "1700000042"}, ["Elapsed"], "runtime", 42),
    ],
)
def test_slurms_spellings_are_understood(read_as, change, without, column, expected):
    assert read_as("sacct.txt", log(change, without=without))[column].tolist() == [expected]


def test_partitions_of_two_clusters_stay_apart(read_as):
    table = read_as("sacct.txt", log({"Cluster": "east"}, {"Cluster": "west"}))
    assert table["partition"].tolist() == ["east/gpu", "west/gpu"]


def test_a_job_that_overran_its_limit_keeps_its_runtime(read_as):
    table = read_as("sacct.txt", log({"Timelimit": "30:00"}))
    assert (table["runtime"][0], table["estimate"][0], Origin.of(table).repaired) == (3600, 1800, {})


@pytest.mark.parametrize("limit", ["Partition_Limit", "UNLIMITED", "INVALID", ""])
def test_a_job_without_a_limit_gets_the_longest_of_its_partition(read_as, limit):
    others = [{"JobID": "2", "Timelimit": "30:00"}, {"JobID": "3", "Partition": "long"}]
    table = read_as("sacct.txt", log({"Timelimit": limit}, *others))
    assert (table["runtime"][0], table["estimate"][0]) == (3600, 1800)
    assert Origin.of(table).repaired == {"no estimate, so the longest stated": 1}


def test_in_a_log_without_limits_all_jobs_look_alike(read_as):
    table = read_as("sacct.txt", log({}, {"JobID": "2", "Elapsed": "00:01:00"}, without=["Timelimit"]))
    assert table["estimate"].tolist() == [365 * 86400] * 2
    assert Origin.of(table).repaired == {"no estimate, so a year": 2}


def sized(cores, submit, start, end, **others):
    """A record of job 28, with its times in seconds."""
    times = (f"2024-01-01T00:00:{second:02}" for second in (submit, start, end))
    return ran(28, *times, f"00:00:{end - start:02}", AllocTRES=f"cpu={cores}", **others)


@pytest.mark.parametrize(
    "records",
    [
        [sized(4, 0, 5, 15), sized(2, 15, 5, 25)],
        [sized(4, 0, 5, 15), sized(2, 15, 15, 25)],
        [sized(2, 15, 5, 25), sized(4, 0, 5, 15)],
        [sized(6, 0, 5, 10), sized(4, 10, 5, 15), sized(1, 15, 5, 25)],
        [sized(4, 0, 5, 15, State="RESIZING"), sized(2, 15, 15, 25, State="COMPLETED")],
        [sized(4, 0, 5, 15), sized(2, 15, 5, 25)] * 2,
    ],
)
def test_a_resized_job_is_one_job_with_the_work_of_all_its_sizes(read_as, records):
    table = read_as("sacct.txt", log(*records))
    assert table[["id", "runtime", "cpu", "recorded_wait"]].to_numpy().tolist() == [[28, 20, 3, 5]]
    assert Origin.of(table).repaired == {"resized, so its mean size": 1}


def test_a_requeued_job_is_not_taken_for_a_resized_one(read_as):
    records = [sized(4, 0, 5, 15, State="REQUEUED"), sized(2, 15, 15, 25, State="COMPLETED")]
    assert read_as("sacct.txt", log(*records))["cpu"].tolist() == [4, 2]
    assert read_as("sacct.txt", log(sized(4, 0, 5, 15), sized(2, 15, 20, 25)))["cpu"].tolist() == [4, 2]


def test_a_resized_job_that_still_runs_is_unfinished(read_as):
    table = read_as("sacct.txt", log({}, sized(4, 0, 5, 15), sized(2, 15, 5, 25) | {"End": "Unknown"}))
    assert table["id"].tolist() == [1]


def test_each_run_of_a_heterogeneous_job_is_a_workflow(read_as):
    again = {"Start": "2024-01-02T00:00:00", "End": "2024-01-02T01:00:00"}
    components = [{"JobID": "2+0"}, {"JobID": "2+1"}]
    table = read_as("sacct.txt", log({}, *components, *(component | again for component in components)))
    workflows = dict(zip(table["id"], table["workflow"], strict=True))
    assert workflows == {"1": 0, "2+0": 1, "2+1": 1, "2+0#2": 2, "2+1#2": 2}


def test_real_logs_give_the_known_answers(real_data):
    folder = real_data / "data/sacct"
    assert round(read(folder / "pozidriv.txt.gz")["recorded_wait"].mean()) == 6067
    assert read(folder / "pipes_in_names.txt")["cpu"].tolist() == [32, 32, 18, 18]
    assert Origin.of(read(folder / "steps.txt")).left_out == {"job step": 3, "unfinished": 1}
