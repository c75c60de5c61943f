import numpy as np
import pandas as pd
import pytest

from schedlab.base.errors import InputError
from schedlab.workload.table import Workload, list_column


def tasks(**columns):
    return pd.DataFrame({"id": [1, 2, 3], "submit": 0, "runtime": 5, "cpu": 1} | columns)


def edges(table):
    graph = Workload(table).graph
    return list(zip(graph.parent.tolist(), graph.child.tolist(), graph.bytes.tolist(), strict=True))


@pytest.mark.parametrize(
    "ids", [[1, 2, 3], ["1", "2", "3"], [1, "2", 3], [1.0, 2.0, 3.0], pd.Categorical([1, 2, 3])]
)
@pytest.mark.parametrize(
    "parents",
    [
        [[], [1], [1, 2]],
        [None, (1,), ("1", 2)],
        [np.nan, 1, {2, 1}],
        ["", "1", " 1  2"],
        [None, "1", "1,2"],
        ["[]", "[1]", "['1', '2']"],
        [pd.NA, np.array([1.0]), "1 2"],
        pd.Categorical([None, "1", "1 2"]),
        list_column(np.array([0, 0, 1, 3]), np.array([1, 1, 2])),
    ],
)
def test_parents_may_take_any_usual_form(ids, parents):
    assert edges(tasks(id=ids, parents=parents)) == [(0, 1, 0), (0, 2, 0), (1, 2, 0)]


@pytest.mark.parametrize("ids", [[1, 2, 3], ["a", "b", "c"]])
@pytest.mark.parametrize("parents", [[[], [], []], [None] * 3, [np.nan] * 3, [""] * 3])
def test_parents_may_all_be_empty(ids, parents):
    assert edges(tasks(id=ids, parents=parents)) == []


def test_one_parent_a_task_may_be_a_column_of_numbers():
    assert edges(tasks(id=[30, 10, 20], parents=[np.nan, 30, 10])) == [(0, 1, 0), (1, 2, 0)]


def test_text_is_not_split_at_a_mark_that_ids_contain():
    table = tasks(id=["load data", "fit", "plot"], parents=[None, "load data", "load data;fit"])
    assert edges(table) == [(0, 1, 0), (0, 2, 0), (1, 2, 0)]


def test_a_parent_named_twice_is_one_edge_with_the_bytes_of_both():
    table = tasks(parents=[[], [1], [2, 1, 2]], parent_bytes=[None, None, [10, 20, 30]])
    assert edges(table) == [(0, 1, 0), (1, 2, 40), (0, 2, 20)]
    assert Workload(table).tidy_table().attrs["schedlab"]["repaired"] == {"parent named twice": 1}


def test_dates_and_durations_become_seconds():
    submit = pd.to_datetime(["2024-01-02 00:00", "2024-01-01 00:00", "2024-01-01 00:01"])
    workload = Workload(tasks(submit=submit, runtime=pd.to_timedelta(["1min", "2h", "3s"])))
    assert workload.submit.tolist() == [86400, 0, 60]
    assert workload.runtime.tolist() == [60, 7200, 3]


def test_empty_optional_cells_take_their_default():
    workload = Workload(tasks(estimate=pd.array([9, None, 7], "Int64"), service=[2, None, 2]))
    assert workload.estimate.tolist() == [9, 9, 7]
    assert workload.codes("service")[1] == ["2", ""]


def test_without_a_workflow_column_edges_define_workflows():
    assert Workload(tasks(parents=[[3], [], []])).workflow.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"id": [1, None, 3]}, "row 2 has no id"),
        ({"id": [1, 2, "1"]}, "task 1 repeats"),
        ({"runtime": [1, -2, 3]}, "task 2 has runtime -2"),
        ({"runtime": [1, 2, np.inf]}, "task 3 has runtime inf"),
        ({"runtime": pd.to_datetime(["2024-01-01"] * 3)}, "task 1 has runtime 2024"),
        ({"cpu": pd.array([1, None, 1], "Int64")}, "task 2 has no cpu"),
        ({"cpu": [1, "many", 1]}, "task 2 has cpu many"),
        ({"parents": [[], [9], []]}, "task 2 has the parent 9, which is not"),
        ({"parents": [[], ["x"], [1]]}, "task 2 has the parent x, which is not"),
        ({"parents": [[], [1.5], []]}, "task 2 has the parent 1.5, which is not"),
        ({"parents": [[3], [3], [2]]}, "task [23] is on a cycle"),
        ({"parents": [[], [2], []]}, "task 2 is on a cycle"),
        ({"parents": [[], [1], []], "workflow": list("abb")}, "task 2 .* another workflow"),
        ({"parents": [[], [1], [1]], "parent_bytes": [[], [5], [5, 6]]}, "task 3 has 2 parent_bytes for 1"),
        ({"parents": [[], [1], [1]], "parent_bytes": [[], [-5], [5]]}, "task 2 has parent_bytes that"),
    ],
)
def test_a_fault_names_its_task(columns, message):
    with pytest.raises(InputError, match=message):
        Workload(tasks(**columns))
