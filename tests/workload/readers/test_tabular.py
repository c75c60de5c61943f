import pandas as pd
import pyarrow as pa
import pytest

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read
from schedlab.workload.summary import summarize

CLEAN = """id,submit,runtime,cpu,user,parents,parent_bytes
1,0,10.5,2,José,,
2,30,1200,1,Zoë,1,0.5
3,86400,7,4,José,1 2,100 200
"""
COMMAS = CLEAN.replace(",", ";").replace(".", ",")


def with_submit(*times):
    return "id,submit,runtime,cpu\n" + "".join(f"{row},{time},1,1\n" for row, time in enumerate(times))


def test_a_clean_table_is_read_cell_by_cell(read_as):
    assert pa.table(read_as("jobs.csv", CLEAN)).to_pydict() == {
        "id": [1, 2, 3],
        "submit": [0, 30, 86400],
        "runtime": [10.5, 1200, 7],
        "cpu": [2, 1, 4],
        "user": ["José", "Zoë", "José"],
        "parents": [[], [1], [1, 2]],
        "parent_bytes": [[], [0.5], [100, 200]],
    }


SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": COMMAS,
    "points between thousands": COMMAS.replace("1200", "1.200"),
    "commas between thousands": CLEAN.replace("1200", '"1,200"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "header in other case": CLEAN.replace("id,submit", "ID, Submit ").replace("parent_bytes", "Parent Bytes"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,\n  \n"),
    "title": "Jobs by id, with runtime and cpu\n\n" + CLEAN,
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "no last line end": CLEAN.rstrip(),
    "ids as floats": CLEAN.replace("\n1,", "\n1.0,").replace("Zoë,1", "Zoë,1.0"),
    "lists as pandas saves them": CLEAN.replace("1 2,100 200", '"[1, 2]","[100, 200]"'),
    "NA for nothing": CLEAN.replace("José,,", "José,NA,NA"),
    "clock durations": CLEAN.replace("10.5", "0:00:10.5")
    .replace("1200", "0:20:00")
    .replace(",7,", ",0:00:07,"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read_as, way):
    pd.testing.assert_frame_equal(read_as("jobs.csv", SAVED[way]), read_as("clean.csv", CLEAN))


@pytest.mark.parametrize(
    ("delimiter", "runtime", "parents", "size"),
    [
        (";", "1,5", "1", "1.500.000"),
        (";", "1", "1,0", "1,5E+06"),
        (",", "1", "1", '"1,500,000"'),
        (",", "1.5", "1", "[1.5e6]"),
    ],
)
def test_lists_follow_the_files_way_of_writing_numbers(read_as, delimiter, runtime, parents, size):
    rows = ["id submit runtime cpu parents parent_bytes", f"1 0 {runtime} 1  ", f"2 0 1 1 {parents} {size}"]
    table = read_as("jobs.csv", "\n".join(rows).replace(" ", delimiter))
    assert (table["parents"][1], table["parent_bytes"][1]) == ([1], [1.5e6])


def test_a_quoted_cell_may_span_lines(read_as):
    table = read_as("jobs.csv", 'id,submit,runtime,cpu,user\na,0,1,1,"two\nlines"\nb,0,1,1,5" disk\n')
    assert table["user"].tolist() == ["two\nlines", '5" disk']


def test_utf8_is_never_taken_for_another_encoding(read_as):
    assert read_as("jobs.csv", CLEAN.replace("Zoë", "脯脖扣挎"))["user"][1] == "脯脖扣挎"


@pytest.mark.parametrize(
    "times",
    [
        ("2024-03-01 00:00:00", "2024-03-13T00:01:00"),
        ("2024-03-01T01:00:00+01:00", "2024-03-13T00:01:00Z"),
        ("01/03/2024 00:00", "13/03/2024 00:01"),
        ("03/01/2024 00:00", "03/13/2024 00:01"),
        ("1 Mar 2024 00:00", "13 Mar 2024 00:01"),
    ],
)
def test_dates_become_seconds_from_the_first(read_as, times):
    assert read_as("jobs.csv", with_submit(*times))["submit"].tolist() == [0, 12 * 86400 + 60]


@pytest.mark.parametrize(
    ("times", "unit"),
    [
        ((45352.0, 45352.041667, 45352.083333, 45352.125), "serial number"),
        ((45352.5, 45360.25, 45391), "serial number"),
        ((45352, 45352, 45353, 45356), "serial number"),
        ((1709251200000, 1709254800000), "milliseconds"),
        ((20240301000000, 20240301010000), "without separators"),
        ((20240229, 20240301), "without separators"),
    ],
)
def test_dates_written_as_numbers_are_not_taken_for_seconds(read_as, times, unit):
    with pytest.raises(InputError, match=f"line .* has submit .*{unit}"):
        read_as("jobs.csv", with_submit(*times))


@pytest.mark.parametrize(
    "times", [(0, 45352.5), (45000, 45060, 45120), (36000.5, 54000.5), (45352.5,), (1709251200, 1709254800)]
)
def test_seconds_that_are_as_large_as_such_dates_are_read(read_as, times):
    assert read_as("jobs.csv", with_submit(*times))["submit"].tolist() == list(times)


def test_dates_with_dots_have_the_day_first(read_as):
    assert read_as("jobs.csv", with_submit("01.03.2024", "02.03.2024"))["submit"].tolist() == [0, 86400]


def test_names_keep_their_spelling_and_unused_columns_are_noted(read_as):
    table = read_as("jobs.csv", "id,submit,runtime,cpu,Runtime_on_GPU1,memroy\n007,0,1,1,2,3\n7,0,1,1,2,3\n")
    assert table["id"].tolist() == ["007", "7"]
    assert table["runtime_on_GPU1"].tolist() == [2, 2]
    assert Origin.of(table).notes == ["No simulator uses these columns: memroy."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.partition("\n")[0], "has no (tasks|rows)"),
        (CLEAN[:-22], "line 4 has 2 cells where 7 .* cut short"),
        (
            "Title\n" + CLEAN.replace("\n2,", "\n\n2,").replace("1200", "long"),
            r"line 5 \(task 2\) has runtime 'long'",
        ),
        ('id,submit,runtime,cpu,user\na,0,1,1,\nb,0,1,1,"ben\nc,0,1,1,cho\n', "line 3 opens a quote"),
        ('id,submit,runtime,cpu,user\na,0,1,1,"ana\nb,0,1,1,"ben\n', "line 2 opens a quote"),
        ("id;submit;runtime;cpu;parents\n0;0;1;1;\n1;0;1;1;\n2;0;1;1;1,0\n", "line 4 .* one parent or two"),
        (CLEAN.replace("1200", "-1"), "task 2 has runtime -1"),
        (CLEAN.replace("1200", ""), "task 2 has no runtime"),
        (CLEAN.replace("\n2,", "\n,"), "line 3 has no id"),
        (CLEAN.replace("\n2,", "\n1,"), "task 1 repeats"),
        (CLEAN.replace("1 2", "1 9"), "task 3 has the parent 9"),
        (CLEAN.replace("José,,", "José,3,"), "is on a cycle"),
        (CLEAN.replace("cpu", "cores"), "needs the columns cpu"),
        (CLEAN.replace("user", "CPU"), "two columns named cpu"),
        ("id,submit,runtime,cpu,gpu\na,0,1,1,-1\n", "task a has gpu -1"),
        ("M1,1,j_1,1,Terminated,1,2,100,0.2\n", "Give --format alibaba"),
        ("a,b\n1,2\n", "no header .* --format"),
        (with_submit(0, 5) + "Total,5,2,2\n", "line 4 .* holds the totals"),
        (with_submit('"1,200"'), "line 2 .* 1,200, which may be a fraction or thousands"),
        (with_submit("1.200").replace(",", ";"), "1.200, which may be a fraction or thousands"),
        (with_submit("01/02/2024", "03/02/2024"), "line 2 .* either way round"),
    ],
)
def test_bad_input_gets_a_message_with_the_file_and_place(read_as, content, message):
    with pytest.raises(InputError, match=f"^jobs.csv: .*{message}"):
        read_as("jobs.csv", content)


def test_the_reference_workload_agrees_with_a_plain_parse(real_data):
    path = real_data / "reference/edge_workload.csv"
    plain, summary = pd.read_csv(path), summarize(read(path))
    assert summary["workflows"] == plain["workflow"].nunique()
    assert summary["edges"] == plain["parents"].str.split().str.len().sum()
    assert summary["total_runtime"] == plain["runtime"].sum()
