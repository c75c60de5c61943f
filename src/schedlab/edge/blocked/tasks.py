"""Ready tasks that found no room, kept so that a backlog is never scanned.

Tasks of one group and one demand share a heap. The heaps are the leaves of their group's tree, with like
demands side by side, so that a search passes over whole branches that are too large or come too late. A
group is looked at only while it is awake: from when one of its nodes frees enough for its least demand,
until none of its tasks fits.
"""

from typing import Any

import numpy as np

from schedlab.base.compiled import step
from schedlab.base.heap import before, pop, push
from schedlab.edge.model import fits, fits_somewhere
from schedlab.edge.state import NOWHERE, State


@step
def park(state: State, task: int) -> None:
    waiting = state.tasks[task]
    leaf = state.branches[waiting.leaf]
    push(state.parked[leaf.offset :], leaf.parked, waiting.key, waiting.tie, task)
    leaf.parked += 1
    state.groups[waiting.group].parked += 1
    _refresh(state, waiting)


@step
def unpark(state: State, place: int) -> int:
    """Take out, and return, the task at the top of a heap in `state.parked`."""
    task = state.parked[place].task
    leaf = state.branches[state.tasks[task].leaf]
    pop(state.parked[place:], leaf.parked)
    leaf.parked -= 1
    state.groups[state.tasks[task].group].parked -= 1
    _refresh(state, state.tasks[task])
    return task


@step
def wake(state: State, node: int) -> None:
    """Wake the groups that may use the room on a node."""
    clock = state.clock[0]
    for index, group in enumerate(state.groups):
        if group.parked and state.admits[node, index] and not group.awake:
            root = state.branches[group.tree + 1]
            if fits(state.nodes[node], root.cpu, root.memory):
                group.awake = True
                state.awake[clock.awake] = index
                clock.awake += 1


@step
def first_parked_with_room(state: State) -> int:
    """The place in `state.parked` of the first task in order that fits now, or NOWHERE."""
    clock, best, index = state.clock[0], NOWHERE, 0
    while index < clock.awake:
        group = state.groups[state.awake[index]]
        if best == NOWHERE or _is_before(state, state.branches[group.tree + 1].first, best):
            place = _first_with_room(state, group)
            group.awake = place != NOWHERE
            if _is_before(state, place, best):
                best = place
        if group.awake:
            index += 1
        else:
            clock.awake -= 1
            state.awake[index] = state.awake[clock.awake]
    return best


@step
def _first_with_room(state: State, group: Any) -> int:
    """Walk the group's tree, but not into branches that come later or in which nothing can fit."""
    best, position = NOWHERE, 1
    while True:
        branch = state.branches[group.tree + position]
        if _is_before(state, branch.first, best) and fits_somewhere(state, group, branch.cpu, branch.memory):
            if position < group.leaves:
                position *= 2
                continue
            best = branch.first
        while position % 2:  # a right child: its parent is done too
            position //= 2
        if position == 0:
            return best
        position += 1


@step
def _refresh(state: State, task: Any) -> None:
    """Bring the branches up to date, from a task's leaf to the first that it leaves unchanged."""
    leaf, tree = state.branches[task.leaf], state.groups[task.group].tree
    if leaf.parked:
        leaf.first, leaf.cpu, leaf.memory = leaf.offset, task.cpu, task.memory
    else:
        leaf.first, leaf.cpu, leaf.memory = NOWHERE, np.inf, np.inf
    position = (task.leaf - tree) // 2
    while position:
        branch = state.branches[tree + position]
        left, right = state.branches[tree + 2 * position], state.branches[tree + 2 * position + 1]
        first = left.first if _is_before(state, left.first, right.first) else right.first
        cpu, memory = min(left.cpu, right.cpu), min(left.memory, right.memory)
        if first == branch.first != leaf.offset and cpu == branch.cpu and memory == branch.memory:
            return
        branch.first, branch.cpu, branch.memory = first, cpu, memory
        position //= 2


@step
def _is_before(state: State, place: int, other: int) -> bool:
    """Of two places in `state.parked`. NOWHERE comes last."""
    return place != NOWHERE and (other == NOWHERE or before(state.parked[place], state.parked[other]))
