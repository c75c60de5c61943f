"""One policy on one workload."""

from numbers import Integral
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.platforms.files import load_platform, machine_size
from schedlab.platforms.pools import Pools
from schedlab.study.benches.bench import Bench
from schedlab.study.choose import Candidate, choose
from schedlab.workload.origin import Origin, with_notes
from schedlab.workload.parsing.columns import with_known_names
from schedlab.workload.readers.formats import read

_BENCHES = {
    "batch": "schedlab.study.benches.batch:BatchBench",
    "edge": "schedlab.study.benches.edge:EdgeBench",
}


def simulate(
    workload: Any, policy: Any, platform: Any = None, *, cpus: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """The validated schedule table of a workload table, a file or a `networkx.DiGraph`.

    `platform` is a YAML file, the name of a shipped one, or the mapping that a file would hold. Whatever
    was left out is counted in the result's `attrs`.
    """
    candidate = choose(policy)
    bench = bench_for(workload, [candidate], platform, cpus, seed)
    return bench.handed_out(bench.run(candidate.by_seed([seed])[seed]))


def bench_for(
    workload: Any, candidates: list[Candidate], platform: Any, cpus: int | None, seed: int = 0
) -> Bench:
    """On the simulator of the built-in policies; else that of the platform, or of the file."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number, zero or more, not {seed!r}")
    platform = None if platform is None else load_platform(platform)
    table = _as_table(workload, machine_size(platform, cpus))
    named = {candidate.simulator: candidate.name for candidate in candidates if candidate.simulator}
    if len(named) > 1:
        raise InputError(
            f"{named['batch']} is a batch policy and {named['edge']} a cloud-edge one: compare them apart"
        )
    simulator = next(iter(named), usual_simulator(table, platform, cpus))
    return resolve_name(_BENCHES[simulator]).of(noting_unused(table, candidates), platform, cpus, seed)


def noting_unused(table: pd.DataFrame, candidates: list[Candidate]) -> pd.DataFrame:
    """The table with notes on what the policies' settings, and its own priorities, say to no effect."""
    notes = []
    for candidate in candidates:
        try:
            notes += [f"In {candidate.name}, {note}" for note in candidate.scheduler.unused(table)]
        except InputError as error:
            raise InputError(f"policy {candidate.name}: {error}") from None
    ranked = "priority" in table and table["priority"].nunique() > 1
    if ranked and not any(candidate.scheduler.reads_priority for candidate in candidates):
        notes.append("None of these policies reads the column priority.")
    return with_notes(table, notes)


def usual_simulator(table: pd.DataFrame, platform: Any, cpus: int | None) -> str:
    """That of the platform, or else of the file."""
    pooled = (
        isinstance(platform, Pools) if platform else bool(cpus or Origin.of(table).format in ("swf", "sacct"))
    )
    return "batch" if pooled else "edge"


def _as_table(workload: Any, cpus: float | None) -> pd.DataFrame:
    if isinstance(workload, pd.DataFrame):
        return with_known_names(workload)
    if isinstance(workload, str | Path):
        return read(workload, cpus=cpus)
    if not hasattr(workload, "edges"):
        raise InputError(f"give a file, a DataFrame or a networkx.DiGraph, not a {type(workload).__name__}")
    from schedlab.workload.readers.digraph import from_networkx

    return from_networkx(workload)
