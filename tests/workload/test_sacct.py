import pytest

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read

JOB = {
    "JobID": "1",
    "JobName": "train",
    "User": "ann",
    "Account": "physics",
    "QOS": "normal",
    "Partition": "gpu",
    "Submit": "2024-01-01T00:00:00",
    "Eligible": "2024-01-01T00:01:00",
    "Start": "2024-01-01T00:03:00",
    "End": "2024-01-01T01:03:00",
    "Elapsed": "01:00:00",
    "Timelimit": "1-00:00:00",
    "AllocTRES": "billing=9,cpu=8,gres/gpu:a100=2,gres/gpu=2,gres/gpumem=80G,mem=1536M,node=1",
    "Comment": "",
}


def log(*changes, without=()):
    jobs = [{key: cell for key, cell in (JOB | change).items() if key not in without} for change in changes]
    return "".join("|".join(cells) + "\n" for cells in [jobs[0], *(job.values() for job in jobs)])


def test_columns_are_found_by_the_header(read_as):
    times = {"id": 1, "submit": 0, "runtime": 3600, "estimate": 86400, "recorded_wait": 120}
    labels = {"user": "ann", "account": "physics", "qos": "normal", "partition": "gpu"}
    table = read_as("sacct.txt", log({}))
    assert table.to_dict("records") == [times | labels | {"cpu": 8, "memory": 1.5, "gpu": 2}]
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
        ({"Timelimit": "Partition_Limit"}, (), "estimate", 3600),
        ({"Timelimit": "UNLIMITED"}, (), "estimate", 3600),
        ({"Timelimit": "30:00"}, (), "runtime", 1800),
        ({"TimelimitRaw": "90"}, ["Timelimit"], "estimate", 5400),
        ({"Elapsed": "00:50:00"}, (), "runtime", 3000),
        ({"Start": "1700000000", "End": "1700000042"}, ["Elapsed"], "runtime", 42),
        ({"AllocTRES": "cpu=1,gres/gpu:a100=2,gres/gpu:v100=1"}, (), "gpu", 3),
        ({"ReqMem": "2147486448Mn"}, (), "memory", 1.5),
        ({"NCPUS": "4", "ReqMem": "2Gc"}, ["AllocTRES"], "memory", 8),
        ({"NCPUS": "4", "NNodes": "3", "ReqMem": "2Gn"}, ["AllocTRES"], "memory", 6),
        ({"JobName": "a|b||c"}, (), "user", "ann"),
        ({"Comment": "a|b"}, (), "user", "ann"),
        ({"JobName": 'say "hi'}, (), "cpu", 8),
    ],
)
def test_slurms_spellings_are_understood(read_as, change, without, column, expected):
    assert read_as("sacct.txt", log(change, without=without))[column].tolist() == [expected]


def test_partitions_of_two_clusters_stay_apart(read_as):
    table = read_as("sacct.txt", log({"Cluster": "east"}, {"Cluster": "west"}))
    assert table["partition"].tolist() == ["east/gpu", "west/gpu"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (log({}, without=["Start"]), "needs the columns Start. Print it with `sacct"),
        (log({}).replace("|", "  "), "has no header as sacct -P prints it"),
        (log({}, {})[:-90], "line 3 has 11 cells where 14 .* cut short"),
        (log({"User": "a|b"}, without=["JobName", "Comment"]), "line 2 has 13 cells where 12"),
        (log({}, {"Start": "Ystday 10:00"}), "line 3 has start 'Ystday 10:00'"),
        (log({"Elapsed": "long"}), "line 2 has elapsed 'long'"),
    ],
)
def test_bad_input_names_the_line(read_as, content, message):
    with pytest.raises(InputError, match=f"^sacct.txt: {message}"):
        read_as("sacct.txt", content)


def test_real_logs_give_the_known_answers(real_data):
    folder = real_data / "data/sacct"
    assert round(read(folder / "pozidriv.txt.gz")["recorded_wait"].mean()) == 6067
    assert read(folder / "pipes_in_names.txt")["cpu"].tolist() == [32, 32, 18, 18]
    assert Origin.of(read(folder / "steps.txt")).left_out == {"job step": 3, "unfinished": 1}
