"""Fits a batch policy's settings to the earlier half of a log, and holds the later half out."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import yaml

from schedlab.base.errors import InputError
from schedlab.batch.policies.multifactor import Multifactor
from schedlab.batch.search_spaces import SPACES
from schedlab.platforms.pools import Pools
from schedlab.schedule.scheduler import Scheduler
from schedlab.study.benches.batch import BatchBench
from schedlab.study.choose import choose
from schedlab.study.simulate import noting_unused
from schedlab.workload.scenario import EVALUATION, part
from schedlab.workload.table import Workload

# Small changes to a schedule grow, so one run of a log rewards luck. Settings are therefore judged with the
# gaps between arrivals scaled by several paces, drawn afresh for each generation so that no luck lasts.
FASTEST_PACE, SLOWEST_PACE = 0.87, 1.25
SEARCH_PACES, FINAL_PACES = 3, 12
TAIL_ALLOWED = 1.2  # times EASY's longest wait: a margin, as the later half will differ
TAIL_PENALTY = 3.0
POPULATION = 10
FEWEST_JOBS = 100
SLURM_LEAVES_OUT = (
    "The simulation leaves out nodes and topology, preemption, limits of accounts and QOS, advance "
    "reservations, downtime, PriorityTier, the nice, association, site and TRES factors, accounts nested in "
    "accounts, and the delay between backfill cycles. Users also change what they submit when priorities "
    "change. Try these lines on a part of the machine first."
)


@dataclass(frozen=True)
class Tuned:
    scheduler: Scheduler
    yaml: str  # the text of a policy file
    held_out: pd.DataFrame  # the later half, which the fit never saw
    notes: list[str]  # to print


def tune(
    table: pd.DataFrame,
    pools: Pools,
    policy: str = "prioris_plus",
    trials: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    settings: dict[str, Any] | None = None,
) -> Tuned:
    """Lower the mean bounded slowdown while keeping the longest wait near EASY's.

    `trials` is rounded up to tens, and by default falls as the log grows. `progress` is told how many of how
    many are done. `settings` of the policy are kept as given, and the others are searched.
    """
    if policy not in SPACES:
        raise InputError(f"cannot tune {policy}: choose {' or '.join(SPACES)}")
    if trials is not None and trials < 1:
        raise InputError(f"tuning needs one trial or more, not {trials}")
    chosen = choose(policy, {policy: settings or {}})
    noting_unused(table, [chosen])  # for its errors, before the search
    # As categories, names stay known in a half that has no job of theirs.
    table = table.astype({name: "category" for name in ("partition", "qos", "account") if name in table})
    workload, space, untuned = BatchBench.of(table, pools).workload, SPACES[policy], chosen.scheduler
    if len(workload) < FEWEST_JOBS:
        raise InputError(
            f"{workload.origin.name}: tuning needs {FEWEST_JOBS} jobs, and it has {len(workload)}"
        )
    earlier, later = part(workload, 0, EVALUATION[0]), part(workload, *EVALUATION)

    def at(point: np.ndarray) -> Scheduler:
        return untuned.checked(space.settings(point) | (settings or {}), f"policy {policy}")

    generations = -(-(trials or space.trials(len(earlier))) // POPULATION)
    random = np.random.default_rng(seed)
    strategy = _cma_es(space.start, space.spread, random)
    for generation in range(generations):
        judge, points, losses = _Judge(earlier, pools, SEARCH_PACES, random), strategy.ask(), []
        for point in points:
            losses.append(judge.loss(at(point)) + space.penalty(point))
            if progress:
                progress(generation * POPULATION + len(losses), generations * POPULATION)
        strategy.tell(points, losses)
    # The mean of the distribution has averaged luck out, but after few generations it still lags.
    found = (strategy.result.xfavorite, points[np.argmin(losses)])
    finalists = [(untuned, 0.0), *((at(point), space.penalty(point)) for point in found)]
    judge = _Judge(earlier, pools, FINAL_PACES, random)
    best, _ = min(finalists, key=lambda finalist: judge.loss(finalist[0]) + finalist[1])

    notes = [f"Fitted on the earlier {len(earlier):,} jobs in {generations * POPULATION} trials."]
    if best is untuned:
        notes.append("None did better than the untuned settings, which are kept.")
    if isinstance(best, Multifactor):
        notes += ["\n".join(best.slurm_conf()), SLURM_LEAVES_OUT]
    held_out = f"These are the later {len(later):,} jobs, on which nothing was fitted."
    replace(workload.origin, notes=[*workload.origin.notes, held_out]).stamp(later)
    return Tuned(best, yaml.safe_dump({"policy": policy} | best.model_dump(), sort_keys=False), later, notes)


class _Judge:
    """Scores a policy against EASY on the same jobs at several paces."""

    def __init__(self, jobs: pd.DataFrame, pools: Pools, count: int, random: np.random.Generator) -> None:
        paces = (
            FASTEST_PACE + (SLOWEST_PACE - FASTEST_PACE) * (np.arange(count) + random.random(count)) / count
        )
        submit = Workload(jobs).submit
        self.benches = [BatchBench(Workload(jobs.assign(submit=submit * pace)), pools) for pace in paces]
        self.easy = self._logarithms(choose("easy").scheduler)

    def loss(self, scheduler: Scheduler) -> float:
        slowdown, tail = (self._logarithms(scheduler) - self.easy).T
        return float(np.mean(slowdown + TAIL_PENALTY * np.maximum(0, tail - np.log(TAIL_ALLOWED))))

    def _logarithms(self, scheduler: Scheduler) -> np.ndarray:
        rows = [bench.measure(bench.run(scheduler)) for bench in self.benches]
        return np.log([(row["mean_bounded_slowdown"], 1 + row["max_wait"]) for row in rows])


def _cma_es(start: np.ndarray, spread: float, random: np.random.Generator) -> Any:
    """A search of the unit cube that leaves NumPy's global generator alone."""
    with warnings.catch_warnings(action="ignore"):  # about plots, which are not wanted
        import cma

    options = {"bounds": [0, 1], "popsize": POPULATION, "verbose": -9, "verb_log": 0, "seed": np.nan}
    return cma.CMAEvolutionStrategy(start, spread, options | {"randn": lambda *n: random.normal(size=n)})
