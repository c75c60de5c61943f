"""What learning adds to plain rules, and how training went."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from schedlab.report.charts.plots import lines, series_of
from schedlab.report.claims.papers import DOS, DOS_RANDOM, POLICIES
from schedlab.report.estimate import policy_ratio
from schedlab.report.findings import versus
from schedlab.report.metrics import among, metric_figure, ranked, trace_of
from schedlab.report.page import Block, Figure, Table
from schedlab.report.sections.dos import top_scale
from schedlab.report.words import RATIO, effects, number, percent

METRIC = "mean_makespan"
STEPS = {
    "least_work": "a plain rule for order",
    "least_work_plus": "the best plain rule found",
    "dos_plus": "learned order and placement",
}
_CURVES = {
    "validation_makespan": "validation makespan",
    "validation_loss": "validation makespan",
    "reward": "mean reward",
    "loss": "imitation loss",
    "accuracy": "agreement with the expert",
}


def best_of_paper(top: pd.DataFrame) -> str | None:
    rivals = {*POLICIES["DOS"]} - {DOS_RANDOM}
    return next((name for name in ranked(top, METRIC).index if name in rivals), None)


def gains(edge: pd.DataFrame) -> Iterator[Block]:
    """From the paper's best policy to `dos_plus`, a step at a time, at the largest scale."""
    top = top_scale(edge)
    means, start = ranked(top, METRIC), best_of_paper(top)
    steps = [name for name in STEPS if name in means]
    if start is None or not steps:
        return
    yield _in_words(top, means, start)
    rows, metrics = among(top, [start, "greedy", *steps]), (METRIC, "p99_makespan", "max_makespan")
    heading = f"From the paper's best policy onwards, at {top['workflows'].max():,} workflows"
    yield metric_figure("gains", heading, rows, metrics)

    chain, total = [start, *steps], means[start] - means[steps[-1]]
    ratios = [policy_ratio(top, METRIC, name, before)[:3] for before, name in pairwise(chain)]
    data = means[chain].reset_index().join(pd.DataFrame(ratios, range(1, len(chain)), RATIO))
    data["share_of_gain"] = -data[METRIC].diff() / (total if total > 0 else np.nan)
    shown = {
        "Policy": chain,
        "What it is": ["the paper's best", *map(STEPS.__getitem__, steps)],
        "Mean makespan (s)": data[METRIC].map(number),
        "Against the row above (95% interval)": effects(data),
        "Share of the gain": data["share_of_gain"].map(percent),
    }
    yield Table("gains", "Where the gain comes from", "", trace_of(top), chain, data, shown, 2)


def _in_words(top: pd.DataFrame, means: pd.Series, start: str) -> str:
    plain = next((name for name in means.index if name in ("least_work", "least_work_plus")), "")
    comparisons = [
        (f"With no learning at all, the mean makespan of {plain} is", plain, start),
        ("With learning, that of dos_plus is", "dos_plus", plain),
        ("DOS learns placement alone, in greedy's order, and its mean makespan is", DOS, "greedy"),
    ]
    sentences = [
        f"{lead} {versus(top, METRIC, policy, other)}."
        for lead, policy, other in comparisons
        if policy in means and other in means
    ]
    return " ".join([f"The best of the paper's policies here is {start}.", *sentences])


def learning_curves(curves: pd.DataFrame) -> Iterator[Block]:
    """Students' steps are alike, so they share panels."""
    students = curves.loc[curves["metric"] == "accuracy", "policy"]  # whatever network imitates the expert
    learner = curves["policy"].mask(curves["policy"].isin(students), "Students")
    panels = [
        lines(f"{who}: {_CURVES.get(metric, metric)}", series_of(rows, "step", "value"), "step", wide=20)
        for (who, metric), rows in curves.dropna(subset="value").groupby([learner, "metric"], sort=False)
        if rows["step"].nunique() > 1
    ]
    if panels:
        caption = (
            "Means over seeds. Models are chosen by makespan on validation data, never by reward or loss. "
            "It is relative to greedy's; for dos_plus, to least_work's and with a penalty on the longest."
        )
        shown = {policy for panel in panels for policy in panel.legend}
        yield Figure("learning", "Learning curves", caption, trace_of(curves), shown, panels)
