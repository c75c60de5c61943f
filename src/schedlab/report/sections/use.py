"""Use of the platform, and the backlog, over time."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from schedlab.report.charts.axes import name_rows
from schedlab.report.charts.palette import CAPACITY, Palette
from schedlab.report.charts.plots import WIDE_FOR_BARS, lines
from schedlab.report.page import Figure, Panel
from schedlab.report.sections.activity import BINS, MOST_PANELS, Activity

MOST_NODES, MOST_LINES = 40, 4  # more of these jagged lines in a panel would bury each other


def use_over_time(activity: Activity) -> Iterator[Figure]:
    """Totals for every policy, then each node or pool where there are several."""
    runs, names = activity.runs, list(activity.runs)
    groups = np.array_split(names, -(-len(names) // MOST_LINES))
    panels = [panel for group in groups for panel in _totals(activity, group.tolist())]
    caption = f"Means over {BINS} equal spans of time{activity.which_seed}."
    yield Figure("use", "Use over time", caption, activity.trace, runs, panels)

    if 1 < len(activity.nodes) <= MOST_NODES and activity.resource == "Cores":
        kind, shown = "pool" if activity.pooled else "node", names[:MOST_PANELS]
        caption = f"A strip is full when all of the {kind}'s cores are busy. The best policies come first."
        if not np.isfinite(activity.capacity).all():
            caption += " That of an unlimited node is full at its peak."
        panels = [_strips(activity, policy) for policy in shown]
        yield Figure(f"use_by_{kind}", f"Use of each {kind}", caption, activity.trace, shown, panels)


def _totals(activity: Activity, policies: list[str]) -> list[Panel]:
    label, moments, used, waiting = activity.clock.label, activity.moments, {}, {}
    for policy in policies:
        run = activity.runs[policy]
        used[policy] = moments, activity.mean_in_bins(run.start, run.finish, activity.cores)
        waiting[policy] = moments, activity.backlog(run)
    if np.isfinite(total := activity.capacity.sum()):
        used[CAPACITY] = moments[[0, -1]], np.full(2, total)
    backlog = "Jobs waiting" if activity.pooled else f"Unfinished {activity.noun}s"
    peaks = [max(1, each.max()) for _, each in waiting.values()]
    wide = 1 if max(peaks) > WIDE_FOR_BARS * min(peaks) else np.inf  # one backlog would flatten the others
    return [lines(f"{activity.resource} in use", used, label), lines(backlog, waiting, label, wide)]


def _strips(activity: Activity, policy: str) -> Panel:
    run, across, strips = activity.runs[policy], np.pad(activity.moments, 1, "edge"), []
    for node, capacity in enumerate(activity.capacity):
        here = run.node == node
        used = activity.mean_in_bins(run.start[here], run.finish[here], activity.cores[here])
        share = np.pad(used / (capacity if np.isfinite(capacity) else used.max() or 1), 1)
        strips.append(np.column_stack([across, node + 0.45 - 0.85 * share]))

    def draw(axes: Axes, styles: Palette) -> None:
        axes.add_collection(PolyCollection(strips, color=styles[policy].color))
        name_rows(axes, dict(enumerate(activity.nodes)), len(strips))
        activity.clock.across(axes)

    return Panel(policy, draw, rows=len(strips) + 1)
