"""Gantt charts: every task on its node where that can be read, and else the busiest stretch."""

from itertools import chain

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from schedlab.report.charts.axes import name_rows, share_of_width
from schedlab.report.charts.palette import Palette
from schedlab.report.charts.render import tip
from schedlab.report.page import Figure, Panel
from schedlab.report.sections.activity import MOST_PANELS, Activity, Clock, Run
from schedlab.report.words import counted, number, printable

MOST_TASKS, MOST_LANES, MOST_ROWS = 2000, 40, 24
THINNEST = 0.003  # of the plot's width: a pixel on a phone


def gantt(activity: Activity) -> Figure:
    runs = dict(list(activity.runs.items())[:MOST_PANELS])
    few = not activity.pooled and len(activity.workload) <= MOST_TASKS
    lanes = {name: _lanes(run) for name, run in runs.items() if few}
    if lanes and all(lane.max() < MOST_LANES for lane in lanes.values()):
        panels = [_by_node(activity, name, lane) for name, lane in lanes.items()]
        caption = f"Every task on its node{activity.which_seed}. Point at a task for its id and times."
    else:
        units = _busiest_units(activity, next(iter(runs.values())))
        end = max(activity.finishes(run)[units].max() for run in runs.values())
        clock = Clock(activity.arrival[units].min(), end)
        panels = [_by_unit(activity, name, units, clock) for name in runs]
        caption = f"A row for each {activity.noun}: pale while it waits, solid while it runs"
        caption += f"{activity.which_seed}. Point at a row for its id."
        if len(units) < len(activity.arrival):
            caption += (
                f" Of {counted(len(activity.arrival), activity.noun)}, these {len(units)} arrived in "
                f"a row when the backlog under {next(iter(runs))} was longest."
            )
    if len(runs) < len(activity.runs):
        caption += f" These are the best {len(runs)} policies."
    return Figure("gantt", "Gantt chart", caption, activity.trace, runs, panels)


def _lanes(run: Run) -> np.ndarray:
    """Each task's lane, so that none overlap. A node's lanes follow those of the node before it."""
    lanes, free_from = np.zeros(len(run.node), np.int64), list[float]()
    for node in np.unique(run.node):
        tasks, first = np.flatnonzero(run.node == node), len(free_from)
        for task in tasks[np.lexsort((run.finish[tasks], run.start[tasks]))]:
            free = (lane for lane in range(first, len(free_from)) if free_from[lane] <= run.start[task])
            lanes[task] = lane = next(free, len(free_from))
            free_from[lane : lane + 1] = [run.finish[task]]
    return lanes


def _by_node(activity: Activity, policy: str, lane: np.ndarray) -> Panel:
    run, clock = activity.runs[policy], activity.clock
    ids, left, right = list(map(str, activity.workload.ids)), clock.at(run.start), clock.at(run.finish)
    times = zip(ids, run.start - clock.start, run.finish - clock.start, strict=True)
    tips = [tip(f"{name}: {number(start)} s to {number(finish)} s") for name, start, finish in times]
    nodes = {lane[run.node == node].min(): activity.nodes[node] for node in np.unique(run.node)}

    def draw(axes: Axes, styles: Palette) -> None:
        colour, room = styles[policy].color, 0.7 * (right - left) / clock.length
        boxes = _boxes(clock, lane, left, right)
        axes.add_collection(PolyCollection(boxes, facecolor=(colour, 0.45), edgecolor=colour, urls=tips))
        for task in np.flatnonzero(room > share_of_width("0")):
            if share_of_width(name := printable(ids[task])) < room[task]:
                axes.text((left[task] + right[task]) / 2, lane[task], name, ha="center", va="center_baseline")
        name_rows(axes, nodes, lane.max() + 1)
        clock.across(axes)

    return Panel(policy, draw, rows=lane.max() + 2)


def _busiest_units(activity: Activity, run: Run) -> np.ndarray:
    by_arrival, moment = np.argsort(activity.arrival, kind="stable"), activity.backlog(run).argmax()
    peak = np.searchsorted(activity.clock.at(activity.arrival[by_arrival]), activity.moments[moment])
    return by_arrival[max(0, peak - MOST_ROWS) :][:MOST_ROWS]


def _by_unit(activity: Activity, policy: str, units: np.ndarray, clock: Clock) -> Panel:
    """Rows are named where they are the whole workload."""
    run, whole, names = activity.runs[policy], len(units) == len(activity.arrival), activity.names(units)
    arrival, finish = activity.arrival[units], activity.finishes(run)[units]
    waited = map(number, finish - arrival)
    tips = [tip(f"{name}: done after {time} s") for name, time in zip(names, waited, strict=True)]
    stays = _boxes(clock, np.arange(len(units)), clock.at(arrival), clock.at(finish))
    running = [_running(run[activity.unit == unit], row, clock) for row, unit in enumerate(units)]

    def draw(axes: Axes, styles: Palette) -> None:
        axes.add_collection(PolyCollection([*chain(*running)], facecolor=styles[policy].color))
        axes.add_collection(PolyCollection(stays, facecolor=(styles[policy].color, 0.25), urls=tips))
        name_rows(axes, dict(enumerate(names)) if whole else {}, len(units))
        clock.across(axes)

    return Panel(policy, draw, rows=len(units) + 1 if whole else 0)


def _running(tasks: Run, row: int, clock: Clock) -> list[np.ndarray]:
    """Boxes where any of the tasks ran, with gaps too thin to see closed."""
    order = np.argsort(tasks.start)
    left, reach = clock.at(tasks.start[order]), np.maximum.accumulate(clock.at(tasks.finish[order]))
    gap = left[1:] > reach[:-1] + THINNEST * clock.length
    return _boxes(clock, np.full(1 + gap.sum(), row), left[np.append(True, gap)], reach[np.append(gap, True)])


def _boxes(clock: Clock, row: np.ndarray, left: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
    """[box, corner, (x, y)]"""
    right, top, bottom = np.maximum(right, left + THINNEST * clock.length), row - 0.4, row + 0.4
    return list(np.transpose([(left, top), (right, top), (right, bottom), (left, bottom)], (2, 0, 1)))
