"""Several policies on the same workload, or on the same scenarios of it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, conlist

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.benches.bench import Bench
from schedlab.study.choose import DEFAULT_MODELS, choose
from schedlab.study.simulate import bench_for
from schedlab.workload.scenario import EVALUATION
from schedlab.workload.table import Workload


class Scenarios(Settings):
    """With a `load` or a number of `workflows`, each seed draws its own from the file's later half."""

    load: PositiveFloat | None = None
    workflows: PositiveInt | None = None
    seeds: PositiveInt | conlist(NonNegativeInt, min_length=1) = 1  # type: ignore[valid-type]  # how many, or which


@dataclass(frozen=True)
class Comparison:
    metrics: pd.DataFrame  # a row per policy and seed
    bench: Bench  # of the first seed: its workload and platform
    schedules: dict[str, pd.DataFrame]  # of the first seed, by policy


def compare(
    workload: Any, policies: Any, platform: Any = None, *, cpus: int | None = None, **scenarios: Any
) -> pd.DataFrame:
    """Metrics by policy. `load`, `workflows` and `seeds` make scenarios; the rest is as in `simulate`."""
    return run_comparison(workload, policies, platform, cpus, Scenarios.checked(scenarios, "compare")).metrics


def run_comparison(
    workload: Any,
    policies: Any,
    platform: Any = None,
    cpus: int | None = None,
    scenarios: Scenarios | None = None,
    settings: Mapping[str, Any] | None = None,
    models: Path = DEFAULT_MODELS,
) -> Comparison:
    """`settings` and `models` are those of `choose`."""
    if isinstance(policies, str):
        policies = list(_listed(policies))
    elif isinstance(policies, Scheduler) or not isinstance(policies, Iterable):
        policies = [policies]
    candidates = [choose(policy, settings, models) for policy in policies]
    names = [candidate.name for candidate in candidates]
    if not names or len(set(names)) < len(names):
        raise InputError(
            f"give one policy or more, each with a name of its own, not {', '.join(names) or 'none'}"
        )

    scenarios = scenarios or Scenarios()
    load = {"load": scenarios.load} if scenarios.load else {}
    rows, first = [], None
    for bench in _benches(bench_for(workload, candidates, platform, cpus), scenarios):
        schedules = {candidate.name: bench.run(candidate.scheduler) for candidate in candidates}
        facts = load | {"seed": bench.seed, "trace": bench.workload.origin.label}
        rows += [{"policy": name} | bench.measure(schedule) | facts for name, schedule in schedules.items()]
        first = first or (bench, schedules)
    assert first
    return Comparison(first[0].workload.origin.stamp(pd.DataFrame(rows)), *first)


def _listed(policies: str) -> Iterator[str]:
    """The names between commas, but for commas within the name of a policy's file or a model's folder."""

    def is_file(name: str) -> bool:
        return any(map(os.path.isfile, (name, name.rpartition(":")[0], f"{name}/model.json")))

    parts = policies.split(",")
    while parts:
        count = next((n for n in range(len(parts), 1, -1) if is_file(",".join(parts[:n]).strip())), 1)
        if name := ",".join(parts[:count]).strip():
            yield name
        del parts[:count]


def _benches(whole: Bench, scenarios: Scenarios) -> Iterator[Bench]:
    seeds = range(scenarios.seeds) if isinstance(scenarios.seeds, int) else dict.fromkeys(scenarios.seeds)
    trace = whole.trace(*EVALUATION) if scenarios.load or scenarios.workflows else None
    for seed in seeds:
        workload = (
            Workload(trace.draw(scenarios.workflows, scenarios.load, seed)) if trace else whole.workload
        )
        yield replace(whole, workload=workload, seed=seed)
