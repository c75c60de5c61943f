"""Who degrades when the world changes, by how much, and what fine-tuning recovers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from schedlab.report.charts.palette import Palette
from schedlab.report.drawing.charts import bars
from schedlab.report.estimate import policy_ratio
from schedlab.report.metrics import SPREAD, among, ranked, sweep_table, trace_of
from schedlab.report.page import Block, Cell, Figure, Finding, Table
from schedlab.report.words import counted, effect, listing, number, percent

METRIC, UNCHANGED, FINETUNED = "mean_makespan", "none", "_finetuned"
LEAST_LOSS = 0.01  # below this, a share of the loss would be noise
_CHANGES = {
    UNCHANGED: "unchanged",
    "estimates": "wrong estimates",
    "cold_starts": "cold starts",
    "jitter": "network jitter",
    "service_burst": "burst on a service",
    "cluster_burst": "burst on a cluster",
    "nodes_added": "nodes added",
    "nodes_removed": "nodes removed",
    "nodes_slowed": "nodes slowed",
}


def stays_first(table: pd.DataFrame) -> list[Finding]:
    rows = _frozen(table[(table["load"] == table["load"].max()) & (table["change"] != UNCHANGED)])
    firsts = pd.Series(
        {
            name: means.index[0]
            for name, part in rows.groupby("change", sort=False)
            if len(means := ranked(part, METRIC))
        }
    )
    if firsts.empty:
        return []
    leader = firsts.mode()[0]
    headline = (
        f"{leader} is first under {(firsts == leader).sum()} of {counted(len(firsts), 'change')} to the world"
    )
    others = [f"{first} with {_named(name)}" for name, first in firsts[firsts != leader].items()]
    detail = f"By mean makespan, without retraining, on {trace_of(rows)} at load {rows['load'].max():g}."
    return [Finding(headline, detail + (f" Otherwise the first is {listing(others)}." if others else ""))]


def robustness(table: pd.DataFrame, styles: Palette) -> Iterator[Block]:
    yield "Each change meets every policy with the same random draws. " + _refusals(table)
    for load, rows in table.groupby("load"):
        at, tag, frozen = f"at load {load:g}", f"{load:g}".replace(".", "_"), _frozen(rows)
        usual = frozen[frozen["change"] == UNCHANGED]
        frozen = among(frozen, [*ranked(usual, METRIC).index, *frozen["policy"]])
        if len(usual) and len(usual) < len(frozen):
            yield _degradation(f"degradation_{tag}", f"Who degrades, {at}", frozen, styles)
        named = frozen.assign(change=frozen["change"].map(_named))
        grid = sweep_table(f"robustness_{tag}", f"Mean makespan (s) {at}", SPREAD, named, METRIC, "change")
        grid.caption += " A dash marks a model that refuses the platform." * bool(rows["refused"].any())
        yield grid
        yield from _recovery(f"finetuning_{tag}", f"What fine-tuning recovers, {at}", rows)


def _degradation(name: str, heading: str, rows: pd.DataFrame, styles: Palette) -> Figure:
    makespans = rows.set_index(["change", "policy", "seed"])[METRIC].sort_index()
    panels = []
    for world in rows.loc[rows["change"] != UNCHANGED, "change"].unique():
        ratios = makespans[world] / makespans[UNCHANGED]
        losses = {
            policy: 100 * (ratios[policy].to_numpy() - 1)
            for policy in rows["policy"].unique()
            if policy in ratios
        }
        panels.append(bars(f"{_named(world).capitalize()} (%)", losses, styles))
    caption = (
        "The change in each policy's mean makespan from its own in the unchanged world. A policy that starts "
        "low can lose more and still be ahead: see the table. Whiskers span the seeds."
    )
    return Figure(name, heading, caption, trace_of(rows), set(rows["policy"]), panels)


def _recovery(name: str, heading: str, rows: pd.DataFrame) -> Iterator[Table]:
    usual, records, cells = ranked(rows[rows["change"] == UNCHANGED], METRIC), [], []
    for world, part in rows.groupby("change", sort=False):
        means = ranked(part, METRIC)
        for model in sorted(policy for policy in means.index if policy + FINETUNED in means):
            before, after, was = means[model], means[model + FINETUNED], usual.get(model, np.nan)
            ratio = policy_ratio(part, METRIC, model + FINETUNED, model)
            share = (before - after) / (before - was) if before > was * (1 + LEAST_LOSS) else np.nan
            figures = {"unchanged": was, "changed": before, "finetuned": after}
            controls = {control: means.get(control, np.nan) for control in ("greedy", "least_work")}
            gain = {"ratio": ratio.value, "low": ratio.low, "high": ratio.high, "recovered": share}
            records.append({"change": world, "policy": model} | figures | gain | controls)
            texts = [
                *map(number, figures.values()),
                effect(ratio),
                percent(share),
                *map(number, controls.values()),
            ]
            cells.append(list(map(Cell, [_named(world), model, *texts])))
    if records:
        header = ["Change", "Model", "Unchanged", "Changed", "Fine-tuned", "Effect (95% interval)"]
        header += ["Loss recovered", "greedy", "least_work"]
        caption = "Mean makespan (s). Part of a loss is the world's, and no policy can recover that."
        data = pd.DataFrame(records).assign(trace=trace_of(rows))
        policies = {*data["policy"], *(data["policy"] + FINETUNED)}
        yield Table(name, heading, caption, trace_of(rows), policies, header, cells, data, 2)


def _refusals(table: pd.DataFrame) -> str:
    refused = table[table["refused"].astype(bool)]
    if refused.empty:
        return ""
    models, worlds = listing(refused["policy"].unique()), listing(map(_named, refused["change"].unique()))
    return f"With {worlds}, there is no result for {models}: such a model refuses another number of nodes."


def _frozen(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows["policy"].str.endswith(FINETUNED)]


def _named(change: str) -> str:
    return _CHANGES.get(change, change)
