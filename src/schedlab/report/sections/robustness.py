"""Who degrades when the world changes, by how much, and what fine-tuning recovers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from schedlab.report.charts.plots import bars
from schedlab.report.estimate import policy_ratio
from schedlab.report.metrics import among, metric_table, ranked, trace_of
from schedlab.report.page import Block, Figure, Finding, Table
from schedlab.report.sections.dos import CONTROLS
from schedlab.report.words import RATIO, counted, effects, listing, number, percent

METRIC, UNCHANGED, FINETUNED = "mean_makespan", "none", "_finetuned"
LEAST_LOSS = 0.01  # below this, a share of the loss would be noise
_CHANGES = {
    UNCHANGED: "unchanged",
    "estimates": "wrong estimates",
    "jitter": "network jitter",
    "service_burst": "burst on a service",
    "cluster_burst": "burst on a cluster",
}


def stays_first(table: pd.DataFrame) -> list[Finding]:
    rows = _frozen(table[(table["load"] == table["load"].max()) & (table["change"] != UNCHANGED)])
    means = rows.dropna(subset=METRIC).pivot_table(METRIC, "change", "policy", sort=False)
    if means.empty:
        return []
    firsts = means.idxmin(axis=1)
    leader = firsts.mode()[0]
    changes = counted(len(firsts), "change")
    headline = f"{leader} is first under {sum(firsts == leader)} of {changes} to the world"
    others = [f"{first} with {_named(name)}" for name, first in firsts[firsts != leader].items()]
    detail = f"By mean makespan, without retraining, on {trace_of(rows)} at load {rows['load'].max():g}."
    return [Finding(headline, detail + (f" Otherwise the first is {listing(others)}." if others else ""))]


def robustness(table: pd.DataFrame) -> Iterator[Block]:
    yield "Each change meets every policy with the same random draws. " + _refusals(table)
    for load, rows in table.groupby("load"):
        at, tag, frozen = f"at load {load:g}", f"{load:g}".replace(".", "_"), _frozen(rows)
        usual = frozen[frozen["change"] == UNCHANGED]
        frozen = among(frozen, [*ranked(usual, METRIC).index, *frozen["policy"]])
        if len(usual) and len(usual) < len(frozen):
            yield _degradation(f"degradation_{tag}", f"Who degrades, {at}", frozen)
        named = frozen.assign(change=frozen["change"].map(_named))
        yield metric_table(f"robustness_{tag}", f"Mean makespan (s) {at}", named, [METRIC], across="change")
        yield from _recovery(f"finetuning_{tag}", f"What fine-tuning recovers, {at}", rows)


def _degradation(name: str, heading: str, rows: pd.DataFrame) -> Figure:
    usual = rows[rows["change"] == UNCHANGED].set_index(["policy", "seed"])[METRIC].rename("usual")
    changed, panels = rows[rows["change"] != UNCHANGED].join(usual, on=["policy", "seed"]), []
    for world, part in changed.groupby("change", sort=False):
        losses = (100 * (part[METRIC] / part["usual"] - 1)).groupby(part["policy"], sort=False)
        panels.append(bars(f"{_named(world).capitalize()}: mean makespan, % change", dict(list(losses))))
    caption = (
        "The change in each policy's mean makespan from its own in the unchanged world. A policy that starts "
        "low can lose more and still be ahead: see the table. Whiskers span the seeds."
    )
    return Figure(name, heading, caption, trace_of(rows), set(rows["policy"]), panels)


def _recovery(name: str, heading: str, rows: pd.DataFrame) -> Iterator[Table]:
    usual, records = ranked(rows[rows["change"] == UNCHANGED], METRIC), []
    for world, part in rows.groupby("change", sort=False):
        means = ranked(part, METRIC)
        for model in sorted(policy for policy in means.index if policy + FINETUNED in means):
            was, before, after = usual.get(model, np.nan), means[model], means[model + FINETUNED]
            share = (before - after) / (before - was) if before > was * (1 + LEAST_LOSS) else np.nan
            ratio = policy_ratio(part, METRIC, model + FINETUNED, model)
            records.append((world, model, was, before, after, *ratio[:3], share, *means.reindex(CONTROLS)))
    if not records:
        return
    makespans = ["unchanged", "changed", "finetuned"]
    data = pd.DataFrame(records, columns=["change", "policy", *makespans, *RATIO, "recovered", *CONTROLS])
    shown = {"Change": data["change"].map(_named), "Model": data["policy"]}
    shown |= {column.capitalize(): data[column].map(number) for column in makespans}
    shown |= {"Effect (95% interval)": effects(data), "Loss recovered": data["recovered"].map(percent)}
    shown |= {control: data[control].map(number) for control in CONTROLS}
    caption = "Mean makespan (s). Part of a loss is the world's, and no policy can recover that."
    policies = {*data["policy"], *(data["policy"] + FINETUNED), *CONTROLS}
    yield Table(name, heading, caption, trace_of(rows), policies, data, shown, 2)


def _refusals(table: pd.DataFrame) -> str:
    refused = table[table["refused"].astype(bool)]
    if refused.empty:
        return ""
    models, worlds = listing(refused["policy"].unique()), listing(map(_named, refused["change"].unique()))
    return f"With {worlds}, there is no result for {models}: such a model refuses another number of nodes."


def _frozen(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows["policy"].str.endswith(FINETUNED)]


def _named(change: str) -> str:
    return _CHANGES.get(change, change.replace("_", " "))
