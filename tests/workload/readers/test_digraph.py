import networkx as nx
import pandas as pd
import pyarrow as pa
import pytest

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin
from schedlab.workload.readers.digraph import from_networkx, to_networkx


def fork():
    graph = nx.DiGraph(name="fork")
    graph.add_nodes_from(
        [("a", {"runtime": 1}), ("b", {"runtime": 2, "cpu": 4, "memory": 8}), ("c", {"runtime": 3})]
    )
    graph.add_edges_from([("a", "b", {"bytes": 50}), ("a", "c")])
    return graph


def test_nodes_become_tasks_with_defaults():
    table = from_networkx(fork())
    assert pa.table(table.drop(columns="memory")).to_pydict() == {
        "id": ["a", "b", "c"],
        "submit": [0, 0, 0],
        "runtime": [1, 2, 3],
        "cpu": [1, 4, 1],
        "parents": [[], ["a"], ["a"]],
        "parent_bytes": [[], [50], [0]],
    }
    assert Origin.of(table).name == "fork"


def test_a_table_survives_the_round_trip():
    table = Origin("trace", synthetic=True).stamp(from_networkx(fork()))
    graph = to_networkx(table)
    assert list(graph.edges(data="bytes")) == [("a", "b", 50), ("a", "c", 0)]
    assert graph.nodes["a"] == {"submit": 0, "runtime": 1, "cpu": 1}
    pd.testing.assert_frame_equal(from_networkx(graph), table)
    assert Origin.of(from_networkx(graph)) == Origin.of(table)


def test_tuples_as_nodes_become_text():
    graph = nx.relabel_nodes(fork(), {"a": (0, 0), "b": (1, 0), "c": (1, 1)})
    assert from_networkx(graph)["parents"].tolist() == [[], ["(0, 0)"], ["(0, 0)"]]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (fork().to_undirected(), "needs directed edges"),
        (nx.DiGraph(), "has no tasks"),
        (nx.DiGraph([(1, 2)]), "task 1 has no runtime"),
        (nx.compose(fork(), nx.DiGraph([("c", "a")])), "is on a cycle"),
    ],
)
def test_a_graph_that_is_no_workload_is_refused(graph, message):
    with pytest.raises(InputError, match=message):
        from_networkx(graph)
