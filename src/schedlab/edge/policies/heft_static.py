"""HEFT blind to load: it chooses nodes as if no other workflow existed, and queues there."""

import numpy as np

from schedlab.edge.planner import Planner, Preference
from schedlab.edge.ranks import upward_ranks
from schedlab.edge.state import State


class HeftStatic(Planner):
    def preference(self, state: State, topological: np.ndarray) -> Preference:
        return Preference(upward_ranks(state, topological), alone=True)
