"""HEFT blind to load: it chooses nodes as if no other workflow existed, and queues there."""

from schedlab.edge.planning.planner import Planner, Preference
from schedlab.edge.planning.ranks import upward_ranks
from schedlab.edge.state import State


class HeftStatic(Planner):
    def preference(self, state: State) -> Preference:
        return Preference(upward_ranks(state), alone=True)
