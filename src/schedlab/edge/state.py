"""The arrays of one cloud-edge simulation. Times are seconds, and work is estimated core-seconds.

A task is its row in the workload. Policies read neither a `runtime` nor a `jitter`, nor the `finish` of a
task that is still running.
"""

from typing import NamedTuple

import numpy as np

from schedlab.engine.records import record_type

NO_NODE = -1
NO_ENTRY = -1  # where a position in `State.blocked` is expected, and there is no such task

TASK = record_type(
    ("submit", "f8"),
    ("estimate", "f8"),  # of its runtime
    ("runtime", "f8"),  # on a node of speed 1
    ("cpu", "f8"),  # the cores that it holds
    ("memory", "f8"),  # and the GiB
    ("critical_path", "f8"),  # of estimates, from its start to its workflow's end
    ("jitter", "f8"),  # multiplies the delay of its input, if it has no parent
    ("key", "f8"),  # from the policy: lower keys are offered first
    ("tie", "f8"),  # orders equal keys; by default, the longest critical path first
    ("placed", "f8"),  # when it began to hold its cores and memory
    ("start", "f8"),  # as planned, and once it is placed as it really is
    ("finish", "f8"),  # likewise
    ("workflow", "i8"),
    ("group", "i8"),  # of the tasks that may run on the same nodes
    ("leaf", "i8"),  # the BRANCH under which it waits if it is blocked
    ("service", "i8"),
    ("node", "i8"),  # NO_NODE until it is planned or placed
    ("first_parent", "i8"),  # the edges into it are State.edges[first_parent:end_parent]
    ("end_parent", "i8"),
    ("first_child", "i8"),  # the edges out of it are listed in State.outgoing[first_child:end_child]
    ("end_child", "i8"),
    ("unfinished_parents", "i8"),
    ("running", "?"),  # from when it is placed until it finishes
    ("blocked", "?"),  # whether it has ever found no room, or under a plan started after its inputs came
)
EDGE = record_type(
    ("transfer", "f8"),  # its bytes over the bandwidth
    ("jitter", "f8"),  # multiplies its delay
    ("parent", "i8"),
    ("child", "i8"),
)
WORKFLOW = record_type(
    ("arrival", "f8"),  # its earliest submission
    ("work_left", "f8"),  # of its unfinished tasks, submitted or not
    ("finish", "f8"),  # the latest among its placed tasks
    ("home", "i8"),  # its cluster
    ("unplaced", "i8"),  # how many of its tasks are
    ("unfinished", "i8"),  # likewise
    ("begun", "?"),  # whether any of its tasks has become ready
)
NODE = record_type(
    ("cpu", "f8"),  # all its cores; infinite if unlimited
    ("memory", "f8"),  # all its GiB; likewise
    ("speed", "f8"),  # divides runtimes
    ("free_cpu", "f8"),  # what placed tasks leave
    ("free_memory", "f8"),
    ("running", "i8"),  # how many tasks it holds
    ("cloud", "?"),  # or else in an edge cluster
)
# One service on one node.
CONTAINER = record_type(
    ("up_at", "f8"),  # when it is, or will be, ready after its cold start
    ("idle_since", "f8"),  # when a task last finished in it
    ("running", "i8"),  # how many tasks it holds
)
# Each field is about the workflows whose home the cluster is.
CLUSTER = record_type(
    ("waiting_work", "f8"),  # of their tasks that are ready and not placed
    ("begun", "i8"),  # how many have begun
    ("completed", "i8"),  # and how many have finished
)
# Tasks that may run on the same nodes. The blocked ones wait in its binary tree, whose branch number p is
# State.branches[first_branch + p]. Branch 1 is the root, and 2p and 2p + 1 are under p.
GROUP = record_type(
    ("first_node", "i8"),  # its nodes are State.permitted[first_node:end_node]
    ("end_node", "i8"),
    ("first_branch", "i8"),
    ("leaves", "i8"),  # one for each demand among its tasks; they are the branches from this number on
    ("blocked", "i8"),  # how many tasks wait in its tree
    ("is_to_search", "?"),  # whether it is in `State.to_search`
)
# A summary of the blocked tasks under it. At a leaf they all have one demand, and form a heap.
BRANCH = record_type(
    ("cpu", "f8"),  # the least that any of them needs; infinite if there is none
    ("memory", "f8"),  # likewise
    ("first", "i8"),  # the position in `State.blocked` of the first in order, or NO_ENTRY
    ("heap_start", "i8"),  # of a leaf: where in `State.blocked` its heap begins
    ("heap_size", "i8"),  # of a leaf
)
CLOCK = record_type(
    ("now", "f8"),
    ("site_delay", "f8"),  # these four are the platform's settings of the same names
    ("cloud_delay", "f8"),
    ("cold_start", "f8"),
    ("keep_alive", "f8"),
    ("decision", "i8"),  # what `advance` last asked: ORDER, PLACE or DONE
    ("task", "i8"),  # about which it asked
    ("unfinished", "i8"),  # how many tasks are
    ("arrived", "i8"),  # how many of `State.arrivals` have been submitted
    ("ordered", "i8"),  # how many of `State.ready` have been given a key
    # How many entries are in use in the array of the same name in `State`.
    ("events", "i8"),
    ("ready", "i8"),
    ("to_offer", "i8"),
    ("deferred", "i8"),
    ("to_search", "i8"),
    ("planned", "?"),  # whether every task has a planned node and start, which the run carries out
)


class State(NamedTuple):
    clock: np.ndarray  # one CLOCK
    tasks: np.ndarray  # TASK
    edges: np.ndarray  # EDGE, grouped by child
    outgoing: np.ndarray  # the edges' numbers, grouped by parent
    topological: np.ndarray  # tasks, parents first
    workflows: np.ndarray  # WORKFLOW
    nodes: np.ndarray  # NODE
    containers: np.ndarray  # [node, service] of CONTAINER
    clusters: np.ndarray  # CLUSTER
    costs: np.ndarray  # [task, node]: true seconds; no rows where they follow from runtimes and speeds
    groups: np.ndarray  # GROUP
    permitted: np.ndarray  # the nodes of one group after another
    admits: np.ndarray  # [node, group]: whether the group's tasks may run there
    arrivals: np.ndarray  # the tasks without parents, by submission
    events: np.ndarray  # a heap of tasks, by when they will finish or become ready
    ready: np.ndarray  # tasks in the order in which they became ready
    to_offer: np.ndarray  # a heap of the ready tasks that are yet to be offered at this instant
    deferred: np.ndarray  # tasks that had room and were told to wait; the next instant offers them again
    blocked: np.ndarray  # the leaves' heaps, one after another, of tasks that found no room
    branches: np.ndarray  # BRANCH: the groups' trees, one after another
    to_search: np.ndarray  # the groups in which a blocked task may fit now
