"""What every compiled cloud-edge policy does around its kernel."""

import pandas as pd

from schedlab.edge.setup import new_state
from schedlab.edge.simulator import finished_schedule
from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum
from schedlab.schedule.scheduler import Scheduler
from schedlab.workload.table import Workload


class Dispatcher(Scheduler):
    """A policy that decides when a task is ready."""

    def dispatch(self, state: State, seed: int) -> None:
        """Drive the simulation to its end."""
        raise NotImplementedError

    def schedule(self, workload: Workload, platform: Continuum, seed: int) -> pd.DataFrame:
        state = new_state(workload, platform, seed)
        self.dispatch(state, seed)
        return finished_schedule(workload, state)
