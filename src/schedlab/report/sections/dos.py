"""The DOS paper's figure and tables, and the sweep over load."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.axis import Axis, compact
from schedlab.report.drawing.charts import PLOT_HEIGHT, TOP, lines, series_of
from schedlab.report.drawing.marks import MUTED, Box, Drawing, Style, Text
from schedlab.report.findings import NEAR_BOUND, near_bound
from schedlab.report.metrics import (
    METRICS,
    SPREAD,
    WHISKERS,
    among,
    metric_table,
    ranked,
    sweep_table,
    trace_of,
)
from schedlab.report.page import Block, Figure
from schedlab.report.words import listing

PAPER = ("heft", "peft", "est", "ac", "dt", "udc")
CONTROLS = ("greedy", "least_work")  # they stand beside any learned policy
BOUND = "lower bound"
_TABLES_ONLY = ("heft_static", "random", "udc_random")  # in a chart they would hide the rest


def top_scale(edge: pd.DataFrame) -> pd.DataFrame:
    return edge[edge["workflows"] == edge["workflows"].max()]


def scales(edge: pd.DataFrame, styles: Palette) -> Iterator[Block]:
    """Figure 3, and the figures behind it."""
    top, loads = top_scale(edge), edge["load"]
    yield (
        f"DOS is the policy udc. Load grows with the number of workflows, from {loads.min():.3g} to "
        f"{loads.max():.3g}. {_cannot_tell(edge, 'workflows', '{} workflows')}"
    )
    metrics = ("mean_makespan", "end_time", "blocked_steps")
    yield _figure("figure3", "Figure 3: scheduling at each scale", edge, "workflows", metrics, styles)
    best_first = among(edge, ranked(top, "mean_makespan").index)
    yield _makespans("makespan_by_scale", "Mean makespan (s) by number of workflows", best_first, "workflows")
    columns = ["mean_makespan", "p99_makespan", "max_makespan", "end_time", "blocked_steps", "cloud_share"]
    heading = f"At {top['workflows'].max():,} workflows"
    yield metric_table("top_scale", heading, SPREAD, top_scale(best_first), columns)


def sweep(load: pd.DataFrame, styles: Palette) -> Iterator[Block]:
    yield f"Each scenario has {load['workflows'].max():,} workflows. {_cannot_tell(load, 'load', 'load {}')}"
    metrics = ("mean_makespan", "p99_makespan", "max_makespan")
    yield _figure("load", "Makespan against load", load, "load", metrics, styles)
    order = ranked(load[load["load"] == load["load"].max()], "mean_makespan").index
    yield _makespans("makespan_by_load", "Mean makespan (s) by load", among(load, order), "load")


def overhead(edge: pd.DataFrame, latency: pd.DataFrame) -> Iterator[Block]:
    """Table 2."""
    if len(latency):
        caption = (
            "Medians on one CPU thread. Eager is the paper's method: torch on the whole window. Deployed is "
            "the ONNX export, a step at a time. A policy that has only a deployed row is compiled, and its "
            "time is that of a whole run per task, simulator included."
        )
        heading = "Table 2: time of a decision (\N{MICRO SIGN}s) by number of workflows"
        rows = latency.sort_values("method", ascending=False, kind="stable")
        table = sweep_table(
            "table2_latency", heading, caption, rows, "p50_us", "workflows", "method", "policy"
        )
        table.policies = {*table.policies, "measure_latency"}
        yield table
    if len(edge):
        heading = "Table 2: throughput (workflows per simulated second) by number of workflows"
        yield sweep_table("table2_throughput", heading, SPREAD, edge, "throughput", "workflows")


def linearization(edge: pd.DataFrame) -> Iterator[Block]:
    """Table 3."""
    if (edge["policy"] == "udc_random").any():
        rows = among(edge, ["udc", "udc_random", *CONTROLS]).sort_values("workflows", kind="stable")
        heading, metrics = (
            "Table 3: priority-aware against random order",
            ["end_time", "blocked_steps", "mean_makespan"],
        )
        caption = f"udc_random is DOS with each workflow's tasks in a random topological order. {SPREAD}"
        yield metric_table("table3", heading, caption, rows, metrics, "workflows", "policy")


def _figure(
    name: str, heading: str, rows: pd.DataFrame, x: str, metrics: tuple[str, ...], styles: Palette
) -> Figure:
    drawn = rows[~rows["policy"].isin(_TABLES_ONLY)]
    drawn, points = drawn if len(drawn) else rows, np.sort(rows[x].unique())
    across, styles = Axis.steps(list(map(compact, points)), x), styles | {BOUND: Style(MUTED, dashed=True)}
    overloaded = np.searchsorted(points, rows.loc[rows["load"] > 1, x].to_numpy())
    panels = []
    for metric in metrics:
        shown = _with_bound(drawn) if metric == "mean_makespan" else drawn
        series = series_of(shown.assign(step=np.searchsorted(points, shown[x])), "step", metric)
        panels.append(lines(METRICS[metric].label, series, styles, across))
        if len(overloaded):
            _shade_overload(panels[-1], float(across.at(overloaded.min() - 0.5)))
    caption = WHISKERS
    if len(overloaded):
        caption += " Above load 1 (shaded) the backlog grows without end, so means depend on the scale."
    return Figure(name, heading, caption, trace_of(rows), set(drawn["policy"]), panels)


def _shade_overload(drawing: Drawing, left: float) -> None:
    drawing.marks.insert(0, Box(left, 1, TOP, TOP + PLOT_HEIGHT, MUTED, 0.09))
    drawing.marks.append(Text(1, TOP - 6, "load > 1", "end"))


def _makespans(name: str, heading: str, rows: pd.DataFrame, x: str) -> Block:
    """With the bound as the last row, which is no rival, and a star on each column above load 1."""
    table = sweep_table(name, heading, SPREAD, rows, "mean_makespan", x)
    bound = sweep_table(name, heading, "", _bound(rows), "mean_makespan", x)
    table.rows, table.data = table.rows + bound.rows, pd.concat([table.data, bound.data])
    if (overloaded := rows.groupby(x)["load"].max() > 1).any():
        table.header[1:] = [
            text + "*" * over for text, over in zip(table.header[1:], overloaded, strict=True)
        ]
        table.caption += " * Above load 1."
    return table


def _bound(rows: pd.DataFrame) -> pd.DataFrame:
    once = rows.drop_duplicates(["workflows", "load", "seed"])
    return once.assign(policy=BOUND, mean_makespan=once["lower_bound"])


def _with_bound(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([rows, _bound(rows)], ignore_index=True)


def _cannot_tell(rows: pd.DataFrame, x: str, phrase: str) -> str:
    """Where the policies are all near the bound, and where all but the weak baselines are."""
    sentences, said = [], set()
    for who, skipped in (("every policy is", ()), ("all but {} are", ("est", "random", "heft_static"))):
        kept = rows[~rows["policy"].isin(skipped)]
        points = [point for point, part in kept.groupby(x) if near_bound(part) and point not in said]
        if points:
            said.update(points)
            who = who.format(listing(sorted(set(rows["policy"]) - set(kept["policy"])) or [""]))
            where = phrase.format(listing(f"{point:,g}" for point in points))
            sentences.append(f"At {where}, {who} within {NEAR_BOUND:.0%} of the lower bound.")
    return " ".join(sentences)
