"""Ready tasks that found no room, kept so that a backlog is never scanned.

Each group has a heap. A group is looked at only while it is awake: from when one of its nodes frees
enough for its least demand, until none of its tasks fits.
"""

from typing import Any

from schedlab.base.compiled import step
from schedlab.base.heap import before, push, remove
from schedlab.edge.model import fits, fits_somewhere
from schedlab.edge.state import State

NOWHERE = -1


@step
def park(state: State, task: int) -> None:
    waiting = state.tasks[task]
    group = state.groups[waiting.group]
    push(state.parked[group.offset :], group.parked, waiting.key, waiting.tie, task)
    group.parked += 1
    _refresh_least(state, group, group.parked - 1)


@step
def unpark(state: State, place: int) -> int:
    """Take out, and return, the task at a place in `state.parked`."""
    task = state.parked[place].task
    group = state.groups[state.tasks[task].group]
    changed = remove(state.parked[group.offset :], group.parked, place - group.offset)
    group.parked -= 1
    for position in (changed, group.parked):
        _refresh_least(state, group, position)
    return task


@step
def wake(state: State, node: int) -> None:
    """Wake the groups that may use the room on a node."""
    clock = state.clock[0]
    for index, group in enumerate(state.groups):
        if group.parked and state.admits[node, index] and not group.awake:  # noqa: SIM102
            if fits(state.nodes[node], group.cpu, group.memory):
                group.awake = True
                state.awake[clock.awake] = index
                clock.awake += 1


@step
def first_parked_with_room(state: State) -> int:
    """The place in `state.parked` of the first task in order that fits now, or NOWHERE."""
    clock, best, index = state.clock[0], NOWHERE, 0
    while index < clock.awake:
        group = state.groups[state.awake[index]]
        group.awake &= group.parked > 0
        if group.awake and (best == NOWHERE or before(state.parked[group.offset], state.parked[best])):
            place = _first_with_room(state, group)
            group.awake = place != NOWHERE
            if group.awake and (best == NOWHERE or before(state.parked[place], state.parked[best])):
                best = place
        if group.awake:
            index += 1
        else:
            clock.awake -= 1
            state.awake[index] = state.awake[clock.awake]
    return best


@step
def _first_with_room(state: State, group: Any) -> int:
    """Walk the group's heap, but not into branches that come later or in which nothing can fit."""
    if group.uniform:
        return group.offset if fits_somewhere(state, group, group.cpu, group.memory) else NOWHERE
    best, position = NOWHERE, 0
    while True:
        place = group.offset + position
        earlier = position < group.parked and (
            best == NOWHERE or before(state.parked[place], state.parked[best])
        )
        if earlier and fits_somewhere(state, group, state.least[place, 0], state.least[place, 1]):
            task = state.tasks[state.parked[place].task]
            if not fits_somewhere(state, group, task.cpu, task.memory):
                position = 2 * position + 1
                continue
            best = place
        while position > 0 and position % 2 == 0:  # a right child: its parent is done too
            position = (position - 1) // 2
        if position == 0:
            return best
        position += 1


@step
def _refresh_least(state: State, group: Any, position: int) -> None:
    """Recompute the least demands from a position of the group's heap up to its root."""
    least = state.least[group.offset :]
    while position >= 0 and not group.uniform:
        if position < group.parked:
            task = state.tasks[state.parked[group.offset + position].task]
            cpu, memory = task.cpu, task.memory
            for child in range(2 * position + 1, min(2 * position + 3, group.parked)):
                cpu, memory = min(cpu, least[child, 0]), min(memory, least[child, 1])
            least[position, 0], least[position, 1] = cpu, memory
        position = (position - 1) // 2
