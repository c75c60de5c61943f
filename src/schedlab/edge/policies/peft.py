"""Predict Earliest Finish Time (Arabnejad and Barbosa, IEEE TPDS 25(3), 2014)."""

import numpy as np

from schedlab.base.compiled import kernel
from schedlab.edge.model import expected_duration, permitted_range
from schedlab.edge.planning.planner import Planner, Preference
from schedlab.edge.planning.ranks import mean_delays
from schedlab.edge.state import State


class Peft(Planner):
    def preference(self, state: State) -> Preference:
        choices = state.admits.sum(axis=0)
        table = np.zeros((len(state.tasks), choices.max()))
        _fill_optimistic_costs(state, mean_delays(state), table)
        return Preference(table.sum(axis=1) / choices[state.tasks["group"]], lookahead=table)


@kernel
def _fill_optimistic_costs(state: State, delay: np.ndarray, table: np.ndarray) -> None:
    """The optimistic cost table: from a task's finish on each of its nodes to the workflow's end."""
    to_end = np.full(len(state.nodes), np.inf)  # from the child's start on each node
    for child in state.topological[::-1]:
        best = np.inf
        for choice, position in enumerate(permitted_range(state, child)):
            node = state.permitted[position]
            to_end[node] = table[child, choice] + expected_duration(state, child, node)
            best = min(best, to_end[node])
        for edge in range(state.tasks[child].first_parent, state.tasks[child].end_parent):
            parent = state.edges[edge].parent
            for choice, position in enumerate(permitted_range(state, parent)):
                cost = min(to_end[state.permitted[position]], best + delay[edge])
                table[parent, choice] = max(table[parent, choice], cost)
        for position in permitted_range(state, child):
            to_end[state.permitted[position]] = np.inf
