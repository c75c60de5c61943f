"""Workload tables from and to `networkx.DiGraph`."""

import networkx as nx
import pandas as pd
from pandas.api.types import is_list_like

from schedlab.base.errors import InputError
from schedlab.workload.origin import Origin, with_notes
from schedlab.workload.parsing.columns import with_known_names
from schedlab.workload.table import Workload


def from_networkx(graph: nx.DiGraph) -> pd.DataFrame:
    """A task per node, whose attributes become columns. Edges go from parent to child, and may have `bytes`.

    Every node needs `runtime`. By default `submit` is 0 and `cpu` is 1.
    """
    origin = Origin(**graph.graph["schedlab"]) if "schedlab" in graph.graph else Origin(graph.name or "graph")
    if not graph.is_directed():
        raise InputError(f"{origin.name}: needs directed edges, from parent to child: use a networkx.DiGraph")
    rows = []
    for node, attributes in graph.nodes(data=True):
        edges = list(graph.in_edges(node, data="bytes", default=0))
        links = {"parents": [edge[0] for edge in edges], "parent_bytes": [edge[2] for edge in edges]}
        rows.append({"id": node, "submit": 0, "runtime": None, "cpu": 1} | attributes | {"id": node} | links)
    if not rows:
        raise InputError(f"{origin.name}: has no tasks")
    table = with_known_names(origin.stamp(pd.DataFrame(rows)))
    if unused := {str(key) for *_, attributes in graph.edges(data=True) for key in attributes} - {"bytes"}:
        table = with_notes(table, [f"Edges' data is read from bytes, not from {', '.join(sorted(unused))}."])
    return Workload(table).tidy_table()


def to_networkx(table: pd.DataFrame) -> nx.DiGraph:
    """A node per task, with its cells that are not empty as attributes, and `bytes` on each edge."""
    workload = Workload(table)
    table = workload.tidy_table()
    graph = nx.DiGraph(name=workload.origin.name, **table.attrs)
    rows = table.drop(columns=["id", "parents", "parent_bytes"], errors="ignore").to_dict("records")
    for task, row in zip(workload.ids, rows, strict=True):
        graph.add_node(task)
        graph.nodes[task].update(
            {key: cell for key, cell in row.items() if is_list_like(cell) or pd.notna(cell)}
        )
    edges = workload.graph
    ends = workload.ids[edges.parent], workload.ids[edges.child]
    graph.add_weighted_edges_from(zip(*ends, edges.bytes.tolist(), strict=True), weight="bytes")
    return graph
