import pytest

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read


def job(id, submit=0, wait=5, runtime=100, allocated=4, requested=2, estimate=200, status=1):
    recorded = f"{id} {submit} {wait} {runtime} {allocated} -1 -1"
    return f"{recorded} {requested} {estimate} -1 {status} 7 3 -1 2 1 -1 -1\n"


def test_fields_become_columns(read_as):
    table = read_as("log.swf", "; MaxNodes: 2\n; MaxProcs: 8\n" + job(1, submit=10))
    expected = {"id": 1, "submit": 10, "runtime": 100, "estimate": 200, "cpu": 4, "user": 7, "account": 3}
    assert table.to_dict("records") == [expected | {"qos": 2, "recorded_wait": 5}]
    assert Origin.of(table).capacity == {"cpu": 8}


def test_repairs_and_omissions_are_counted(read_as):
    kept = [job(1, allocated=-1), job(2, estimate=-1), job(3, estimate=60), job(4, status=0)]
    left = [
        job(5, runtime=0),
        job(6, allocated=-1, requested=-1),
        job(7, allocated=9),
        job(8, submit=-1),
        job(4),
    ]
    table = read_as("log.swf", "; MaxProcs: 8\n" + "".join(kept + left))
    rows = table[["id", "runtime", "estimate", "cpu"]].to_numpy().tolist()
    assert rows == [[1, 100, 200, 2], [2, 100, 200, 4], [3, 60, 60, 4], [4, 100, 200, 4]]
    reasons = ["no runtime", "no cores", "larger than the machine", "no submit time", "repeated id"]
    assert Origin.of(table).left_out == dict.fromkeys(reasons, 1)
    repairs = ["no estimate, so the longest stated", "runtime cut to the estimate"]
    assert Origin.of(table).repaired == dict.fromkeys(repairs, 1)


def test_a_filled_estimate_cuts_no_runtime(read_as):
    table = read_as("log.swf", job(1) + job(2, runtime=900, estimate=-1))
    assert table[["runtime", "estimate"]].to_numpy().tolist() == [[100, 200], [900, 200]]


def test_only_a_log_without_any_estimate_gets_the_runtimes(read_as):
    table = read_as("log.swf", job(1, estimate=-1) + job(2, runtime=900, estimate=0))
    assert table["estimate"].tolist() == [100, 900]
    assert Origin.of(table).repaired == {"no estimate, so the runtime": 2}


def test_jobs_may_overrun_where_the_header_allows_it(read_as):
    assert read_as("log.swf", "; AllowOveruse: Yes\n" + job(1, runtime=900))["runtime"].tolist() == [900]


def part(runtime, status, **others):
    return job(1, runtime=runtime, status=status, estimate=1000, **others)


@pytest.mark.parametrize(
    "lines",
    [
        [part(100, 2), part(500, 3, wait=50)],
        [part(100, 2), job(2), part(200, 2, submit=-1), part(300, 4, submit=-1)],
        [part(100, 2), part(500, 5)],
        [part(200, 2, allocated=8), part(400, 3, allocated=2)],
        [part(100, 2), part(500, 3, allocated=-1, requested=-1)],
        [part(600, 1), part(100, 2), part(500, 3)],
        [part(100, 2), part(500, 3), part(600, 1)],
        [part(-1, 1), part(100, 2), part(500, 3)],
    ],
)
def test_a_job_in_parts_is_one_job_with_all_their_work(read_as, lines):
    table = read_as("log.swf", "".join(lines)).query("id == 1")
    assert table[["submit", "runtime", "cpu", "recorded_wait"]].to_numpy().tolist() == [[0, 600, 4, 5]]


@pytest.mark.parametrize(
    ("header", "cpus", "capacity", "jobs"),
    [
        ("; MaxProcs: -1\n;MaxNodes:  6\n", None, {"cpu": 6}, 1),
        ("; MaxProcs: 6\n", 64, {"cpu": 64}, 2),
        ("", 4, {"cpu": 4}, 1),
        ("", None, {}, 2),
    ],
)
def test_capacity_is_the_users_or_else_the_headers(read_as, header, cpus, capacity, jobs):
    table = read_as("log.swf", header + job(1) + job(2, allocated=32), cpus=cpus)
    assert (Origin.of(table).capacity, len(table)) == (capacity, jobs)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("; MaxProcs: 8\n", "has no jobs"),
        (job(1, runtime=0), r"has no jobs left to use \(no runtime: 1\)"),
        ("; Note\n" + job(1) + job(2)[:20], "line 3 has 8 fields .* cut short"),
        (job(1) + job(2, runtime="nan"), "line 2 has runtime 'nan'"),
    ],
)
def test_bad_input_names_the_line(read_as, content, message):
    with pytest.raises(InputError, match=f"^log.swf: {message}"):
        read_as("log.swf", content)


@pytest.mark.parametrize(
    ("name", "jobs", "cpus"),
    [
        ("KTH-SP2-1996.swf", 28_481, 100),
        ("SDSC-BLUE-2000-4.2-cln.swf.gz", 232_536, 1152),
        ("HPC2N-2002-2.1-cln.swf.gz", 202_876, 240),
    ],
)
def test_archive_logs_give_the_known_counts(real_data, name, jobs, cpus):
    table = read(real_data / "data/swf" / name)
    assert (len(table), Origin.of(table).capacity) == (jobs, {"cpu": cpus})
