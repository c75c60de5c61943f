"""A workload and a platform, laid out as the state of a simulation that has not begun."""

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel
from schedlab.edge.blocked.groups import grouped
from schedlab.edge.state import CLOCK, CLUSTER, CONTAINER, EDGE, NO_NODE, NODE, TASK, WORKFLOW, State
from schedlab.engine.heap import ENTRY
from schedlab.engine.records import filled
from schedlab.engine.timeline import SLACK
from schedlab.platforms.continuum import Continuum
from schedlab.workload.graph import Graph, remaining_critical_path
from schedlab.workload.table import Workload


def new_state(workload: Workload, platform: Continuum, seed: int = 0) -> State:
    """Raises an error for a task that no node can take. The seed draws the platform's jitter."""
    graph, count = workload.graph, len(workload)
    cpu, memory = platform.demands(workload)
    service, services, hosted = platform.hosts(workload)
    homes = platform.homes(workload)
    input_jitter, edge_jitter = platform.delay_factors(workload, seed)

    tasks = np.zeros(count, TASK)
    workflows = filled(WORKFLOW, len(homes), arrival=workload.arrival, home=homes)
    columns = (workload.submit, workload.estimate, workload.runtime, cpu, memory, input_jitter)
    critical_path = remaining_critical_path(graph, workload.estimate)
    _fill_tasks(
        tasks, workflows, graph, tuple(map(_read_only, columns)), critical_path, workload.workflow, service
    )

    group, permits = _group_by_nodes(platform, homes[workload.workflow], service, hosted, cpu, memory)
    if not (placeable := permits.any(axis=1)).all():
        task = int(np.take(placeable, group).argmin())
        needs = f"{cpu[task]:g} cores and {memory[task]:g} GiB"
        needs += f" for service {services[service[task]]}" if services[service[task]] else ""
        home = homes[workload.workflow[task]]
        raise workload.fault(task, f"fits no node: neither cluster {home} nor the cloud has one with {needs}")

    cores, gib = platform.capacity.T
    entries = np.flatnonzero(np.diff(graph.first_parent) == 0)
    delays = {
        name: getattr(platform, name) for name in ("site_delay", "cloud_delay", "cold_start", "keep_alive")
    }
    nodes = {"cpu": cores, "memory": gib, "speed": platform.speeds, "cloud": platform.sites < 0}
    edges = {"parent": graph.parent, "child": graph.child, "transfer": graph.bytes / platform.bandwidth}
    return State(
        clock=filled(CLOCK, 1, unfinished=count, **delays),
        tasks=tasks,
        edges=filled(EDGE, len(graph.parent), jitter=edge_jitter, **edges),
        outgoing=graph.outgoing,
        topological=graph.topological,
        workflows=workflows,
        nodes=filled(NODE, len(cores), free_cpu=cores, free_memory=gib, **nodes),
        containers=filled(CONTAINER, (len(cores), len(services)), idle_since=-np.inf),
        clusters=np.zeros(platform.clusters, CLUSTER),
        costs=platform.costs(workload),
        arrivals=entries[np.argsort(workload.submit[entries], kind="stable")],
        events=np.empty(count + 1, ENTRY),
        ready=np.empty(count, np.int64),
        to_offer=np.empty(count + 1, ENTRY),
        deferred=np.empty(count, np.int64),
        **grouped(tasks, group, permits),
    )


def copy_of(state: State) -> State:
    """Another run of a simulation that has not begun, for less than setting it up again."""
    changing = ("clock", "tasks", "workflows", "nodes", "containers", "clusters", "groups", "branches")
    lists = ("events", "ready", "to_offer", "deferred", "blocked", "to_search")
    copies = {
        name: getattr(state, name).view("u1").copy().view(getattr(state, name).dtype) for name in changing
    }
    return state._replace(**copies, **{name: np.empty_like(getattr(state, name)) for name in lists})


def _group_by_nodes(
    platform: Continuum,
    home: np.ndarray,
    service: np.ndarray,
    hosted: np.ndarray,
    cpu: np.ndarray,
    memory: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each task's group, and the nodes that are near it, host its service and are large enough."""
    kind = home * len(hosted) + service
    for capacity, demand in zip(platform.capacity.T + SLACK, (cpu, memory), strict=True):
        if demand.max() > capacity.min():
            kind = kind * (len(capacity) + 1) + np.searchsorted(np.unique(capacity), demand)
    group, kinds = pd.factorize(kind, size_hint=64)  # else its hash table is sized for every task
    member = np.empty((len(kinds), 1), np.int64)
    member[group, 0] = np.arange(len(group))
    cores, gib = platform.capacity.T + SLACK
    near = (platform.sites == home[member]) | (platform.sites < 0)
    return group, near & hosted[service[member[:, 0]]] & (cpu[member] <= cores) & (memory[member] <= gib)


def _read_only(column: np.ndarray) -> np.ndarray:
    return np.lib.stride_tricks.as_strided(column, writeable=False)


@kernel
def _fill_tasks(
    tasks: np.ndarray,
    workflows: np.ndarray,
    graph: Graph,
    columns: tuple[np.ndarray, ...],
    critical_path: np.ndarray,
    workflow: np.ndarray,
    service: np.ndarray,
) -> None:
    submit, estimate, runtime, cpu, memory, jitter = columns
    for row, task in enumerate(tasks):
        task.submit, task.estimate, task.runtime = submit[row], estimate[row], runtime[row]
        task.cpu, task.memory, task.jitter = cpu[row], memory[row], jitter[row]
        task.critical_path, task.tie = critical_path[row], -critical_path[row]
        task.workflow, task.service, task.node = workflow[row], service[row], NO_NODE
        task.first_parent, task.end_parent = graph.first_parent[row], graph.first_parent[row + 1]
        task.first_child, task.end_child = graph.first_child[row], graph.first_child[row + 1]
        task.unfinished_parents = task.end_parent - task.first_parent
        owner = workflows[task.workflow]
        owner.work_left += task.estimate * task.cpu
        owner.unplaced += 1
        owner.unfinished += 1
