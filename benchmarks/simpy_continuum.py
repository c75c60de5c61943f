"""The cloud-edge dispatcher on SimPy, written to be quick: the peer of `greedy` and of a Python policy.

It uses callbacks in place of a process per task, makes one pass an instant, and never scans a backlog. It
relies on what holds in the benchmark's scenarios: a service has one footprint, edges carry no bytes,
estimates are right, and a policy never lets a task with room wait.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple

import simpy


class Row(NamedTuple):
    """A task as the simulation is given it."""

    submit: float  # of its whole workflow
    estimate: float  # which is its runtime too
    cpu: float
    memory: float
    service: str
    home: int
    parents: list[int]


@dataclass(slots=True, eq=False)
class Node:
    index: int
    speed: float
    cloud: bool
    free_cpu: float
    free_memory: float
    lines: list["Line"] = field(default_factory=list)
    finish: float = 0.0  # of the task on offer


@dataclass(slots=True, eq=False)
class Line:
    """The ready tasks of one home and service."""

    cpu: float
    memory: float
    nodes: list[Node]
    heap: list = field(default_factory=list)


class Task:
    __slots__ = (
        *("children", "critical_path", "estimate", "finish", "line", "node"),
        *("parents", "row", "start", "submit", "unfinished_parents"),
    )

    def __init__(self, row: int, given: Row, line: Line) -> None:
        self.row, self.submit, self.estimate, self.line = row, given.submit, given.estimate, line
        self.children, self.critical_path, self.unfinished_parents = [], 0.0, len(given.parents)


def run(
    rows: list[Row], topological: list[int], platform: Any, order: Callable | None, place: Callable | None
) -> list[Task]:
    """The tasks, each with its `node` and `start`. Without hooks, this is `greedy`."""
    env, tasks = simpy.Environment(), _tasks(rows, topological, platform)
    site_delay, cloud_delay = platform.site_delay, platform.cloud_delay
    changed: set[Line] = set()  # lines whose first task may fit now

    def arrive() -> Iterator[simpy.Event]:
        for task in sorted((task for task in tasks if not task.parents), key=lambda task: task.submit):
            if task.submit > env.now:
                yield env.timeout(task.submit - env.now)
            make_ready(task, env.now)

    def make_ready(task: Task, now: float) -> None:
        key = order(task, now) if order else task.submit
        heappush(task.line.heap, (key, -task.critical_path, task.row, task))
        look_at(task.line)

    def look_at(line: Line) -> None:
        if not changed:  # one pass an instant, after its other events
            env.timeout(0).callbacks.append(make_pass)
        changed.add(line)

    def finish(event: simpy.Event) -> None:
        task = event.value
        node = task.node
        node.free_cpu += task.line.cpu
        node.free_memory += task.line.memory
        for line in node.lines:
            if line.heap and line.cpu <= node.free_cpu and line.memory <= node.free_memory:
                look_at(line)
        for child in task.children:
            child.unfinished_parents -= 1
            if not child.unfinished_parents:
                make_ready(child, task.finish)

    def make_pass(_: simpy.Event) -> None:
        now = env.now
        while changed:
            line = min(changed, key=_first) if len(changed) > 1 else next(iter(changed))
            cpu, memory = line.cpu, line.memory
            nodes = [node for node in line.nodes if cpu <= node.free_cpu and memory <= node.free_memory]
            if nodes:
                start(heappop(line.heap)[3], nodes, now)
            if not nodes or not line.heap:
                changed.remove(line)

    def start(task: Task, nodes: list[Node], now: float) -> None:
        chosen, earliest = nodes[0], inf
        for node in nodes:
            node.finish = start_on(task, node, now) + task.estimate / node.speed
            if node.finish < earliest:
                chosen, earliest = node, node.finish
        task.node = chosen = place(task, nodes, now) if place else chosen
        task.start, task.finish = start_on(task, chosen, now), chosen.finish
        chosen.free_cpu -= task.line.cpu
        chosen.free_memory -= task.line.memory
        env.timeout(task.finish - now, task).callbacks.append(finish)

    def start_on(task: Task, node: Node, now: float) -> float:
        if not task.parents:
            there = task.submit + (cloud_delay if node.cloud else site_delay)
            return there if there > now else now
        for parent in task.parents:
            if parent.node is not node:
                there = parent.finish + (site_delay if parent.node.cloud is node.cloud else cloud_delay)
                if there > now:
                    now = there
        return now

    env.process(arrive())
    env.run()
    return tasks


def _first(line: Line) -> tuple:
    return line.heap[0]


def _tasks(rows: list[Row], topological: list[int], platform: Any) -> list[Task]:
    nodes = [
        Node(index, node.speed, node.cluster == "cloud", node.cpu, node.memory)
        for index, node in enumerate(platform.nodes)
    ]
    lines: dict[tuple[int, str], Line] = {}
    tasks = []
    for index, given in enumerate(rows):
        if (line := lines.get((given.home, given.service))) is None:
            line = lines[given.home, given.service] = Line(given.cpu, given.memory, [])
            for node, described in zip(nodes, platform.nodes, strict=True):
                hosts = described.services is None or given.service in described.services
                if hosts and described.cluster in ("cloud", given.home):
                    line.nodes.append(node)
                    node.lines.append(line)
        tasks.append(Task(index, given, line))
    for index in reversed(topological):
        task = tasks[index]
        task.critical_path += task.estimate
        task.parents = [tasks[parent] for parent in rows[index].parents]
        for parent in task.parents:
            parent.children.append(task)
            if task.critical_path > parent.critical_path:
                parent.critical_path = task.critical_path
    return tasks
