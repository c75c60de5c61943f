"""What a sweep over settings changes."""

from collections.abc import Iterator, Mapping

import pandas as pd

from schedlab.report.charts.plots import series_of, steps
from schedlab.report.metrics import METRICS, WHISKERS, among, metric_table, trace_of
from schedlab.report.page import Block, Figure, Panel
from schedlab.report.words import listing

# For each table: the scenario that stands for it, and its metrics, of which the first is drawn.
_EDGE, _BATCH = ("mean_makespan", "p99_makespan", "end_time"), ("mean_wait", "max_wait", "makespan")
_PARTS = {
    "edge": ("at the largest scale", _EDGE),
    "load": ("at the highest load", _EDGE),
    "robustness": ("over all changes", _EDGE),
    "batch": ("in the first scenario that the sweep moves", _BATCH),
    "log": ("on the log", ("mean_bounded_slowdown", *_BATCH)),
    "latency": ("as deployed", ("p50_us",)),
}


def points(tables: Mapping[str, pd.DataFrame], keys: list[str]) -> dict[str, pd.DataFrame]:
    """By the table that they come from, the rows to show: one for each point, policy and seed."""
    parts = dict(list(tables["sweep"].groupby("table"))) if "sweep" in tables else {}
    if "sweep_latency" in tables:
        parts["latency"] = tables["sweep_latency"].query("method == 'deployed'")
    return {name: _headline(parts[name], keys, _PARTS[name][1]) for name in _PARTS if name in parts}


def _headline(rows: pd.DataFrame, keys: list[str], metrics: tuple[str, ...]) -> pd.DataFrame:
    numbers = [key for key in keys if pd.api.types.is_numeric_dtype(rows[key])]
    rows = rows.sort_values(numbers, kind="stable").assign(**{key: rows[key].map(_text) for key in keys})
    if "scenario" in rows and rows["scenario"].count():
        moved = rows.groupby(["scenario", "policy", "seed"])[metrics[0]].transform("nunique") > 1
        rows = rows[rows["scenario"].isin(rows["scenario"][moved])] if moved.any() else rows
    for column, chosen in (("scenario", "first"), ("workflows", "max"), ("load", "max")):
        if column in rows and rows[column].count():
            rows = rows[rows[column] == rows.groupby(keys)[column].transform(chosen)]
    groups = rows.groupby([*keys, "policy", "seed", "trace"], sort=False, dropna=False, as_index=False)
    return groups[list(metrics)].mean()


def _text(value: object) -> str:
    return "null" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else str(value)


def figure(parts: dict[str, pd.DataFrame], keys: list[str]) -> Figure:
    drawn = {name: _moved(rows, _PARTS[name][1][0]) for name, rows in parts.items()}
    panels = [panel for name, rows in drawn.items() for panel in _panels(name, rows, keys)]
    rows = pd.concat(drawn.values())
    caption = f"{WHISKERS} Policies that the sweep does not move are left to the tables."
    return Figure("sweep", f"Against {listing(keys)}", caption, trace_of(rows), set(rows["policy"]), panels)


def _moved(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The policies whose results differ between points, or all if none does."""
    values = rows.groupby(["policy", "seed"], dropna=False)[metric].transform("nunique")
    moved = rows[rows["policy"].isin(rows.loc[values > 1, "policy"])]
    return moved if len(moved) else rows


def _panels(name: str, rows: pd.DataFrame, keys: list[str]) -> Iterator[Panel]:
    """The key with the most values runs across, and each choice of the others has a panel on one scale."""
    (where, (metric, *_)), across = _PARTS[name], max(keys, key=lambda key: rows[key].nunique())
    step, names = pd.factorize(rows[across])
    others = rows.apply(lambda row: "".join(f", {key}={row[key]}" for key in keys if key != across), axis=1)
    for choice, part in rows.assign(step=step).groupby(others, sort=False):
        title, series = f"{METRICS[metric].label} {where}{choice}", series_of(part, "step", metric)
        yield steps(title, series, across, list(names), span=rows[metric])


def table(name: str, rows: pd.DataFrame, keys: list[str]) -> Block:
    where, metrics = _PARTS[name]
    rows = among(rows, rows["policy"])
    return metric_table(f"sweep_{name}", f"Every point, {where}", rows, metrics, "policy", *keys)
