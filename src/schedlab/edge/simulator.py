"""The cloud-edge simulator. It knows no policy: a policy calls `advance`, then `commit`, until DONE."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from schedlab.base.compiled import driver, step
from schedlab.edge.blocked.tasks import add_blocked, first_blocked_with_room, note_freed_room, take_blocked
from schedlab.edge.model import container_up_at, duration, inputs_at, is_blocked
from schedlab.edge.state import NO_ENTRY, NO_NODE, State
from schedlab.engine.heap import before, pop, push
from schedlab.engine.stall import never_starts
from schedlab.schedule.table import schedule_table
from schedlab.workload.table import Workload

# What `advance` asks about the task in `state.clock`: its key in the order, or its node.
DONE, ORDER, PLACE = range(3)
WAIT = -1  # the answer that names no node. If the task had room, the next instant offers it again.


@step
def advance(state: State) -> int:
    """Run to the next decision and say which it is. A ready task is offered once even if no node has room."""
    clock = state.clock[0]
    while True:
        if clock.ordered < clock.ready:
            clock.decision, clock.task = ORDER, state.ready[clock.ordered]
            clock.ordered += 1
            return ORDER
        entry = first_blocked_with_room(state)
        if clock.to_offer and (entry == NO_ENTRY or before(state.to_offer[0], state.blocked[entry])):
            clock.decision, clock.task = PLACE, state.to_offer[0].task
            pop(state.to_offer, clock.to_offer)
            clock.to_offer -= 1
            return PLACE
        if entry != NO_ENTRY:
            clock.decision, clock.task = PLACE, take_blocked(state, entry)
            return PLACE
        if not _next_instant(state):
            clock.decision = DONE
            return DONE


@step
def commit(state: State, choice: float) -> None:
    """Answer the open decision: with a key, or with a node that has room, or WAIT."""
    clock = state.clock[0]
    task = state.tasks[clock.task]
    if clock.decision == ORDER:
        task.key = choice
        _offer(state, clock.task)
    elif choice >= 0:
        _place(state, clock.task, int(choice))
    elif is_blocked(state, clock.task):
        task.blocked = True
        add_blocked(state, clock.task)
    else:
        state.deferred[clock.deferred] = clock.task
        clock.deferred += 1


@driver
def run(state: State, order: Callable[..., float], place: Callable[..., int], settings: Any) -> None:
    """The whole simulation under two compiled rules, each called with (state, task, settings)."""
    while True:
        decision = advance(state)
        if decision == DONE:
            break
        task = state.clock[0].task
        commit(state, order(state, task, settings) if decision == ORDER else place(state, task, settings))


def finished_schedule(workload: Workload, state: State) -> pd.DataFrame:
    """The schedule table. `placed` is when a task began to hold its cores and memory."""
    tasks = state.tasks
    if state.clock["unfinished"][0]:
        task = int(np.argmax((tasks["node"] == NO_NODE) & (tasks["unfinished_parents"] == 0)))
        raise never_starts(workload, task)
    columns = {name: tasks[name].copy() for name in ("node", "start", "finish", "placed", "blocked")}
    return schedule_table(workload, **columns)


@step
def _next_instant(state: State) -> bool:
    """Apply every completion and arrival of the next instant, if there is one."""
    clock = state.clock[0]
    now = min(_next_arrival(state), state.events[0].key if clock.events else np.inf)
    if now == np.inf:
        return False
    clock.now = now
    while clock.deferred:
        clock.deferred -= 1
        _offer(state, state.deferred[clock.deferred])
    while _next_arrival(state) == now:
        _release(state, state.arrivals[clock.arrived])
        clock.arrived += 1
    while clock.events and state.events[0].key == now:
        task = state.events[0].task
        pop(state.events, clock.events)
        clock.events -= 1
        if state.tasks[task].running:
            _finish(state, task)
        else:
            _make_ready(state, task)
    return True


@step
def _next_arrival(state: State) -> float:
    arrived = state.clock[0].arrived
    return state.tasks[state.arrivals[arrived]].submit if arrived < len(state.arrivals) else np.inf


@step
def _release(state: State, task: int) -> None:
    """The task's parents are done. It is ready once submitted, and under a plan at its planned time."""
    clock, released = state.clock[0], state.tasks[task]
    time = released.submit
    if clock.planned:
        inputs = inputs_at(state, task, released.node, True)
        time = max(inputs, released.start)
    if time > clock.now:
        _expect(state, task, time)
    else:
        _make_ready(state, task)


@step
def _make_ready(state: State, task: int) -> None:
    clock, ready = state.clock[0], state.tasks[task]
    workflow = state.workflows[ready.workflow]
    state.clusters[workflow.home].begun += not workflow.begun
    state.clusters[workflow.home].waiting_work += ready.estimate * ready.cpu
    workflow.begun = True
    state.ready[clock.ready] = task
    clock.ready += 1


@step
def _offer(state: State, task: int) -> None:
    clock = state.clock[0]
    push(state.to_offer, clock.to_offer, state.tasks[task].key, state.tasks[task].tie, task)
    clock.to_offer += 1


@step
def _expect(state: State, task: int, time: float) -> None:
    clock = state.clock[0]
    push(state.events, clock.events, time, 0.0, task)
    clock.events += 1


@step
def _place(state: State, task: int, node: int) -> None:
    clock, placed = state.clock[0], state.tasks[task]
    container, inputs = state.containers[node, placed.service], inputs_at(state, task, node, True)
    container.up_at = container_up_at(state, task, node)
    placed.node, placed.placed, placed.start = node, clock.now, max(inputs, container.up_at)
    placed.finish = placed.start + duration(state, task, node)
    placed.blocked |= clock.planned and clock.now > inputs
    placed.running = True
    _occupy(state, placed, 1)
    _expect(state, task, placed.finish)
    workflow = state.workflows[placed.workflow]
    workflow.unplaced -= 1
    workflow.finish = max(workflow.finish, placed.finish)
    state.clusters[workflow.home].waiting_work -= placed.estimate * placed.cpu


@step
def _finish(state: State, task: int) -> None:
    clock, done = state.clock[0], state.tasks[task]
    done.running = False
    _occupy(state, done, -1)
    state.containers[done.node, done.service].idle_since = clock.now
    note_freed_room(state, done.node)
    workflow = state.workflows[done.workflow]
    workflow.work_left -= done.estimate * done.cpu
    workflow.unfinished -= 1
    state.clusters[workflow.home].completed += workflow.unfinished == 0
    clock.unfinished -= 1
    for position in range(done.first_child, done.end_child):
        child = state.edges[state.outgoing[position]].child
        state.tasks[child].unfinished_parents -= 1
        if state.tasks[child].unfinished_parents == 0:
            _release(state, child)


@step
def _occupy(state: State, task: Any, sign: int) -> None:
    node = state.nodes[task.node]
    node.free_cpu -= sign * task.cpu
    node.free_memory -= sign * task.memory
    node.running += sign
    state.containers[task.node, task.service].running += sign
