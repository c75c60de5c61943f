"""Runs a user's `order` and `place` hooks. The rules that they leave alone stay compiled."""

from functools import partial

import pandas as pd

from schedlab.base.compiled import kernel, step
from schedlab.base.errors import InputError
from schedlab.base.hooks import Policy, overrides
from schedlab.edge.dispatching.rules import by_arrival, earliest_finish
from schedlab.edge.hooks.plan import plan_and_run
from schedlab.edge.hooks.views import edge_tasks, node_facts
from schedlab.edge.model import expected_duration, expected_start, has_room, permitted_range
from schedlab.edge.setup import new_state
from schedlab.edge.simulator import WAIT, finished_schedule, run
from schedlab.edge.state import State
from schedlab.engine.bridge import DECLINED, Bridge, ask_order, ask_place, offer, run_with_hooks
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


def schedule(policy: Policy, workload: Workload, platform: Continuum, seed: int) -> pd.DataFrame:
    state = new_state(workload, platform, seed)
    if overrides(policy, "plan"):
        if overrides(policy, "order") or overrides(policy, "place"):
            raise InputError("a plan fixes order and nodes: override `plan`, or `order` and `place`")
        return plan_and_run(policy, workload, platform, state)
    run_with_hooks(partial(_run, state), policy, edge_tasks(workload, state), node_facts(platform))
    return finished_schedule(workload, state)


@kernel
def _run(state: State, bridge: Bridge) -> None:
    run(state, _order, _place, bridge)


@step
def _order(state: State, task: int, bridge: Bridge) -> float:
    return ask_order(bridge, task, state.clock[0].now, _work_left(state, task), by_arrival(state, task, None))


@step
def _place(state: State, task: int, bridge: Bridge) -> int:
    if not bridge.has_place:
        return earliest_finish(state, task, None)
    count = 0
    for position in permitted_range(state, task):
        node = state.permitted[position]
        if has_room(state, task, node):
            start, host = expected_start(state, task, node), state.nodes[node]
            finish = start + expected_duration(state, task, node)
            offer(bridge, count, node, start, finish, host.free_cpu, host.free_memory)
            count += 1
    node = ask_place(bridge, task, state.clock[0].now, _work_left(state, task), count) if count else DECLINED
    return WAIT if node == DECLINED else node


@step
def _work_left(state: State, task: int) -> float:
    return state.workflows[state.tasks[task].workflow].work_left
