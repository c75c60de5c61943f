"""The paper's order, on any node with room."""

import numpy as np

from schedlab.base.compiled import kernel, step
from schedlab.edge.dispatching.dispatcher import Dispatcher
from schedlab.edge.dispatching.rules import by_arrival
from schedlab.edge.model import has_room, permitted_range
from schedlab.edge.simulator import WAIT, run
from schedlab.edge.state import State


class Random(Dispatcher):
    def dispatch(self, state: State, seed: int) -> None:
        _run(state, np.random.default_rng([seed, 1]).random(len(state.tasks)))


@step
def _any_with_room(state: State, task: int, draws: np.ndarray) -> int:
    choices = 0
    for position in permitted_range(state, task):
        choices += has_room(state, task, state.permitted[position])
    skip = int(draws[task] * choices)
    for position in permitted_range(state, task):
        skip -= has_room(state, task, state.permitted[position])
        if skip < 0:
            return state.permitted[position]
    return WAIT


@kernel
def _run(state: State, draws: np.ndarray) -> None:
    run(state, by_arrival, _any_with_room, draws)
