"""Who waits in a batch log: by job size and by user, and how near the model comes to the record."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from schedlab.batch.metrics import bounded_slowdown
from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.axis import Axis, compact
from schedlab.report.drawing.charts import Series, dots, lines
from schedlab.report.drawing.marks import MUTED, Style
from schedlab.report.page import Block, Cell, Figure, Table
from schedlab.report.sections.activity import Activity
from schedlab.report.words import change, counted, number, signed

MOST_SIZES, MOST_USERS = 6, 12
RECORDED = "recorded in the log"
_TITLES = "Mean wait (s)", "Mean bounded slowdown"


def waits(activity: Activity, styles: Palette, prefix: str = "") -> Iterator[Block]:
    size, sizes = _size_classes(activity.workload.cpu)
    if len(sizes) > 1:
        means, across = _means(activity, size), Axis.steps(sizes, "cores of the job, up to")
        panels = [
            lines(title, {name: Series(np.arange(len(sizes)), y) for name, y in each.items()}, styles, across)
            for title, each in means.items()
        ]
        caption = "A policy that lowers the mean may do so at the cost of the largest jobs."
        yield Figure(f"{prefix}by_size", "By job size", caption, activity.trace, activity.runs, panels)
        yield _table(f"{prefix}by_size", "Cores, up to", sizes, size, means, activity)

    user, users = activity.workload.codes("user")
    if len(users) > 1:
        heaviest = np.argsort(
            -np.bincount(user, activity.workload.runtime * activity.workload.cpu), kind="stable"
        )
        user, users = np.argsort(heaviest)[user], [users[code] or "(none)" for code in heaviest]
        means = _means(activity, user)
        panels = [dots(title, users[:MOST_USERS], each, styles) for title, each in means.items()]
        caption = f"{counted(len(users), 'user')}, by the core-hours that they used"
        caption += (
            f": the first {MOST_USERS} here, and all in the CSV file." if len(users) > MOST_USERS else "."
        )
        yield Figure(f"{prefix}by_user", "By user", caption, activity.trace, activity.runs, panels)
        yield _table(f"{prefix}by_user", "User", users, user, means, activity)


def fit(
    activity: Activity, name: str, start: np.ndarray, styles: Palette, prefix: str = ""
) -> Iterator[Block]:
    """The waits that the log recorded beside those of the baseline `name`, which began jobs at `start`."""
    recorded = activity.workload.table["recorded_wait"].to_numpy(np.float64, na_value=np.nan)
    known = np.isfinite(recorded)
    submit = activity.workload.submit[known]
    both = {RECORDED: recorded[known], name: start[known] - submit}
    real, model = (wait.mean() for wait in both.values())
    gap = f", which is {change(model / real)}" if real else ""
    yield (
        f"The log recorded a mean wait of {number(real)} s. For the same jobs, simulated {name} gives "
        f"{number(model)} s{gap}. The record shows how well the model fits, and is no rival: a real machine "
        "has limits, reservations and downtime that the model lacks. Read gains against a simulated policy."
    )
    shares, styles = np.linspace(0, 99, 100), styles | {RECORDED: Style(MUTED, dashed=True)}
    quantiles = {each: np.percentile(wait, shares) for each, wait in both.items()}
    queues = {
        each: Series(activity.moments, activity.mean_in_bins(submit, submit + both[each])) for each in both
    }
    spread = {each: Series(shares, np.floor(wait)) for each, wait in quantiles.items()}
    panels = [
        lines("Wait (s)", spread, styles, Axis.linear(0, 100, "percentile of jobs")),
        lines("Jobs waiting", queues, styles, activity.clock, Axis.from_zero),
    ]
    heading, caption = (
        "The model beside the record",
        "The nearer the lines, the more the results can be trusted.",
    )
    yield Figure(f"{prefix}fit", heading, caption, activity.trace, [name], panels)
    figures = {each: [wait.mean(), *quantiles[each][[50, 90, 99]]] for each, wait in both.items()}
    data = pd.DataFrame({"wait_s": ["mean", "median", "p90", "p99"]} | figures)
    rows = [
        [Cell(what), Cell(number(real)), Cell(number(model)), Cell(signed(model / real if real else np.nan))]
        for what, real, model in data.itertuples(index=False)
    ]
    header, caption = (
        ["Wait (s)", "Recorded", f"Simulated {name}", "Gap"],
        f"Of {counted(len(submit), 'job')}.",
    )
    yield Table(
        f"{prefix}fit", "Recorded and simulated waits", caption, activity.trace, [name], header, rows, data
    )


def _size_classes(cores: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each job's class, and the classes' upper limits: powers of 2, 4 or more, so that they are few."""
    power = np.ceil(np.log2(np.maximum(cores, 1))).astype(np.int64)
    stride = max(1, -(-power.max() // (MOST_SIZES - 1)))
    limits, size = np.unique(-(-power // stride) * stride, return_inverse=True)
    return size, [compact(limit) for limit in np.minimum(2.0**limits, np.ceil(cores.max()))]


def _means(activity: Activity, group: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    """By title and policy, a mean for each group."""
    means: dict[str, dict[str, np.ndarray]] = {title: {} for title in _TITLES}
    for policy, run in activity.runs.items():
        wait = run.start - activity.workload.submit
        for title, values in zip(
            _TITLES, (wait, bounded_slowdown(wait, activity.workload.runtime)), strict=True
        ):
            means[title][policy] = np.bincount(group, values) / np.bincount(group)
    return means


def _table(
    name: str, by: str, labels: list[str], group: np.ndarray, means: dict[str, dict], activity: Activity
) -> Table:
    columns = {
        f"{title}: {policy}": values for title, each in means.items() for policy, values in each.items()
    }
    data = pd.DataFrame({by: labels, "Jobs": np.bincount(group)} | columns)
    rows = [
        [Cell(label), *(Cell(number(value)) for value in values)]
        for label, *values in data.head(MOST_USERS).itertuples(index=False)
    ]
    header, data = list(data), data.assign(trace=activity.trace)
    return Table(
        name, "The same in figures", "", activity.trace, activity.runs, header, rows, data, folded=True
    )
