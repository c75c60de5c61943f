import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from schedlab.workload.graph import build_graph, components, remaining_critical_path

TASKS = 8
pairs = st.sets(st.tuples(st.integers(0, TASKS - 1), st.integers(0, TASKS - 1)), max_size=12)


def both(edges):
    theirs = nx.DiGraph()
    theirs.add_nodes_from(range(TASKS))
    theirs.add_edges_from(edges)
    parents = [list(theirs.pred[task]) for task in range(TASKS)]
    offsets = np.cumsum([0, *map(len, parents)])
    return build_graph(offsets, np.array([parent for some in parents for parent in some])), theirs


@given(pairs)
def test_cycles_and_components_agree_with_networkx(edges):
    ours, theirs = both(edges)
    assert (len(ours.topological) == TASKS) == nx.is_directed_acyclic_graph(theirs)
    groups = nx.utils.groups(dict(enumerate(components(ours)))).values()
    assert sorted(groups, key=min) == sorted(nx.weakly_connected_components(theirs), key=min)


@given(pairs)
def test_the_critical_path_agrees_with_networkx(edges):
    ours, theirs = both((parent, child) for parent, child in edges if parent > child)
    assert remaining_critical_path(ours, np.ones(TASKS)).max() == len(nx.dag_longest_path(theirs))
