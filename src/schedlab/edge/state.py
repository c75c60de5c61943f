"""The arrays of one cloud-edge simulation. Times are seconds; work is estimated core-seconds."""

from typing import NamedTuple

import numpy as np


def _record(floats: str = "", integers: str = "", flags: str = "") -> np.dtype:
    kinds = ((floats, "f8"), (integers, "i8"), (flags, "?"))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)


def filled(dtype: np.dtype, shape: int | tuple[int, int], **fields: object) -> np.ndarray:
    """Records that are zero but for `fields`."""
    records = np.zeros(shape, dtype)
    for name, values in fields.items():
        records[name] = values
    return records


# Policies read neither `runtime` and `jitter`, nor the `finish` of a task that is still running.
TASK = _record(
    "submit estimate runtime cpu memory critical_path jitter key tie placed start finish",
    "workflow group leaf service node first_parent end_parent first_child end_child unfinished_parents",
    "running blocked",
)
EDGE = _record("transfer jitter", "parent child")
WORKFLOW = _record("arrival work_left finish", "home unplaced unfinished", "begun")
NODE = _record("cpu memory speed free_cpu free_memory", "running", "cloud")
CONTAINER = _record("up_at idle_since", "running")
CLUSTER = _record("waiting_work", "begun completed")
# Tasks that may run on the same nodes. Its branches are at `tree` + p: p = 1 is the root, 2p and 2p + 1 are
# under p, and those from p = `leaves` on are the leaves.
GROUP = _record("", "first_node end_node tree leaves parked", "awake")
# Of the tasks parked under it: the least demands, and where the first in order is. A leaf has a heap.
BRANCH = _record("cpu memory", "first offset parked")
NOWHERE = -1  # in place of a place in `State.parked`
CLOCK = _record(
    "now site_delay cloud_delay cold_start keep_alive",
    "decision task unfinished arrived events unordered fresh deferred awake",
    "planned",
)


class State(NamedTuple):
    clock: np.ndarray  # one CLOCK: the time, the open decision, and the sizes of the lists below
    tasks: np.ndarray
    edges: np.ndarray  # by child
    outgoing: np.ndarray  # edges, by parent
    topological: np.ndarray  # tasks, parents first
    workflows: np.ndarray
    nodes: np.ndarray
    containers: np.ndarray  # [node, service]
    clusters: np.ndarray
    costs: np.ndarray  # [task, node] true seconds, or no rows where they follow from speeds
    groups: np.ndarray
    permitted: np.ndarray  # nodes, by group
    admits: np.ndarray  # [node, group]
    arrivals: np.ndarray  # entry tasks, by submit time
    events: np.ndarray  # heap of tasks that will finish or become ready
    pending: np.ndarray  # from the front, ready tasks without a key; from the back, deferred ones
    fresh: np.ndarray  # heap of ready tasks to offer at this instant
    parked: np.ndarray  # a heap per leaf, of tasks that found no room
    branches: np.ndarray  # a tree per group, over its heaps
    awake: np.ndarray  # groups with a parked task that may fit now
