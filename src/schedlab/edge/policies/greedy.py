"""The paper's order with earliest-finish placement: the control that shows what learning adds."""

from schedlab.base.compiled import kernel
from schedlab.edge.dispatching.dispatcher import Dispatcher
from schedlab.edge.dispatching.rules import by_arrival, earliest_finish
from schedlab.edge.simulator import run
from schedlab.edge.state import State


class Greedy(Dispatcher):
    def dispatch(self, state: State, seed: int) -> None:
        _run(state)


@kernel
def _run(state: State) -> None:
    run(state, by_arrival, earliest_finish, None)
