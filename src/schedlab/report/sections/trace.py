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
    tasks = graph.topological[workload.workflow[graph.topological] == chosen][:MOST_TASKS].tolist()
    parents = {task: graph.parent[graph.first_parent[task] : graph.first_parent[task + 1]] for task in tasks}
    named = f" {short(str(table['workflow'].iloc[tasks[0]]), 48)}" if "workflow" in table else ""
    title = f"Workflow{named}: {counted(sizes[chosen], 'task')}, {counted(edges[chosen], 'edge')}"
    panel = _panel(title, workload, {task: each.tolist() for task, each in parents.items()})
    caption = "Parents are above their children, and in a row the larger run longer. Point at one for its id."
    if sizes[chosen] > MOST_TASKS:
        caption += f" Only its first {MOST_TASKS:,} tasks are drawn, and the path is the longest among those."
    if edges[chosen] >= MOST_EDGES:
        caption += " Not every edge is drawn."
    yield Figure("dag", "A workflow", caption, workload.origin.label, (), [panel])


def _panel(title: str, workload: Workload, parents: dict[int, list[int]]) -> Panel:
    """`parents` lists each task after its own."""
    levels, path = _levels_and_critical_path(workload, parents)
    rows, longest = min(MOST_ROWS, 2 * len(levels)), workload.runtime[list(parents)].max() or 1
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
        axes.plot(*np.transpose([place[task] for task in path]), color=CRITICAL)
        colours = np.where(np.isin(list(place), path), CRITICAL, MUTED)
        x, y = np.transpose(list(place.values()))
        axes.scatter(x, y, sizes, colours, urls=tips, zorder=3, clip_on=False)
        axes.set(xlim=(0, 1), ymargin=0.1)
        axes.set_axis_off()

    title += f". The critical path takes {number(workload.runtime[path].sum())} s"
    return Panel(title, draw, rows=rows)


def _levels_and_critical_path(workload: Workload, parents: dict[int, list[int]]) -> tuple[list[list], list]:
    depth, finish, levels = dict[int, int](), dict[int, float](), dict[int, list[int]]()
    for task, above in parents.items():
        depth[task] = 1 + max((depth[parent] for parent in above), default=-1)
        finish[task] = workload.runtime[task] + max((finish[parent] for parent in above), default=0)
        levels.setdefault(depth[task], []).append(task)
    path = [max(reversed(finish), key=finish.__getitem__)]
    while parents[path[-1]]:
        path.append(max(parents[path[-1]], key=finish.__getitem__))
    return list(levels.values()), path
