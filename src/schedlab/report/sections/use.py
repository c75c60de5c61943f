"""Use of the platform, and the backlog, over time."""

from collections.abc import Iterator

import numpy as np

from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.axis import WIDE_RANGE, Axis
from schedlab.report.drawing.charts import TOP, Series, lines, rows_frame
from schedlab.report.drawing.marks import MUTED, Drawing, Line, Style
from schedlab.report.page import Figure
from schedlab.report.sections.activity import BINS, Activity, Run

MOST_PANELS, MOST_NODES, STRIP = 6, 40, 16


def use_over_time(activity: Activity, styles: Palette, prefix: str = "") -> Iterator[Figure]:
    """Totals for every policy, then each node or pool where there are several."""
    runs, clock, moments = activity.runs, activity.clock, activity.moments
    used = {
        policy: Series(moments, activity.mean_in_bins(run.start, run.finish, activity.cores))
        for policy, run in runs.items()
    }
    if np.isfinite(total := activity.capacity.sum()):
        used["capacity"] = Series(np.array([clock.low, clock.high]), np.full(2, total))
    waiting = {policy: Series(moments, activity.backlog(run)) for policy, run in runs.items()}
    styles = {"capacity": Style(MUTED, dashed=True)} | styles
    backlog = "Jobs waiting" if activity.pooled else f"Unfinished {activity.noun}s"
    peaks = [series.y.max() for series in waiting.values()]
    apart = max(peaks) > WIDE_RANGE * max(1, min(peaks))  # one policy's backlog would flatten the others'
    panels = [
        lines(f"{activity.resource} in use", used, styles, clock, Axis.from_zero),
        lines(backlog, waiting, styles, clock, _counting if apart else Axis.from_zero),
    ]
    caption = f"Means over {BINS} equal spans of time{activity.which_seed}."
    yield Figure(f"{prefix}use", "Use over time", caption, activity.trace, runs, panels, wide=True)

    if 1 < len(activity.nodes) <= MOST_NODES and activity.resource == "Cores":
        kind, shown = "pool" if activity.pooled else "node", list(runs)[:MOST_PANELS]
        caption = f"A strip is full when all of the {kind}'s cores are busy. The best policies come first."
        if not np.isfinite(activity.capacity).all():
            caption += " That of an unlimited node is full at its peak."
        panels = [_strips(activity, policy, runs[policy], styles[policy].colour) for policy in shown]
        yield Figure(f"{prefix}use_by_{kind}", f"Use of each {kind}", caption, activity.trace, shown, panels)


def _counting(values: np.ndarray) -> Axis:
    return Axis.logarithmic(0, values.max())


def _strips(activity: Activity, title: str, run: Run, colour: str) -> Drawing:
    drawing = rows_frame(title, activity.clock, activity.nodes, STRIP)
    across = np.concatenate([[0], activity.clock.at(activity.moments), [1]])
    for node, capacity in enumerate(activity.capacity):
        here, floor = run.node == node, TOP + STRIP * (node + 1) - 1
        used = activity.mean_in_bins(run.start[here], run.finish[here], activity.cores[here])
        share = np.pad(used / (capacity if np.isfinite(capacity) else used.max() or 1), 1)
        drawing.marks.append(Line(across, floor - (STRIP - 2) * share, colour, filled=True))
        drawing.marks.append(Line((0, 1), (floor, floor), colour, 0.5))
    return drawing
