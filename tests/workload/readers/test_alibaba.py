import networkx as nx
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.readers.alibaba import COLUMNS
from schedlab.workload.readers.formats import read
from schedlab.workload.summary import summarize


def row(name, job="j_1", start=10, end=20, status="Terminated", instances=1, cpu=100):
    return f"{name},{instances},{job},,{status},{start},{end},{cpu},0.2\n"


GOOD = row("M1", "good") + row("R2_1", "good", end=25)


def parents(table):
    return {
        name: [table["task_name"][p] for p in some]
        for name, some in zip(table["task_name"], table["parents"], strict=True)
    }


def test_workflows_are_gathered_and_sorted_by_submit(read_as):
    rows = [row("R2_1", "late", 50, 90, instances=3, cpu=50), row("M1", "early"), row("M1", "late", 40, 70)]
    table = read_as("batch_task.csv", "".join(rows) + row("R2_1", "early", 30, 30))
    assert pa.table(table).to_pydict() == {
        "id": [0, 1, 2, 3],
        "workflow": [0, 0, 1, 1],
        "submit": [10, 10, 40, 40],
        "runtime": [10, 1, 20, 30],  # a task of no length takes 1 s, and none runs before its parent ends
        "cpu": [1, 1, 1.5, 1],
        "parents": [[], [0], [3], []],
        "job_name": ["early", "early", "late", "late"],
        "task_name": ["M1", "R2_1", "R2_1", "M1"],
    }
    assert not Origin.of(table).synthetic


def test_names_give_the_parents(read_as):
    expected = {"M9": [], "R1_9_9": ["M9"], "J2_1_Stg9": ["R1_9_9"], "task_OQ_9": [], "MergeTask": []}
    assert parents(read_as("batch_task.csv", "".join(map(row, expected)))) == expected


@pytest.mark.parametrize(
    ("ending", "expected"), [("_22_3", ["M1", "M22"]), ("_1_3_", ["M1", "M3"]), ("_3", ["M1", "M3"])]
)
def test_a_name_of_fifty_characters_loses_its_last_part(read_as, ending, expected):
    name = "J44" + "_1" * 21 + ending
    assert parents(read_as("batch_task.csv", "".join(map(row, ["M1", "M22", "M3", name]))))[name] == expected


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (row("M1") + row("R2_1", status="Running", end=0), "unfinished"),
        (row("M1", status="Failed"), "unfinished"),
        (row("M1", cpu="") + row("R2_1"), "empty cell"),
        (row("") + row("R2_1"), "empty cell"),
        (row("M1", end=5) + row("R2_1"), "ends before it starts"),
        (row("M1", cpu=-1) + row("R2_1"), "negative number"),
        (row("M1") + row("R1") + row("R2_1"), "repeated id"),
        (row("R3_1"), "missing parent"),
        (row("M1_2") + row("R2_1"), "cycle"),
        (row("M1_1"), "cycle"),
        (row("M1") + row("M2") + row("task_a"), "no edge"),
    ],
)
def test_a_job_is_left_out_whole_and_counted(read_as, rows, reason):
    table = read_as("batch_task.csv", GOOD + rows)
    assert (set(table["job_name"]), Origin.of(table).left_out) == ({"good"}, {reason: 1})


@pytest.mark.parametrize(
    "content",
    [
        ",".join(COLUMNS) + "\n" + GOOD,
        "," + ",".join(COLUMNS) + "\n" + "".join(f"7,{line}\n" for line in GOOD.split()),
        "\ufeff" + GOOD.replace("\n", "\r\n\r\n"),
        GOOD.replace(",1,", ",1.0,").replace("\n", ",\n"),
        GOOD.replace(",", ";").replace(".", ","),
        GOOD.replace(",", ", "),
    ],
)
def test_a_trace_reads_the_same_however_it_was_saved(read_as, content):
    pd.testing.assert_frame_equal(read_as("batch_task.csv", content), read_as("batch_task_clean.csv", GOOD))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD + "M1,1,j_", "line 3 has 3 cells where 9 .* cut short"),
        (GOOD + row("M1", start="noon"), "line 3 has start_time 'noon'"),
        (GOOD + row("M1", job=""), "line 3 has no job_name"),
        (row("M1"), r"has no workflows left to use \(no edge: 1\)"),
    ],
)
def test_bad_input_names_the_line(read_as, content, message):
    with pytest.raises(InputError, match=f"^batch_task.csv: {message}"):
        read_as("batch_task.csv", content)


numbers = st.integers(1, 3)


@given(
    st.lists(
        st.tuples(st.sampled_from("abcd"), numbers, st.lists(numbers, max_size=1), st.integers(10, 30)),
        max_size=9,
    )
)
def test_extraction_agrees_with_a_plain_implementation(read_as, tasks):
    expected = {("good", 1): 10, ("good", 2): 5}
    for job in "abcd":
        own = [task[1:] for task in tasks if task[0] == job]
        end = {number: end for number, _, end in own}
        graph = nx.DiGraph([(parent, number) for number, some, _ in own for parent in some])
        if len(end) == len(own) and graph and set(graph) <= set(end) and nx.is_directed_acyclic_graph(graph):
            expected |= {(job, n): max(1, end[n] - max([10, *map(end.get, some)])) for n, some, _ in own}
    rows = [row("_".join([f"M{number}", *map(str, some)]), job, end=end) for job, number, some, end in tasks]
    table = read_as("batch_task.csv", GOOD + "".join(rows))
    assert {(task.job_name, int(task.task_name[1])): task.runtime for task in table.itertuples()} == expected


@pytest.mark.parametrize(
    ("name", "counts", "left_out"),
    [
        ("batch_task_sample.csv", [4202, 22_283, 19_429, 753_516], {"unfinished": 65, "no edge": 2333}),
        ("batch_task_large_jobs.csv", [2059, 53_714, 60_580, 1_511_809], {"unfinished": 42, "no edge": 19}),
    ],
)
def test_real_traces_give_the_known_answers(real_data, name, counts, left_out):
    summary = summarize(read(real_data / "data/alibaba" / name))
    assert [summary[key] for key in ("workflows", "tasks", "edges", "total_runtime")] == counts
    assert summary["left_out"] == left_out
