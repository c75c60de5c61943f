"""What a model may learn from: scenarios of the earlier half of a trace."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
import pandas as pd

from schedlab.edge.policies.greedy import Greedy
from schedlab.edge.scenarios import trace_on, workload_on
from schedlab.edge.setup import copy_of, new_state
from schedlab.edge.state import State
from schedlab.learn.settings import Episodic
from schedlab.platforms.continuum import Continuum
from schedlab.workload.scenario import TRAINING, VALIDATION, Trace
from schedlab.workload.table import Workload

Disturbance = Callable[[pd.DataFrame, int], pd.DataFrame]  # of a scenario, with a seed


class TrainingScenarios:
    def __init__(self, table: pd.DataFrame, platform: Continuum, disturb: Disturbance | None = None) -> None:
        workload = workload_on(table, platform)
        self.workload, self.platform, self._disturb = workload, platform, disturb
        self._training = trace_on(workload, platform, *TRAINING)
        self._validation = trace_on(workload, platform, *VALIDATION)

    def training(self, settings: Episodic, rng: np.random.Generator) -> list[State]:
        return self._draw(self._training, settings, rng)

    def validation(self, settings: Episodic, seed: int) -> list[State]:
        return self._draw(self._validation, settings, np.random.default_rng([seed, 3]))

    def _draw(self, trace: Trace, settings: Episodic, rng: np.random.Generator) -> list[State]:
        states = []
        for load, seed in zip(cycle(settings.loads), rng.integers(2**31, size=settings.episodes).tolist()):
            table = trace.draw(settings.workflows, load, seed)
            table = self._disturb(table, seed) if self._disturb else table
            states.append(new_state(Workload(table), self.platform, seed))
        return states


class Yardstick:
    """Scenarios on which a policy's mean makespan is held against that of `greedy`."""

    def __init__(self, states: list[State]) -> None:
        self._states = states
        control = self.fresh()
        for state in control:
            Greedy().dispatch(state, 0)
        self._control = np.array([makespans(state).mean() for state in control])

    def fresh(self) -> list[State]:
        return [copy_of(state) for state in self._states]

    def score(self, finished: list[State]) -> float:
        return float(np.mean([makespans(state).mean() for state in finished] / self._control))


def makespans(finished: State) -> np.ndarray:
    return finished.workflows["finish"] - finished.workflows["arrival"]
