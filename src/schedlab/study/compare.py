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
from schedlab.runtime.model_folder import ModelScheduler, read_card
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.benches.bench import Bench
from schedlab.study.choose import choose
from schedlab.study.models import DEFAULT_MODELS
from schedlab.study.simulate import bench_for
from schedlab.workload.scenario import EVALUATION
from schedlab.workload.table import Workload


class Scenarios(Settings):
    """With a `load` or a number of `workflows`, each seed draws its own from the file's later half."""

    load: PositiveFloat | None = None
    workflows: PositiveInt | None = None
    seeds: PositiveInt | conlist(NonNegativeInt, min_length=1) = 1  # type: ignore[valid-type]  # how many, or which

    @property
    def each_seed(self) -> list[int]:
        return list(range(self.seeds) if isinstance(self.seeds, int) else dict.fromkeys(self.seeds))


@dataclass(frozen=True)
class Comparison:
    metrics: pd.DataFrame  # a row per policy and seed
    bench: Bench  # of the first seed: its workload and platform
    schedules: dict[str, pd.DataFrame]  # of the first seed, by policy


def compare(
    workload: Any, policies: Any, platform: Any = None, *, cpus: int | None = None, **scenarios: Any
) -> pd.DataFrame:
    """Metrics by policy. `load`, `workflows` and `seeds` make scenarios; the rest is as in `simulate`.

    Beside a learned policy, all run only on workflows that it has not seen. The notes in `attrs` say so.
    """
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

    if models != DEFAULT_MODELS and not any(candidate.trained for candidate in candidates):
        raise InputError(f"no policy is taken from {models}, so experiment= would have no effect")

    scenarios = scenarios or Scenarios()
    schedulers = {candidate.name: candidate.by_seed(scenarios.each_seed) for candidate in candidates}
    used = _models_used(schedulers)
    whole = bench_for(workload, candidates, platform, cpus)
    fair = replace(whole, workload=_fair_part(whole.workload, used)) if len(used) else whole
    seen = len(whole.workload.arrival) - len(fair.workload.arrival) if len(used) else 0

    load = {"load": scenarios.load} if scenarios.load else {}
    rows, first = [], None
    for bench in _benches(fair, scenarios, (0, 1) if seen else EVALUATION):
        schedules = {name: bench.run(by_seed[bench.seed]) for name, by_seed in schedulers.items()}
        facts = load | {"seed": bench.seed, "trace": bench.workload.origin.label}
        rows += [{"policy": name} | bench.measure(schedule) | facts for name, schedule in schedules.items()]
        first = first or (bench, schedules)
    assert first
    metrics = pd.DataFrame(rows)
    if len(used):
        metrics = metrics.merge(used, how="left").assign(left_out_as_seen=seen)
    return Comparison(first[0].workload.origin.stamp(metrics), *first)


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


def _models_used(schedulers: dict[str, dict[int, Scheduler]]) -> pd.DataFrame:
    rows = [
        (name, seed, str(scheduler.folder), read_card(scheduler.folder).trace)
        for name, by_seed in schedulers.items()
        for seed, scheduler in by_seed.items()
        if isinstance(scheduler, ModelScheduler)
    ]
    return pd.DataFrame(rows, columns=["policy", "seed", "model", "trained_on"])


def _fair_part(workload: Workload, used: pd.DataFrame) -> Workload:
    """What no model has seen, with notes that name each model."""
    from schedlab.study.unseen import unseen  # it loads what other comparisons do not need

    notes = []
    for (policy, trace), rows in used.groupby(["policy", "trained_on"], sort=False):
        runs = ", ".join(rows["model"] + " for seed " + rows["seed"].astype(str))
        notes.append(f"{policy} runs {runs}, trained on {trace}.")
        if rows["model"].duplicated().any():
            notes.append(
                f"Seeds share a model of {policy}, so its interval understates how trainings differ."
            )
    return unseen(workload, list(map(Path, used["model"].unique())), notes)


def _benches(whole: Bench, scenarios: Scenarios, part: tuple[float, float]) -> Iterator[Bench]:
    trace = whole.trace(*part) if scenarios.load or scenarios.workflows else None
    for seed in scenarios.each_seed:
        workload = (
            Workload(trace.draw(scenarios.workflows, scenarios.load, seed)) if trace else whole.workload
        )
        yield replace(whole, workload=workload, seed=seed)
