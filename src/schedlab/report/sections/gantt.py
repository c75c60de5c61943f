"""Gantt charts: every task on its node where that can be read, and else the busiest stretch."""

import numpy as np

from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.axis import Axis
from schedlab.report.drawing.charts import TOP, rows_frame
from schedlab.report.drawing.marks import INK, Box, Drawing, Text, text_width
from schedlab.report.page import Figure
from schedlab.report.sections.activity import Activity, Run
from schedlab.report.words import counted, number

MOST_PANELS, MOST_TASKS, MOST_LANES, MOST_ROWS = 6, 2000, 40, 24
LANE, ROW = 20, 13  # px
THINNEST = 0.003  # of the plot's width: a pixel on a phone
ROOMY_WIDTH = 740  # px that a wide plot has at least, where its labels show


def gantt(activity: Activity, styles: Palette, prefix: str = "") -> Figure:
    runs = dict(list(activity.runs.items())[:MOST_PANELS])
    which = "" if len(runs) == len(activity.runs) else f" These are the best {len(runs)} policies."
    lanes = {} if activity.pooled or len(activity.workload) > MOST_TASKS else _lanes_of(runs)
    if lanes:
        panels = [
            _by_node(activity, name, run, lanes[name], styles[name].colour) for name, run in runs.items()
        ]
        caption = f"Every task on its node{activity.which_seed}. Point at a task for its id and times."
    else:
        units = _busiest_units(activity, next(iter(runs.values())))
        end = max(activity.finishes(run)[units].max() for run in runs.values())
        clock = Axis.time(activity.arrival[units].min(), end, "the first of them arrived")
        panels = [
            _by_unit(activity, name, run, units, clock, styles[name].colour) for name, run in runs.items()
        ]
        caption = (
            f"A row for each {activity.noun}: pale while it waits, solid while it runs{activity.which_seed}."
        )
        if len(units) < len(activity.arrival):
            caption += (
                f" Of {counted(len(activity.arrival), activity.noun)}, these {len(units)} arrived in "
                f"a row when the backlog under {next(iter(runs))} was longest."
            )
    return Figure(f"{prefix}gantt", "Gantt chart", caption + which, activity.trace, runs, panels, bool(lanes))


def _lanes_of(runs: dict[str, Run]) -> dict[str, np.ndarray]:
    """Each task's lane within its node, so that none overlap. Empty where the lanes are too many."""
    lanes = {}
    for name, run in runs.items():
        lanes[name] = np.zeros(len(run.node), np.int64)
        free_from: dict[int, list[float]] = {}  # by node and lane
        for task in np.lexsort((run.finish, run.start)):
            ends = free_from.setdefault(run.node[task], [])
            lane = next((lane for lane, end in enumerate(ends) if end <= run.start[task]), len(ends))
            ends[lane : lane + 1], lanes[name][task] = [run.finish[task]], lane
            if sum(map(len, free_from.values())) > MOST_LANES:
                return {}
    return lanes


def _by_node(activity: Activity, title: str, run: Run, lane: np.ndarray, colour: str) -> Drawing:
    nodes = np.arange(len(activity.nodes)) if len(activity.nodes) <= MOST_LANES else np.unique(run.node)
    row = np.searchsorted(nodes, run.node)
    heights = np.full(len(nodes), LANE)
    np.maximum.at(heights, row, LANE * (lane + 1))
    drawing = rows_frame(title, activity.clock, [activity.nodes[node] for node in nodes], heights)
    top = TOP + (heights.cumsum() - heights)[row] + LANE * lane
    left, right = activity.clock.at(run.start), activity.clock.at(run.finish)
    for turn, task in enumerate(np.lexsort((run.start, lane, row))):
        name, shade = str(activity.workload.ids[task]), 0.6 if turn % 2 else 0.38  # parts it from the next
        tip = f"{name}: {number(run.start[task] - activity.clock.low)} s to "
        tip += f"{number(run.finish[task] - activity.clock.low)} s"
        end = max(right[task], left[task] + THINNEST / 4)
        drawing.marks.append(Box(left[task], end, top[task] + 2, top[task] + LANE - 2, colour, shade, tip))
        if (end - left[task]) * ROOMY_WIDTH > text_width(name) + 4:
            middle = (left[task] + end) / 2
            drawing.marks.append(Text(middle, top[task] + LANE / 2, name, colour=INK, roomy=True))
    return drawing


def _busiest_units(activity: Activity, run: Run) -> np.ndarray:
    by_arrival = np.argsort(activity.arrival, kind="stable")
    peak = np.searchsorted(activity.arrival[by_arrival], activity.moments[activity.backlog(run).argmax()])
    return by_arrival[max(0, peak - MOST_ROWS) :][:MOST_ROWS]


def _by_unit(
    activity: Activity, title: str, run: Run, units: np.ndarray, clock: Axis, colour: str
) -> Drawing:
    tasks = [np.flatnonzero(activity.unit == unit) for unit in units]
    named = activity.by_workflow and "workflow" in activity.workload.table
    ids = activity.workload.table["workflow"].array if named else activity.workload.ids
    names = [str(ids[each[0]]) for each in tasks]
    drawing = rows_frame(title, clock, names, ROW, most_letters=14)
    for row, (unit, each, name) in enumerate(zip(units, tasks, names, strict=True)):
        top, arrival, finish = TOP + ROW * row + 2, activity.arrival[unit], run.finish[each].max()
        tip = f"{name}: done {number(finish - arrival)} s after it arrived"
        left, right = clock.at([arrival, finish])
        drawing.marks.append(Box(left, right, top, top + ROW - 4, colour, 0.25, tip))
        for left, right in _merged(clock.at(run.start[each]), clock.at(run.finish[each])):
            drawing.marks.append(Box(left, max(right, left + THINNEST), top, top + ROW - 4, colour, 1, tip))
    return drawing


def _merged(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """[stretch, (left, right)] that the intervals cover, with gaps too thin to see closed."""
    order = np.argsort(left)
    left, reach = left[order], np.maximum.accumulate(right[order])
    gap = left[1:] > reach[:-1] + THINNEST
    return np.column_stack([left[np.append(True, gap)], reach[np.append(gap, True)]])
