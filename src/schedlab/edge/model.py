"""The rules of the cloud-edge model (DOS, section 3.1): room, delays and durations."""

from typing import Any

from schedlab.base.compiled import step
from schedlab.edge.delays import delay, latency
from schedlab.edge.state import State
from schedlab.engine.timeline import SLACK


@step
def permitted_range(state: State, task: int) -> range:
    """Positions in `state.permitted` of the nodes that may ever run the task."""
    group = state.groups[state.tasks[task].group]
    return range(group.first_node, group.end_node)


@step
def fits(node: Any, cpu: float, memory: float) -> bool:
    """Equation 1."""
    return (cpu <= node.free_cpu + SLACK) & (memory <= node.free_memory + SLACK)


@step
def has_room(state: State, task: int, node: int) -> bool:
    return fits(state.nodes[node], state.tasks[task].cpu, state.tasks[task].memory)


@step
def fits_somewhere(state: State, group: Any, cpu: float, memory: float) -> bool:
    for position in range(group.first_node, group.end_node):
        if fits(state.nodes[state.permitted[position]], cpu, memory):
            return True
    return False


@step
def is_blocked(state: State, task: int) -> bool:
    """Whether no node that may run the task has room for it."""
    offered = state.tasks[task]
    return not fits_somewhere(state, state.groups[offered.group], offered.cpu, offered.memory)


@step
def input_delay(state: State, task: Any, to_cloud: bool, jittered: bool) -> float:
    """For a task without parents, whose input leaves its cluster's master."""
    return delay(latency(state.clock[0], False, to_cloud), 0.0, task.jitter if jittered else 1.0)


@step
def edge_delay(state: State, edge: Any, from_cloud: bool, to_cloud: bool, jittered: bool) -> float:
    """For an edge whose two tasks are on different nodes."""
    return delay(
        latency(state.clock[0], from_cloud, to_cloud), edge.transfer, edge.jitter if jittered else 1.0
    )


@step
def inputs_at(state: State, task: int, node: int, jittered: bool) -> float:
    """Equation 2: when the task's inputs are on a node. Policies do not know the jitter."""
    child, cloud = state.tasks[task], state.nodes[node].cloud
    if child.first_parent == child.end_parent:
        return child.submit + input_delay(state, child, cloud, jittered)
    time = child.submit
    for position in range(child.first_parent, child.end_parent):
        edge = state.edges[position]
        parent = state.tasks[edge.parent]
        travel = edge_delay(state, edge, state.nodes[parent.node].cloud, cloud, jittered)
        time = max(time, parent.finish + (0.0 if parent.node == node else travel))
    return time


@step
def container_up_at(state: State, task: int, node: int) -> float:
    """When the task's service can run on a node, if the task is placed there now."""
    clock, container = state.clock[0], state.containers[node, state.tasks[task].service]
    warm = container.running > 0 or clock.now <= container.idle_since + clock.keep_alive
    return max(clock.now, container.up_at) if warm else clock.now + clock.cold_start


@step
def expected_start(state: State, task: int, node: int) -> float:
    return max(inputs_at(state, task, node, False), container_up_at(state, task, node))


@step
def duration(state: State, task: int, node: int) -> float:
    """The truth, which no policy may read."""
    return (
        state.costs[task, node] if len(state.costs) else state.tasks[task].runtime / state.nodes[node].speed
    )


@step
def expected_duration(state: State, task: int, node: int) -> float:
    """The estimate at the node's speed; a cost per node is off by the same factor as the estimate."""
    known = state.tasks[task]
    if len(state.costs) and known.estimate == known.runtime:
        return state.costs[task, node]
    if len(state.costs) and known.runtime > 0:
        return state.costs[task, node] * (known.estimate / known.runtime)
    return known.estimate / state.nodes[node].speed
