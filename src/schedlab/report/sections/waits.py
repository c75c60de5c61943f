"""Who waits in a batch log: by job size and by user, and how near the model comes to the record."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from schedlab.batch.metrics import bounded_slowdown
from schedlab.report.charts.palette import RECORDED
from schedlab.report.charts.plots import WIDE_FOR_BARS, dots, lines, steps
from schedlab.report.page import Block, Figure, Table
from schedlab.report.sections.activity import Activity
from schedlab.report.words import change, compact, counted, number, signed

MOST_SIZES, MOST_USERS = 6, 12


def waits(activity: Activity) -> Iterator[Block]:
    workload, trace, policies = activity.workload, activity.trace, activity.runs
    size, sizes = _size_classes(workload.cpu)
    if len(sizes) > 1:
        means, x = _means(activity, size), np.arange(len(sizes))
        panels = [
            steps(title, {name: (x, y) for name, y in each.items()}, "cores of the job, up to", sizes)
            for title, each in means.items()
        ]
        caption = "A policy that lowers the mean may do so at the cost of the largest jobs."
        yield Figure("by_size", "By job size", caption, trace, policies, panels)
        yield _table("by_size", "Cores, up to", sizes, size, means, activity)

    user, users = workload.codes("user")
    if len(users) > 1:
        heaviest = np.argsort(-np.bincount(user, workload.runtime * workload.cpu), kind="stable")
        user, users = np.argsort(heaviest)[user], [users[code] or "(none)" for code in heaviest]
        means = _means(activity, user)
        panels = [
            dots(f"{title} by user", users[:MOST_USERS], {name: y[:MOST_USERS] for name, y in each.items()})
            for title, each in means.items()
        ]
        some = f": the first {MOST_USERS} here, and all in the CSV file" if len(users) > MOST_USERS else ""
        caption = f"{counted(len(users), 'user')}, by the core-hours that they used{some}."
        yield Figure("by_user", "By user", caption, trace, policies, panels)
        yield _table("by_user", "User", users, user, means, activity)


def fit(activity: Activity, name: str, start: np.ndarray) -> Iterator[Block]:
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
    shares = np.arange(100)
    spread = {each: (shares, np.floor(np.percentile(wait, shares))) for each, wait in both.items()}
    queues = {each: (activity.moments, activity.mean_in_bins(submit, submit + both[each])) for each in both}
    panels = [
        lines("Wait (s)", spread, "percentile of jobs", WIDE_FOR_BARS),
        lines("Jobs waiting", queues, activity.clock.label),
    ]
    caption = "The nearer the lines, the more the results can be trusted."
    yield Figure("fit", "The model beside the record", caption, activity.trace, [name], panels)
    figures = {each: [wait.mean(), *np.percentile(wait, [50, 90, 99])] for each, wait in both.items()}
    data = pd.DataFrame({"wait_s": ["mean", "median", "p90", "p99"]} | figures)
    shown = {"Wait (s)": data["wait_s"], "Recorded": data[RECORDED].map(number)}
    shown |= {f"Simulated {name}": data[name].map(number), "Gap": (data[name] / data[RECORDED]).map(signed)}
    caption = f"Of {counted(len(submit), 'job')}."
    yield Table("fit", "Recorded and simulated waits", caption, activity.trace, [name], data, shown)


def _size_classes(cores: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each job's class, and the classes' upper limits: powers of 2, 4 or more, so that they are few."""
    power = np.ceil(np.log2(np.maximum(cores, 1))).astype(np.int64)
    stride = max(1, -(-power.max() // (MOST_SIZES - 1)))
    limits, size = np.unique(-(-power // stride) * stride, return_inverse=True)
    return size, [compact(limit) for limit in np.minimum(2.0**limits, np.ceil(cores.max()))]


def _means(activity: Activity, group: np.ndarray) -> dict[str, dict[str, np.ndarray]]:
    """By title and policy, a mean for each group."""
    jobs, runtime, waits, slowdowns = np.bincount(group), activity.workload.runtime, {}, {}
    for policy, run in activity.runs.items():
        wait = run.start - activity.workload.submit
        waits[policy] = np.bincount(group, wait) / jobs
        slowdowns[policy] = np.bincount(group, bounded_slowdown(wait, runtime)) / jobs
    return {"Mean wait (s)": waits, "Mean bounded slowdown": slowdowns}


def _table(name: str, by: str, labels: list[str], group: np.ndarray, means: dict, of: Activity) -> Table:
    columns = {f"{title}: {policy}": each[policy] for title, each in means.items() for policy in each}
    data = pd.DataFrame({by: labels, "Jobs": np.bincount(group)} | columns)
    shown = data.head(MOST_USERS).set_index(by).map(number).reset_index()
    return Table(name, "The same in figures", "", of.trace, of.runs, data, dict(shown), folded=True)
