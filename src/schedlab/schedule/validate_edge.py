"""The rules that every cloud-edge schedule must keep, checked from the tables alone."""

import numpy as np
import pandas as pd

from schedlab.platforms.continuum import Continuum
from schedlab.schedule.table import InvalidSchedule, completed_attempts, require
from schedlab.schedule.usage import first_overuse
from schedlab.workload.table import Workload


def validate(workload: Workload, platform: Continuum, schedule: pd.DataFrame, seed: int = 0) -> None:
    """Raise InvalidSchedule, naming a task and the rule that it breaks."""
    runs = completed_attempts(workload, schedule)
    if len(runs) < len(schedule):
        raise InvalidSchedule("an attempt failed, which cannot happen on this platform")
    node, start, finish = runs["node"].to_numpy(np.int64), runs["start"].to_numpy(), runs["finish"].to_numpy()
    placed = runs["placed"].to_numpy() if "placed" in runs else start
    require(workload, (node >= 0) & (node < len(platform.nodes)), "is on a node that does not exist")

    site, home = platform.sites[node], platform.homes(workload)[workload.workflow]
    service, _, hosted = platform.hosts(workload)
    require(workload, (site < 0) | (site == home), "is in a cluster other than its home")
    require(workload, hosted[service, node], "is on a node that does not host its service")

    costs = platform.costs(workload)
    cost = costs[np.arange(len(node)), node] if len(costs) else workload.runtime / platform.speeds[node]
    require(workload, np.abs(finish - start - cost) <= _rounding(finish), "does not run for its runtime")
    require(workload, _not_before(placed, workload.submit), "is placed before it is submitted")
    require(workload, _not_before(start, placed), "starts before it is placed")
    _check_inputs(workload, platform, node, start, finish, seed)
    if platform.cold_start:
        up_at = _containers_up_at(platform, node * len(hosted) + service, placed, finish)
        require(workload, _not_before(start, up_at), "starts before its container is up")

    demand = np.column_stack(platform.demands(workload))
    if not (lasts := finish > placed).all():
        require(workload, (demand <= platform.capacity[node] + 1e-8).all(axis=1), "is larger than its node")
        demand *= lasts[:, None]
    if overuse := first_overuse(placed, finish, node, demand, platform.capacity):
        task, resource = overuse
        raise InvalidSchedule(
            f"task {workload.ids[task]} takes node {node[task]} over its {('cpu', 'memory')[resource]}"
        )


def _check_inputs(
    workload: Workload,
    platform: Continuum,
    node: np.ndarray,
    start: np.ndarray,
    finish: np.ndarray,
    seed: int,
) -> None:
    graph, cloud = workload.graph, (platform.sites < 0)[node]
    parent, child = graph.parent, graph.child
    input_jitter, edge_jitter = platform.delay_factors(workload, seed)

    from_master = np.where(cloud, platform.cloud_delay, platform.site_delay) * input_jitter
    from_master *= np.diff(graph.first_parent) == 0
    require(workload, _not_before(start, workload.submit + from_master), "starts before its input is there")

    latency = np.where(cloud[parent] == cloud[child], platform.site_delay, platform.cloud_delay)
    delay = (latency + graph.bytes / platform.bandwidth) * edge_jitter * (node[parent] != node[child])
    there = _not_before(start[child], finish[parent] + delay)
    require(workload, there, "starts before a parent has finished and its output is there", child)


def _containers_up_at(
    platform: Continuum, container: np.ndarray, placed: np.ndarray, finish: np.ndarray
) -> np.ndarray:
    """A container starts when a task is placed on it after it has been idle for longer than `keep_alive`."""
    uses = pd.DataFrame({"container": container, "placed": placed, "finish": finish}).sort_values("placed")
    idle_since = uses.groupby("container")["finish"].cummax().groupby(uses["container"]).shift()
    cold = ~(uses["placed"] <= idle_since + platform.keep_alive)
    started = uses["placed"].where(cold).groupby(uses["container"]).ffill()
    return started.sort_index().to_numpy() + platform.cold_start


def _rounding(time: np.ndarray) -> np.ndarray:
    return 1e-9 + 1e-14 * time


def _not_before(time: np.ndarray, earliest: np.ndarray) -> np.ndarray:
    return time >= earliest - _rounding(earliest)
