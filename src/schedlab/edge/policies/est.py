"""HEFT's order, with each task on the node where it can start earliest."""

from schedlab.edge.planning.planner import Planner, Preference
from schedlab.edge.planning.ranks import upward_ranks
from schedlab.edge.state import State


class Est(Planner):
    def preference(self, state: State) -> Preference:
        return Preference(upward_ranks(state), counts_duration=False)
