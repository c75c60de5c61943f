"""The trace itself: a picture of one workflow, and what was left out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from schedlab.report.charts.palette import MUTED, Palette
from schedlab.report.charts.render import tip
from schedlab.report.page import Block, Figure, Panel, Table
from schedlab.report.words import counted, number, short
from schedlab.workload.graph import remaining_critical_path
from schedlab.workload.origin import Origin
from schedlab.workload.table import Workload

READABLE_TASKS, MOST_TASKS, MOST_EDGES, MOST_ROWS = 30, 2000, 5000, 24
CRITICAL = "C8"


def left_out(origin: Origin) -> Block:
    counts = [("left out", *item) for item in origin.left_out.items()]
    counts += [("repaired", *item) for item in origin.repaired.items()]
    if not counts:
        return f"Nothing in {origin.label} was left out or repaired."
    data = pd.DataFrame(counts, columns=["action", "reason", "count"])
    shown = {"Reason": data["reason"], "What was done": data["action"], "Count": data["count"].map(number)}
    caption = "Jobs or workflows that are in no result, and tasks that were changed before they ran."
    return Table("left_out", "What was left out", caption, origin.label, (), data, shown, 2)


def dag(workload: Workload) -> Iterator[Figure]:
    """The workflow with the most edges among those of a readable size, or else the smallest with any."""
    table, graph, sizes = workload.table, workload.graph, np.bincount(workload.workflow)
    if not len(graph.parent):
        return
    edges = np.bincount(workload.workflow[graph.child], minlength=len(sizes))
    chosen = np.lexsort((-edges, sizes.clip(READABLE_TASKS), edges == 0))[0]
    tasks = graph.topological[workload.workflow[graph.topological] == chosen]
    named = f" {short(str(table['workflow'].iloc[tasks[0]]), 48)}" if "workflow" in table else ""
    title = f"Workflow{named}: {counted(sizes[chosen], 'task')}, {counted(edges[chosen], 'edge')}"
    path = _critical_path(workload, tasks)
    title += f". The critical path takes {number(workload.runtime[path].sum())} s"
    panel = _panel(title, workload, tasks[:MOST_TASKS], path)
    caption = "Parents are above their children, and in a row the larger run longer. Point at one for its id."
    if sizes[chosen] > MOST_TASKS:
        caption += f" Only its first {MOST_TASKS:,} tasks are drawn."
    if edges[chosen] >= MOST_EDGES:
        caption += " Not every edge is drawn."
    yield Figure("dag", "A workflow", caption, workload.origin.label, (), [panel])


def _panel(title: str, workload: Workload, tasks: np.ndarray, path: list[int]) -> Panel:
    """`tasks` holds the parents of each."""
    graph, longest = workload.graph, workload.runtime[tasks].max() or 1
    parents = {task: graph.parent[graph.first_parent[task] : graph.first_parent[task + 1]] for task in tasks}
    height = remaining_critical_path(graph, np.ones(len(workload)))[tasks]
    levels = [list(tasks[height == each]) for each in np.unique(height)[::-1]]
    rows = min(MOST_ROWS, 2 * len(levels))
    place, sizes = dict[int, tuple[float, int]](), []
    for depth, level in enumerate(levels):
        level.sort(key=lambda task: sum(place[one][0] for one in parents[task]) / max(1, len(parents[task])))
        place |= {task: ((turn + 0.5) / len(level), -depth) for turn, task in enumerate(level)}
        widest = np.clip(min(200 / len(level), 7 * rows / len(levels)), 2, 12)  # points
        sizes += list((widest * (0.4 + 0.6 * np.sqrt(workload.runtime[level] / longest))) ** 2)
    edges = [(place[parent], place[task]) for task, above in parents.items() for parent in above]
    tips = [tip(f"{workload.ids[task]}: {number(workload.runtime[task])} s") for task in place]

    def draw(axes: Axes, _: Palette) -> None:
        axes.add_collection(LineCollection(edges[:: 1 + len(edges) // MOST_EDGES], color=(MUTED, 0.4)))
        axes.plot(*np.transpose([place[task] for task in path if task in place]), color=CRITICAL)
        colours = np.where(np.isin(list(place), path), CRITICAL, MUTED)
        x, y = np.transpose(list(place.values()))
        axes.scatter(x, y, sizes, colours, urls=tips, zorder=3, clip_on=False)
        axes.set(xlim=(0, 1), ymargin=0.1)
        axes.set_axis_off()

    return Panel(title, draw, rows=rows)


def _critical_path(workload: Workload, tasks: np.ndarray) -> list[int]:
    graph, path = workload.graph, list[int]()
    remaining = remaining_critical_path(graph, workload.runtime)
    while len(tasks):
        path.append(task := tasks[remaining[tasks].argmax()])
        tasks = graph.child[graph.outgoing[graph.first_child[task] : graph.first_child[task + 1]]]
    return path
