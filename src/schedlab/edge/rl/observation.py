"""What a cluster's master sees when it places a task (DOS, section 3.2), in training and in deployment.

No feature grows with the number of workflows, so a model trained at one scale works at another.
"""

import numpy as np

from schedlab.base.compiled import step
from schedlab.edge.model import container_up_at, expected_duration, expected_start, has_room
from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum

TASK_FEATURES, HOST_FEATURES, CLUSTER_FEATURES = 6, 7, 3


def action_nodes(platform: Continuum) -> np.ndarray:
    """[cluster, action]: the cloud's nodes, then the cluster's own, then -1 where it has fewer."""
    sites = platform.sites
    rows = [
        np.append(np.flatnonzero(sites < 0), np.flatnonzero(sites == c)) for c in range(platform.clusters)
    ]
    return np.array([np.pad(row, (0, max(map(len, rows)) - len(row)), constant_values=-1) for row in rows])


def observation_size(platform: Continuum) -> int:
    """The parts are task, hosts and cluster. The last `platform.clusters` entries say whose view it is."""
    hosts = action_nodes(platform).shape[1] * HOST_FEATURES
    return TASK_FEATURES + len(platform.services) + hosts + CLUSTER_FEATURES + platform.clusters


@step
def observe(
    state: State, task: int, nodes: np.ndarray, idle: float, out: np.ndarray, mask: np.ndarray
) -> None:
    """Fill `out` and the action `mask` for a master with these `nodes`, which last decided `idle` s ago."""
    for index in range(len(out)):
        out[index] = 0.0
    cluster_part = len(out) - len(state.clusters) - CLUSTER_FEATURES
    host_part = cluster_part - len(nodes) * HOST_FEATURES
    _observe_task(state, task, out[:host_part])
    for action, node in enumerate(nodes):
        mask[action] = (
            node >= 0 and state.admits[node, state.tasks[task].group] and has_room(state, task, node)
        )
        if node >= 0:
            _observe_host(state, task, node, mask[action], out[host_part + action * HOST_FEATURES :])
    _observe_cluster(state, state.workflows[state.tasks[task].workflow].home, idle, out[cluster_part:])


@step
def _observe_task(state: State, row: int, out: np.ndarray) -> None:
    task = state.tasks[row]
    out[0], out[1] = _log(task.cpu), _log(task.memory)
    out[2], out[3] = _log(task.estimate), _log(task.critical_path)
    out[4], out[5] = _log(task.end_parent - task.first_parent), _log(task.end_child - task.first_child)
    if TASK_FEATURES + task.service < len(out):
        out[TASK_FEATURES + task.service] = 1.0


@step
def _observe_host(state: State, task: int, node: int, feasible: bool, out: np.ndarray) -> None:
    host, now = state.nodes[node], state.clock[0].now
    out[0] = 1 - host.free_cpu / host.cpu if host.cpu < np.inf else 0.0
    out[1] = 1 - host.free_memory / host.memory if host.memory < np.inf else 0.0
    out[2] = host.running / (host.running + 16)
    if feasible:
        out[3], out[4] = 1.0, container_up_at(state, task, node) <= now
        out[5] = _log(expected_start(state, task, node) - now)
        out[6] = _log(expected_duration(state, task, node))


@step
def _observe_cluster(state: State, home: int, idle: float, out: np.ndarray) -> None:
    cluster = state.clusters[home]
    active = cluster.begun - cluster.completed
    out[0] = active / (active + 100)  # stands in for the paper's completion rate, which creeps up to 1
    out[1] = cluster.waiting_work / (cluster.waiting_work + 10_000)
    out[2] = idle / (idle + 1)  # and this for its clock
    out[CLUSTER_FEATURES + home] = 1.0


@step
def _log(value: float) -> float:
    return np.log(np.float32(1 + value)) / 2
