"""Ready tasks that found no room, kept so that a backlog is never scanned.

Tasks of one group and one demand share a heap. The heaps are the leaves of their group's tree, with like
demands side by side, so that a search passes over whole branches that are too large or come too late. A
group is searched only from when one of its nodes frees enough for its least demand, until none of its tasks
fits.
"""

from typing import Any

import numpy as np

from schedlab.base.compiled import step
from schedlab.edge.model import fits, fits_somewhere
from schedlab.edge.state import NO_ENTRY, State
from schedlab.engine.heap import before, pop, push


@step
def add_blocked(state: State, task: int) -> None:
    waiting = state.tasks[task]
    leaf = state.branches[waiting.leaf]
    push(state.blocked[leaf.heap_start :], leaf.heap_size, waiting.key, waiting.tie, task)
    leaf.heap_size += 1
    state.groups[waiting.group].blocked += 1
    _refresh(state, waiting)


@step
def take_blocked(state: State, entry: int) -> int:
    """Take out, and return, the task that `first_blocked_with_room` has found."""
    task = state.blocked[entry].task
    leaf = state.branches[state.tasks[task].leaf]
    pop(state.blocked[entry:], leaf.heap_size)
    leaf.heap_size -= 1
    state.groups[state.tasks[task].group].blocked -= 1
    _refresh(state, state.tasks[task])
    return task


@step
def note_freed_room(state: State, node: int) -> None:
    """List for searching the groups whose blocked tasks may now fit the node."""
    clock = state.clock[0]
    for index, group in enumerate(state.groups):
        if group.blocked and state.admits[node, index] and not group.is_to_search:
            root = state.branches[group.first_branch + 1]
            if fits(state.nodes[node], root.cpu, root.memory):
                group.is_to_search = True
                state.to_search[clock.to_search] = index
                clock.to_search += 1


@step
def first_blocked_with_room(state: State) -> int:
    """The position in `state.blocked` of the first task in order that fits now, or NO_ENTRY."""
    clock, best, index = state.clock[0], NO_ENTRY, 0
    while index < clock.to_search:
        group = state.groups[state.to_search[index]]
        if best == NO_ENTRY or _is_before(state, state.branches[group.first_branch + 1].first, best):
            entry = _first_with_room(state, group)
            group.is_to_search = entry != NO_ENTRY
            if _is_before(state, entry, best):
                best = entry
        if group.is_to_search:
            index += 1
        else:
            clock.to_search -= 1
            state.to_search[index] = state.to_search[clock.to_search]
    return best


@step
def _first_with_room(state: State, group: Any) -> int:
    """Walk the group's tree, but not into branches that come later or in which nothing can fit."""
    best, number = NO_ENTRY, 1
    while True:
        branch = state.branches[group.first_branch + number]
        if _is_before(state, branch.first, best) and fits_somewhere(state, group, branch.cpu, branch.memory):
            if number < group.leaves:
                number *= 2
                continue
            best = branch.first
        while number % 2:  # a right child: its parent is done too
            number //= 2
        if number == 0:
            return best
        number += 1


@step
def _refresh(state: State, task: Any) -> None:
    """Bring the branches up to date, from a task's leaf to the first that it leaves unchanged."""
    leaf, base = state.branches[task.leaf], state.groups[task.group].first_branch
    if leaf.heap_size:
        leaf.first, leaf.cpu, leaf.memory = leaf.heap_start, task.cpu, task.memory
    else:
        leaf.first, leaf.cpu, leaf.memory = NO_ENTRY, np.inf, np.inf
    number = (task.leaf - base) // 2
    while number:
        branch = state.branches[base + number]
        left, right = state.branches[base + 2 * number], state.branches[base + 2 * number + 1]
        first = left.first if _is_before(state, left.first, right.first) else right.first
        cpu, memory = min(left.cpu, right.cpu), min(left.memory, right.memory)
        # The top of the task's own heap keeps its position, but may be another task now.
        if first == branch.first != leaf.heap_start and cpu == branch.cpu and memory == branch.memory:
            return
        branch.first, branch.cpu, branch.memory = first, cpu, memory
        number //= 2


@step
def _is_before(state: State, entry: int, other: int) -> bool:
    """Of two positions in `state.blocked`. NO_ENTRY comes last."""
    return entry != NO_ENTRY and (other == NO_ENTRY or before(state.blocked[entry], state.blocked[other]))
