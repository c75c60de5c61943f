"""Heterogeneous Earliest Finish Time, with insertion (Topcuoglu, Hariri and Wu, IEEE TPDS 13(3), 2002)."""

from schedlab.edge.planning.planner import Planner, Preference
from schedlab.edge.planning.ranks import upward_ranks
from schedlab.edge.state import State


class Heft(Planner):
    def preference(self, state: State) -> Preference:
        return Preference(upward_ranks(state))
