"""What learning adds to plain rules, and how training went."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.axis import Axis
from schedlab.report.drawing.charts import lines, series_of
from schedlab.report.estimate import policy_ratio
from schedlab.report.findings import versus
from schedlab.report.metrics import WHISKERS, among, metric_figure, ranked, trace_of
from schedlab.report.page import Block, Cell, Figure, Table
from schedlab.report.sections.dos import PAPER
from schedlab.report.words import MISSING, effect, number, percent

METRIC = "mean_makespan"
STEPS = {
    "least_work": "a plain rule for order",
    "least_work_plus": "the best plain rule found",
    "dos_plus": "learned order and placement",
}
_STUDENTS = ("udc", "dt", "udc_random")  # their steps are alike, so they share panels
_CURVES = {
    "validation_makespan": "makespan on validation data",
    "validation_loss": "makespan on validation data",
    "reward": "mean reward",
    "loss": "imitation loss",
    "accuracy": "agreement with the expert",
}


def best_of_paper(top: pd.DataFrame) -> str | None:
    return next(iter(ranked(among(top, PAPER), METRIC).index), None)


def gains(top: pd.DataFrame, styles: Palette) -> Iterator[Block]:
    """From the paper's best policy to `dos_plus`, a step at a time, at the largest scale."""
    means, start = ranked(top, METRIC), best_of_paper(top)
    steps = [name for name in STEPS if name in means]
    if start is None or not steps:
        return
    yield _in_words(top, means, start)
    rows, metrics = among(top, [start, "greedy", *steps]), (METRIC, "p99_makespan", "max_makespan")
    heading = f"From the paper's best policy onwards, at {top['workflows'].max():,} workflows"
    yield metric_figure("gains", heading, WHISKERS, rows, metrics, styles)

    total = means[start] - means[steps[-1]]
    cells = [list(map(Cell, (start, "the paper's best", number(means[start]), MISSING, MISSING)))]
    records = [{"policy": start, METRIC: means[start]}]
    for before, name in pairwise([start, *steps]):
        ratio = policy_ratio(top, METRIC, name, before)
        share = (means[before] - means[name]) / total if total > 0 else np.nan
        texts = name, STEPS[name], number(means[name]), effect(ratio), percent(share)
        cells.append(list(map(Cell, texts)))
        figures = {"ratio": ratio.value, "low": ratio.low, "high": ratio.high, "share_of_gain": share}
        records.append({"policy": name, METRIC: means[name]} | figures)
    header = [
        "Policy",
        "What it is",
        "Mean makespan (s)",
        "Against the row above (95% interval)",
        "Share of the gain",
    ]
    data = pd.DataFrame(records).assign(trace=trace_of(top))
    yield Table(
        "gains", "Where the gain comes from", "", trace_of(top), [start, *steps], header, cells, data, 2
    )


def _in_words(top: pd.DataFrame, means: pd.Series, start: str) -> str:
    plain = means[means.index.isin(["least_work", "least_work_plus"])]
    sentences = [f"The best of the paper's policies here is {start}."]
    if len(plain):
        sentences.append(
            f"With no learning at all, the mean makespan of {plain.index[0]} is "
            f"{versus(top, METRIC, plain.index[0], start)}."
        )
    if len(plain) and "dos_plus" in means:
        sentences.append(
            f"With learning, that of dos_plus is {versus(top, METRIC, 'dos_plus', plain.index[0])}."
        )
    if "udc" in means and "greedy" in means:
        sentences.append(
            "DOS learns placement alone, in greedy's order, and its mean makespan is "
            f"{versus(top, METRIC, 'udc', 'greedy')}."
        )
    return " ".join(sentences)


def learning_curves(curves: pd.DataFrame, trace: str, styles: Palette) -> Iterator[Block]:
    learner = curves["policy"].where(~curves["policy"].isin(_STUDENTS), "Students")
    panels = [
        lines(
            f"{who}: {_CURVES.get(metric, metric.replace('_', ' '))}",
            series_of(rows, "step", "value"),
            styles,
            Axis.linear(0, rows["step"].max(), "training step"),
            Axis.around,
        )
        for (who, metric), rows in curves.dropna(subset="value").groupby([learner, "metric"], sort=False)
        if rows["step"].nunique() > 1
    ]
    if panels:
        caption = (
            "Means over seeds. Models are chosen by makespan on validation data, never by reward or loss. "
            "It is relative to greedy's; for dos_plus, to least_work's and with a penalty on the longest."
        )
        yield Figure("learning", "Learning curves", caption, trace, set(curves["policy"]), panels)
