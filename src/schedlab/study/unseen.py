"""Keeping a comparison to the workflows that none of its models has seen."""

from pathlib import Path

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.edge.scenarios import workload_on
from schedlab.runtime.model_folder import read_card
from schedlab.runtime.seen import Seen, earlier_half, read_seen, signatures
from schedlab.workload.origin import with_notes
from schedlab.workload.store import read_parquet
from schedlab.workload.table import Workload
from schedlab.workload.unfit import leave_out

# Small workflows look alike by chance. So a file, laid against a trace, holds a part of it only if:
NEARLY_ALL = 0.9  # this share of the workflows match where the two overlap,
BEYOND_CHANCE = 10  # or this many of rare shapes do. Where no shift was searched for, each task counts.


def unseen(workload: Workload, models: list[Path], about_models: list[str]) -> Workload:
    """Without what any of the models has seen, and with notes that say so before those given."""
    records, by_name = _records(models, workload)
    workflows = _in_order(signatures(workload)).assign(tasks=pd.Series(np.bincount(workload.workflow)))
    seen = np.zeros(len(workflows), bool)
    for record in records.values():
        seen[_recognized(workflows, _in_order(record))] = True
    if seen.all():
        raise InputError(
            f"{workload.origin.name}: a learned policy was trained on all of its workflows, so it cannot be "
            "ranked on them. Give later workflows or another trace, or leave that policy out."
        )
    table, origin = workload.table, workload.origin
    notes = [] if by_name else ["No model was trained on any of these workflows."]
    if seen.any():
        table = leave_out(workload, {"seen by a model in training": seen[workload.workflow]})
        notes = [
            f"Every policy runs only on workflows that no model has seen: {np.sum(~seen):,} of the "
            f"{len(seen):,} in {origin.label}."
        ]
    if by_name:
        notes.append(
            f"Only the name of its trace tells what {by_name[0]} has seen: the earlier half of a file of "
            "that name. If this is the same trace under another name, its result is too good."
        )
    return Workload(with_notes(table, [*notes, *about_models]))


def require_unseen(workload: Workload, model: Path) -> None:
    """For a study, whose scenarios are the same for all policies whichever take part."""
    if seen := len(workload.arrival) - len(unseen(workload, [model], []).arrival):
        raise InputError(
            f"{model} was trained on {seen:,} of the workflows that this study evaluates on. Rank it with "
            "`schedlab compare`, which leaves those out."
        )


def _records(models: list[Path], workload: Workload) -> tuple[Seen, list[Path]]:
    """What the models have seen, and those for which only the name of a trace tells."""
    records, by_name = Seen(), []
    for folder in models:
        if not (seen := read_seen(folder) or _seen_in_study(folder)):
            by_name.append(folder)
            same_name = read_card(folder).trace == workload.origin.label
            seen = earlier_half(workload) if same_name and len(workload.arrival) > 1 else {}
        records |= seen
    return records, by_name


def _seen_in_study(folder: Path) -> Seen:
    """A model of format 1 has no record, but its study's folder holds the trace."""
    card, stored = read_card(folder), (above / "workload.parquet" for above in folder.absolute().parents)
    if not (path := next((path for path in stored if (path.parent / "settings.yaml").is_file()), None)):
        return {}
    workload = workload_on(read_parquet(path), card.platform) if path.is_file() else None
    return earlier_half(workload) if workload and workload.origin.label == card.trace else {}


def _in_order(workflows: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(workflows).sort_values("arrival", kind="stable")
    return table.assign(turn=np.arange(len(table), dtype=float))


def _recognized(workflows: pd.DataFrame, seen: pd.DataFrame) -> list[int]:
    """Workflows of a seen shape at a seen time. The clock may have been reset, or only the order kept."""
    rare, found = seen.drop_duplicates("shape", keep=False), []
    pairs = workflows.merge(rare, on="shape", suffixes=("", "_seen"))
    likeliest = [
        (clock, shift, 1)
        for clock in ("arrival", "turn")
        for shift in (pairs[clock] - pairs[f"{clock}_seen"]).round(3).mode()[:1]
    ]
    for clock, shift, weight in [("arrival", 0.0, workflows["tasks"]), *likeliest]:
        here = workflows.assign(time=workflows[clock] - shift, weight=weight)
        there = seen[["shape"]].assign(time=seen[clock], matched=True)
        nearest = pd.merge_asof(here, there, on="time", by="shape", tolerance=2e-3, direction="nearest")
        same = here[nearest["matched"].notna().to_numpy()]
        overlap = min(_among(here["time"], there["time"]), _among(there["time"], here["time"]))
        evidence = same["weight"][same["shape"].isin(rare["shape"])].sum()
        if len(same) >= NEARLY_ALL * overlap or evidence >= BEYOND_CHANCE:
            found += same.index.tolist()
    return found


def _among(times: pd.Series, others: pd.Series) -> int:
    return int(times.between(others.min(), others.max()).sum())
