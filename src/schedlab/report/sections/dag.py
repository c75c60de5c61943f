"""A picture of one workflow."""

from collections.abc import Iterator

import numpy as np

from schedlab.report.drawing.marks import INK, Dot, Drawing, Line, Style
from schedlab.report.page import Figure
from schedlab.report.words import counted, number, short
from schedlab.workload.table import Workload

READABLE_TASKS, MOST_TASKS, MOST_EDGES = 30, 2000, 5000
LEVEL, TALLEST = 46, 420  # px
_TASK, _EDGE = "#8b94a3", "#cfd4dc"


def dag(workload: Workload) -> Iterator[Figure]:
    """The workflow with the most edges among those of a readable size, or else the smallest with any."""
    graph, sizes = workload.graph, np.bincount(workload.workflow)
    if not len(graph.parent):
        return
    edges = np.bincount(workload.workflow[graph.child], minlength=len(sizes))
    chosen = np.lexsort((-edges, sizes.clip(READABLE_TASKS), edges == 0))[0]
    tasks = graph.topological[workload.workflow[graph.topological] == chosen][:MOST_TASKS].tolist()
    parents = {task: graph.parent[graph.first_parent[task] : graph.first_parent[task + 1]] for task in tasks}
    drawing = _draw(workload, {task: each.tolist() for task, each in parents.items()})
    named = (
        f" {short(str(workload.table['workflow'].iloc[tasks[0]]), 48)}"
        if "workflow" in workload.table
        else ""
    )
    drawing.title = f"Workflow{named}: {counted(sizes[chosen], 'task')}, {counted(edges[chosen], 'edge')}"
    caption = "Parents are above their children, and in a row the larger run longer. Point at one for its id."
    if sizes[chosen] > MOST_TASKS:
        caption += f" Only its first {MOST_TASKS:,} tasks are drawn, and the path is the longest among those."
    if edges[chosen] > MOST_EDGES:
        caption += " Not every edge is drawn."
    yield Figure("dag", "A workflow", caption, workload.origin.label, (), [drawing])


def _draw(workload: Workload, parents: dict[int, list[int]]) -> Drawing:
    """`parents` lists each task after its own."""
    levels = _levels(parents)
    step, x, y = min(LEVEL, TALLEST / len(levels)), dict[int, float](), dict[int, float]()
    for depth, level in enumerate(levels):
        level.sort(key=lambda task: sum(x[parent] for parent in parents[task]) / max(1, len(parents[task])))
        for place, task in enumerate(level):
            x[task], y[task] = (place + 0.5) / len(level), 12 + step * depth
    drawing = Drawing("", 24 + step * (len(levels) - 1), 8, 8)
    every = 1 + (sum(map(len, parents.values())) - 1) // MOST_EDGES or 1
    for task, above in parents.items():
        drawing.marks += [Line((x[one], x[task]), (y[one], y[task]), _EDGE, 0.9) for one in above[::every]]
    path = _critical_path(workload, parents)
    drawing.marks.append(Line(tuple(x[task] for task in path), tuple(y[task] for task in path), INK, 1.8))
    drawing.legend[f"critical path, {number(workload.runtime[path].sum())} s"] = Style(INK, "circle")
    longest, critical = workload.runtime[list(parents)].max() or 1, set(path)
    for level in levels:
        largest = np.clip(min(150 / len(level), step / 3), 1.5, 9)
        for task in sorted(level, key=critical.__contains__):
            radius = largest * (0.4 + 0.6 * np.sqrt(workload.runtime[task] / longest))
            tip = f"{workload.ids[task]}: {number(workload.runtime[task])} s"
            drawing.marks.append(
                Dot(x[task], y[task], INK if task in critical else _TASK, "circle", radius, tip)
            )
    return drawing


def _levels(parents: dict[int, list[int]]) -> list[list[int]]:
    depth: dict[int, int] = {}
    levels: dict[int, list[int]] = {}
    for task, above in parents.items():
        depth[task] = 1 + max((depth[parent] for parent in above), default=-1)
        levels.setdefault(depth[task], []).append(task)
    return list(levels.values())


def _critical_path(workload: Workload, parents: dict[int, list[int]]) -> list[int]:
    finish: dict[int, float] = {}
    for task, above in parents.items():
        finish[task] = workload.runtime[task] + max((finish[parent] for parent in above), default=0)
    path = [max(reversed(finish), key=finish.__getitem__)]
    while parents[path[-1]]:
        path.append(max(parents[path[-1]], key=finish.__getitem__))
    return path
