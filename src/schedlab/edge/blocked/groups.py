"""Lays out the groups of a simulation, and the empty trees in which their blocked tasks will wait."""

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel
from schedlab.edge.state import BRANCH, GROUP, NO_ENTRY
from schedlab.engine.heap import ENTRY
from schedlab.engine.records import filled
from schedlab.engine.z_order import SPREAD


def grouped(tasks: np.ndarray, group: np.ndarray, permits: np.ndarray) -> dict[str, np.ndarray]:
    """Put each task in its group, and return the groups' fields of `State`. `permits` is [group, node]."""
    kind, example = _kinds(tasks, group, len(permits))
    owner = group[example]
    order = np.argsort(owner * 2**32 + _z_order(tasks["cpu"][example], tasks["memory"][example]))
    leaves = np.bincount(owner, minlength=len(permits))
    nodes, first_branch = permits.sum(axis=1), _offsets(2 * leaves + 2)
    leaf = np.empty_like(order)
    leaf[order] = (first_branch + leaves - _offsets(leaves))[owner[order]] + np.arange(len(order))
    _join(tasks, group, kind, leaf)

    branches = filled(BRANCH, (2 * leaves + 2).sum(), cpu=np.inf, memory=np.inf, first=NO_ENTRY)
    branches["heap_start"][leaf] = _offsets(np.bincount(kind) + 1)  # a heap needs a spare place
    spans = {"first_node": _offsets(nodes), "end_node": nodes.cumsum()}
    return {
        "groups": filled(GROUP, len(permits), first_branch=first_branch, leaves=leaves, **spans),
        "permitted": np.ascontiguousarray(np.nonzero(permits)[1]),
        "admits": np.ascontiguousarray(permits.T),
        "branches": branches,
        "blocked": np.empty(len(tasks) + len(leaf), ENTRY),
        "to_search": np.empty(len(permits), np.int64),
    }


def _kinds(tasks: np.ndarray, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the tasks by group and demand. Returns each task's number, and a task for each number."""
    kind = group
    if not _are_uniform(tasks, group, groups):
        for demand in ("cpu", "memory"):
            codes, amounts = pd.factorize(tasks[demand])
            kind = kind * len(amounts) + codes
    kind, kinds = pd.factorize(kind, size_hint=64)  # else its hash table is sized for every task
    example = np.empty(len(kinds), np.int64)
    example[kind] = np.arange(len(kind))
    return kind, example


def _z_order(cpu: np.ndarray, memory: np.ndarray) -> np.ndarray:
    """A key under which neighbours are alike in both demands: the bits of their quantiles, interleaved."""
    key = np.zeros(len(cpu), np.int64)
    for shift, demand in enumerate((cpu, memory)):
        _, codes, counts = np.unique(demand, return_inverse=True, return_counts=True)
        quantile = (_offsets(counts) * 2**16 // len(demand))[codes]
        key |= (SPREAD[2, quantile >> 8] << 16 | SPREAD[2, quantile & 255]) << shift
    return key


def _offsets(sizes: np.ndarray) -> np.ndarray:
    return sizes.cumsum() - sizes


@kernel
def _are_uniform(tasks: np.ndarray, group: np.ndarray, groups: int) -> bool:
    """Whether each group has one demand, as it has where tasks are services."""
    latest = np.full(groups, -1)
    for row, task in enumerate(tasks):
        other = latest[group[row]]
        if other >= 0 and (task.cpu != tasks[other].cpu or task.memory != tasks[other].memory):
            return False
        latest[group[row]] = row
    return True


@kernel
def _join(tasks: np.ndarray, group: np.ndarray, kind: np.ndarray, leaf: np.ndarray) -> None:
    for row, task in enumerate(tasks):
        task.group, task.leaf = group[row], leaf[kind[row]]
