"""The workflow with the least unfinished work first, on the node that finishes earliest."""

from schedlab.base.compiled import kernel, step
from schedlab.edge.dispatching.dispatcher import Dispatcher
from schedlab.edge.dispatching.rules import earliest_finish
from schedlab.edge.simulator import run
from schedlab.edge.state import State


class LeastWork(Dispatcher):
    def dispatch(self, state: State, seed: int) -> None:
        _run(state)


@step
def _by_work_left(state: State, task: int, settings: None) -> float:
    return state.workflows[state.tasks[task].workflow].work_left


@kernel
def _run(state: State) -> None:
    run(state, _by_work_left, earliest_finish, None)
