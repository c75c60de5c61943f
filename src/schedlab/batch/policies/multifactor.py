"""Slurm's multifactor priority: https://slurm.schedmd.com/priority_multifactor.html."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from schedlab.base.compiled import kernel, step
from schedlab.base.errors import InputError
from schedlab.batch.backfill.conservative import Reservations
from schedlab.batch.backfill.rules import Backfill, Backfilling, Rule, make_pass
from schedlab.batch.ordering.fair_share import FairTree, charge, decay, enrol, fair_tree, rank
from schedlab.batch.queue.waiting import (
    NO_SUBQUEUE,
    Queue,
    add,
    contains,
    empty_queue,
    first_occupied,
    next_occupied,
    remove,
    set_offset,
)
from schedlab.batch.run import begin, run
from schedlab.batch.simulator import advance, newly_ready
from schedlab.batch.state import Simulation
from schedlab.engine.records import filled, record_type
from schedlab.platforms.pools import Pools
from schedlab.workload.parsing.columns import labels_in
from schedlab.workload.table import Workload

Weight = Annotated[int, Field(ge=0, lt=2**32)]
_NAMED = {"PriorityJobFactor": "partition", "QOSPriority": "qos", "Fairshare": "account"}
_WEIGHED = {
    "PriorityWeightAge": ("PriorityMaxAge",),
    "PriorityWeightFairshare": ("Fairshare", "PriorityDecayHalfLife", "PriorityCalcPeriod"),
    "PriorityWeightJobSize": ("PriorityFavorSmall", "PriorityFlags"),
    "PriorityWeightPartition": ("PriorityJobFactor",),
    "PriorityWeightQOS": ("QOSPriority",),
}

# What the jobs of a subqueue have in common.
_GROUP = record_type(
    ("pool", "i8"),
    ("association", "i8"),
    ("is_aged", "?"),  # whether they have waited for `max_age`
)


class _Terms(NamedTuple):
    """Each association has two subqueues in each pool, within which the order of jobs never changes."""

    fixed: np.ndarray  # [job]: the terms that do not change while it waits
    ageing: np.ndarray  # [job]: its subqueue while its age still raises its priority
    aged: np.ndarray  # [job]: its subqueue from `max_age` on
    groups: np.ndarray  # [subqueue] of _GROUP
    per_second: float  # what a job gains by waiting
    max_age: float  # seconds
    fair_share_weight: float


class Multifactor(Backfilling):
    """Settings have the names of slurm.conf, and the values of the example in Slurm's documentation."""

    backfill: Backfill = "conservative"  # as sched/backfill is
    PriorityWeightAge: Weight = 1000
    PriorityWeightFairshare: Weight = 10_000
    PriorityWeightJobSize: Weight = 1000
    PriorityWeightPartition: Weight = 1000
    PriorityWeightQOS: Weight = 0
    PriorityMaxAge: str = "14-0"
    PriorityDecayHalfLife: str = "14-0"
    PriorityCalcPeriod: PositiveInt = 5  # minutes
    PriorityFavorSmall: bool = False
    PriorityFlags: Literal["", "SMALL_RELATIVE_TO_TIME"] = ""
    PriorityJobFactor: dict[str, NonNegativeInt] = Field(default={})  # by partition; 1 unless given
    QOSPriority: dict[str, NonNegativeInt] = Field(default={})  # sacctmgr's Priority, by QOS; 0 unless given
    Fairshare: dict[str, PositiveInt] = Field(default={})  # sacctmgr's shares, by account; 1 unless given
    cores_per_node: PositiveFloat | None = None  # the machine's mean; by default the most that a job had

    @field_validator("PriorityMaxAge", "PriorityDecayHalfLife", mode="before")
    @classmethod
    def _is_a_time(cls, time: object) -> object:
        if isinstance(time, int) and time >= 60:  # which is also what YAML makes of 12:00:00
            raise ValueError("write the time in quotes, or as days-hr")
        slurm_seconds(str(time))
        return time

    @model_validator(mode="after")
    def _qos_counts(self) -> Self:
        if self.QOSPriority and "PriorityWeightQOS" not in self.model_fields_set:
            raise ValueError("QOSPriority has no effect without PriorityWeightQOS, which is 0 unless given")
        return self

    def unused(self, table: pd.DataFrame) -> Iterator[str]:
        yield from self._unmatched_names(table)
        for weight, keys in _WEIGHED.items():
            if not getattr(self, weight):
                yield from self.without_effect(f"{weight} is 0", *keys)
        if not self.QOSPriority:
            yield from self.without_effect("QOSPriority gives no QOS a priority", "PriorityWeightQOS")
        if not self.PriorityJobFactor and self.PriorityWeightPartition:
            yield from self.without_effect("PriorityJobFactor ranks no partition", "PriorityWeightPartition")
        if not self.PriorityFlags:
            yield from self.without_effect("SMALL_RELATIVE_TO_TIME is not set", "cores_per_node")
        elif not self.cores_per_node:
            cores = "the most cores that a job had on one" if "node_count" in table else "one core"
            yield f"a node is taken to have {cores}. Slurm counts whole nodes, so set cores_per_node."

    def _unmatched_names(self, table: pd.DataFrame) -> Iterator[str]:
        """A site lists names that a log need not have. But where it also omits some, they may be meant."""
        slips = []
        for key, column in _NAMED.items():
            names, labels = getattr(self, key).keys(), labels_in(table, column)
            if absent := ", ".join(name for name in names if name not in labels):
                problem = f"{key} names {absent}, which no job has as its {column}"
                if omitted := sorted(labels - names):
                    slips.append(f"{problem}, and omits {', '.join(omitted[:10])}")
                elif not labels:
                    slips.append(f"{problem}: the file gives none")
                else:
                    yield f"{problem}."
        if slips:
            advice = "Correct or remove those names, or list all that the jobs have."
            raise InputError(f"{'. '.join(slips)}. {advice}")

    def schedule(self, workload: Workload, platform: Pools, seed: int) -> pd.DataFrame:
        sim = begin(workload, platform, seed)
        association, tree = self._associations(workload)
        pair, pairs = pd.factorize(association * len(sim.free) + sim.jobs["pool"])
        owner, pool = np.divmod(pairs, len(sim.free))
        ageing, aged = (
            filled(_GROUP, len(pairs), pool=pool, association=owner, is_aged=flag) for flag in (False, True)
        )
        groups = np.concatenate([ageing, aged], dtype=_GROUP)
        queue = empty_queue(sim, groups["pool"])
        max_age = slurm_seconds(self.PriorityMaxAge)
        terms = _Terms(
            fixed=self.fixed_terms(workload, platform),
            ageing=pair,
            aged=len(pairs) + pair,
            groups=groups,
            per_second=self.PriorityWeightAge / max_age if max_age else 0.0,
            max_age=max_age,
            fair_share_weight=float(self.PriorityWeightFairshare),
        )
        return run(workload, sim, _serve, queue, self.rule(sim, queue), self.reservations(sim), terms, tree)

    def fixed_terms(self, workload: Workload, pools: Pools) -> np.ndarray:
        """The weighted factors of job size, partition and QOS."""
        cores = pools.capacity[:, 0].sum()
        if self.PriorityFlags == "SMALL_RELATIVE_TO_TIME":
            minutes = np.maximum(1, np.ceil(workload.estimate / 60))
            size = self._cores_of_whole_nodes(workload) / minutes / cores
            size = 1 - size if self.PriorityFavorSmall else size
        else:
            size = (cores - workload.cpu + 1 if self.PriorityFavorSmall else workload.cpu) / cores
        return (
            self.PriorityWeightJobSize * np.clip(size, 0, 1)
            + self.PriorityWeightPartition * _normalised(workload, "partition", self.PriorityJobFactor, 1)
            + self.PriorityWeightQOS * _normalised(workload, "qos", self.QOSPriority, 0)
        )

    def _cores_of_whole_nodes(self, workload: Workload) -> np.ndarray:
        """Relative to time, Slurm counts a mean node's cores for each of a job's nodes, if that is more."""
        stated = workload.numbers("node_count", 0.0)
        nodes = np.maximum(stated, 1)
        fullest = np.max(workload.cpu / nodes, where=stated > 0, initial=0)
        return np.maximum(workload.cpu, nodes * (self.cores_per_node or fullest))

    def slurm_conf(self) -> list[str]:
        """The lines of slurm.conf that say the same."""
        settings = self.model_dump() | {"PriorityFavorSmall": "YES" if self.PriorityFavorSmall else "NO"}
        lines = [
            f"{key}={value}"
            for key, value in settings.items()
            if key.startswith("Priority") and isinstance(value, int | str) and value != ""
        ]
        return ["PriorityType=priority/multifactor", *lines]

    def _associations(self, workload: Workload) -> tuple[np.ndarray, FairTree]:
        (account, accounts), (user, users) = workload.codes("account"), workload.codes("user")
        pair = (account * len(users) + user) * bool(self.PriorityWeightFairshare)
        association, pairs = pd.factorize(pair)
        shares = np.array([self.Fairshare.get(name, 1) for name in accounts])
        half_life = slurm_seconds(self.PriorityDecayHalfLife)
        return association, fair_tree(pairs // len(users), shares, half_life, 60 * self.PriorityCalcPeriod)


def slurm_seconds(time: str) -> float:
    """The seconds in min, min:sec, hr:min:sec, days-hr, days-hr:min or days-hr:min:sec."""
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}", time):
        raise ValueError("write a time as Slurm does: minutes, hr:min:00 or days-hr")
    days, _, rest = time.rpartition("-")
    parts = [int(part) for part in rest.split(":")]
    units = (3600, 60, 1) if days or len(parts) == 3 else (60, 1)
    return 86_400.0 * int(days or 0) + sum(part * unit for part, unit in zip(parts, units, strict=False))


def _normalised(workload: Workload, column: str, priorities: dict[str, int], default: int) -> np.ndarray:
    codes, labels = workload.codes(column)
    highest = max(1, default, *priorities.values())
    return np.array([priorities.get(label, default) / highest for label in labels])[codes]


@kernel
def _serve(
    sim: Simulation,
    queue: Queue,
    rule: Rule,
    reservations: Reservations | None,
    terms: _Terms,
    tree: FairTree,
) -> None:
    clock, aged = sim.clock[0], 0
    while advance(sim):
        is_due = decay(tree, clock.now)
        for entry in range(clock.finished):
            _charge(sim, terms, tree, sim.finished[entry], -1.0)
        for entry in newly_ready(sim):  # age counts from when a job is eligible
            job = sim.ready[entry]
            is_due |= enrol(tree, terms.groups[terms.ageing[job]].association)
            add(queue, terms.ageing[job], job, terms.per_second * clock.now - terms.fixed[job])
        if is_due:
            rank(tree)
        while aged < clock.ready and clock.now - sim.jobs[sim.ready[aged]].ready >= terms.max_age:
            job = sim.ready[aged]
            aged += 1
            if contains(queue, terms.ageing[job], job):
                remove(queue, job)
                add(queue, terms.aged[job], job, -terms.fixed[job])
        for pool in range(len(sim.free)):
            _set_offsets(queue, terms, tree, pool, clock.now)
        started = clock.started
        make_pass(sim, queue, rule, reservations)
        for entry in range(started, clock.started):
            _charge(sim, terms, tree, sim.started[entry], 1.0)


@step
def _charge(sim: Simulation, terms: _Terms, tree: FairTree, job: int, sign: float) -> None:
    charge(tree, terms.groups[terms.ageing[job]].association, sign * sim.demand[job, 0], sim.clock[0].now)


@step
def _set_offsets(queue: Queue, terms: _Terms, tree: FairTree, pool: int, now: float) -> None:
    """Make each key and offset add up to `per_second * now` less the job's priority."""
    subqueue = first_occupied(queue, pool)
    while subqueue != NO_SUBQUEUE:
        group = terms.groups[subqueue]
        full_age = terms.per_second * (now - terms.max_age) if group.is_aged else 0.0
        fair_share = terms.fair_share_weight * tree.associations[group.association].factor
        set_offset(queue, subqueue, full_age - fair_share)
        subqueue = next_occupied(queue, subqueue)
