"""The DOS paper's figure and tables, and the sweep over load."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from schedlab.report.charts.palette import BOUND
from schedlab.report.charts.plots import series_of, steps
from schedlab.report.claims.papers import DOS, DOS_RANDOM
from schedlab.report.findings import NEAR_BOUND, near_bound
from schedlab.report.metrics import METRICS, WHISKERS, among, metric_table, ranked, trace_of
from schedlab.report.page import Block, Figure
from schedlab.report.words import compact, listing

CONTROLS = ("greedy", "least_work")  # they stand beside any learned policy
_TABLES_ONLY = ("heft_static", "random", DOS_RANDOM)  # in a chart they would hide the rest


def top_scale(edge: pd.DataFrame) -> pd.DataFrame:
    return edge[edge["workflows"] == edge["workflows"].max()]


def scales(edge: pd.DataFrame) -> Iterator[Block]:
    """Figure 3, the figures behind it, and Table 3."""
    top, load = top_scale(edge), edge["load"]
    yield (
        f"DOS is the policy {DOS}. Load grows with the number of workflows, from {load.min():.3g} to "
        f"{load.max():.3g}. {_cannot_tell(edge, 'workflows', '{} workflows')}"
    )
    metrics = ("mean_makespan", "end_time", "blocked_steps")
    yield _figure("figure3", "Figure 3: scheduling at each scale", edge, "workflows", metrics)
    best_first = among(edge, ranked(top, "mean_makespan").index)
    yield _makespans("makespan_by_scale", "Mean makespan (s) by number of workflows", best_first, "workflows")
    columns = ["mean_makespan", "p99_makespan", "max_makespan", "end_time", "blocked_steps", "cloud_share"]
    heading = f"At {top['workflows'].max():,} workflows"
    yield metric_table("top_scale", heading, top_scale(best_first), columns)
    if (edge["policy"] == DOS_RANDOM).any():
        rows = among(edge, [DOS, DOS_RANDOM, *CONTROLS]).sort_values("workflows", kind="stable")
        heading = f"Table 3: priority-aware against random topological order ({DOS_RANDOM})"
        yield metric_table("table3", heading, rows, metrics[1:] + metrics[:1], "workflows", "policy")


def loads(load: pd.DataFrame) -> Iterator[Block]:
    yield f"Each scenario has {load['workflows'].max():,} workflows. {_cannot_tell(load, 'load', 'load {}')}"
    metrics = ("mean_makespan", "p99_makespan", "max_makespan")
    yield _figure("load", "Makespan against load", load, "load", metrics)
    order = ranked(load[load["load"] == load["load"].max()], "mean_makespan").index
    yield _makespans("makespan_by_load", "Mean makespan (s) by load", among(load, order), "load")


def decision_times(latency: pd.DataFrame) -> Iterator[Block]:
    heading = "Table 2: time of a decision (\N{MICRO SIGN}s) by number of workflows"
    rows = latency.sort_values("method", ascending=False, kind="stable")
    table = metric_table("table2_latency", heading, rows, ["p50_us"], "method", "policy", across="workflows")
    table.caption = (
        "Medians on one CPU thread. Eager is the paper's method: torch on the whole window. Deployed is "
        "the ONNX export, a step at a time. A policy that has only a deployed row is compiled, and its "
        "time is that of a whole run per task, simulator included."
    )
    yield table


def throughput(edge: pd.DataFrame) -> Iterator[Block]:
    heading = "Table 2: throughput (workflows per simulated second) by number of workflows"
    yield metric_table("table2_throughput", heading, edge, ["throughput"], across="workflows")


def _figure(name: str, heading: str, rows: pd.DataFrame, x: str, metrics: tuple[str, ...]) -> Figure:
    """The last panel shows what the first hides, where policies are near the bound."""
    drawn, points = rows[~rows["policy"].isin(_TABLES_ONLY)], np.sort(rows[x].unique())
    drawn = _with_bound(drawn if len(drawn) else rows)
    drawn["step"] = np.searchsorted(points, drawn[x])
    drawn["excess"] = (100 * (drawn["mean_makespan"] / drawn["lower_bound"] - 1)).round(4).clip(0)
    names, overloaded = list(map(compact, points)), rows.loc[rows["load"] > 1, x].nunique()
    panels = [
        steps(METRICS[metric].label, series_of(drawn, "step", metric), x, names, overloaded)
        for metric in (*metrics, "excess")
    ]
    caption = f"{WHISKERS} At each point the policies stand side by side, so that none hides another."
    if overloaded:
        caption += " Above load 1 (shaded) the backlog grows without end, so means depend on the scale."
    return Figure(name, heading, caption, trace_of(rows), set(drawn["policy"]) - {BOUND}, panels)


def _makespans(name: str, heading: str, rows: pd.DataFrame, x: str) -> Block:
    """With the bound as the last row, which is no rival, and a star on each column above load 1."""
    table = metric_table(name, heading, _with_bound(rows), ["mean_makespan"], across=x)
    for column, load in enumerate(rows.groupby(x)["load"].max(), 1):
        table.header[column] += "*" * (load > 1)
    table.caption += " * Above load 1." * any(rows["load"] > 1)
    return table


def _with_bound(rows: pd.DataFrame) -> pd.DataFrame:
    """As one more policy, which has a mean makespan and no other metric."""
    once = rows.drop_duplicates(["workflows", "load", "seed"])
    bound = once[["workflows", "load"]].assign(policy=BOUND, mean_makespan=once["lower_bound"])
    return pd.concat([rows, bound], ignore_index=True)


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
