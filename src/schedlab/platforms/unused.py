"""Notes on what a table and a platform say to no effect, and errors for names that are misspelt."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from schedlab.base.errors import InputError
from schedlab.platforms.continuum import Continuum
from schedlab.platforms.pools import ANY_PARTITION, Pools
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.columns import labels_in
from schedlab.workload.parsing.lists import flatten
from schedlab.workload.table import COST_PREFIX, RESOURCES


def unused_on_pools(table: pd.DataFrame, pools: Pools) -> Iterator[str]:
    pool = pools.pool_of(table)
    for index, (name, capacity) in enumerate(pools.pools.items()):
        unlimited = [resource for resource in RESOURCES if getattr(capacity, resource) is None]
        if ignored := [resource for resource in unlimited if _demands(table, resource)[pool == index].any()]:
            yield f"The pool {name} has no capacity for {_list(ignored)}, so that demand is ignored there."
    if len(pools.pools) > 1 or "partition" in table:  # else the one pool serves all, whatever its name
        named = {partition for name, p in pools.pools.items() for partition in p.partitions or [name]}
        if absent := _unmatched(table, "partition", named - {ANY_PARTITION}):
            yield f"No job is in these partitions of the platform: {_list(absent)}."
    background = pools.background
    if background and background.changed("peak") and (idle := background.peak.keys() - pools.resources):
        yield f"No pool has a capacity for {_list(idle)}, so its background load has no effect."
    costs = [column for column in map(str, table) if column.startswith(COST_PREFIX)]
    columns = [column for column in ("service", "home", *costs) if column in table and table[column].count()]
    if "parent_bytes" in table and pd.to_numeric(flatten(table["parent_bytes"])[1], errors="coerce").any():
        columns.append("parent_bytes")
    if columns:
        yield f"The batch simulator has no nodes, so it ignores {_list(columns)}."


def unused_on_continuum(table: pd.DataFrame, platform: Continuum) -> Iterator[str]:
    if platform.one_task_per_node:
        ignored = [name for name in RESOURCES if (_demands(table, name) > (name == "cpu")).any()]
        if ignored or any(node.cpu or node.memory for node in platform.nodes):
            what = _list(ignored) or "cpu, memory"
            yield f"Each node runs one task at a time, so demands and capacities are ignored: {what}."
    if platform.services:
        _unmatched(table, "service", platform.services)
        if unnamed := labels_in(table, "service") - set(platform.services):
            yield f"No node lists the service {_list(unnamed)}, so only nodes without a list may run it."
    if not platform.cold_start:
        yield from platform.without_effect("cold_start is 0", "keep_alive")
    if platform.sites.min() >= 0:
        yield from platform.without_effect("no node is in the cloud", "cloud_delay")
    if len(labels_in(table, "partition")) > 1:
        yield "The cloud-edge simulator has no partitions, so a task may run on any node."


def _demands(table: pd.DataFrame, resource: str) -> np.ndarray:
    if resource not in table:
        return np.zeros(len(table))
    return pd.to_numeric(table[resource], errors="coerce").to_numpy(np.float64, na_value=0)


def _unmatched(table: pd.DataFrame, column: str, names: Iterable[str]) -> set[str]:
    """The platform's names that no task has. One that is nearly a task's own must be a slip."""
    labels, names = labels_in(table, column), set(names)
    for name in sorted(names - labels):
        if meant := [label for label in sorted(labels - names) if _alike(name, label)]:
            raise InputError(
                f"{Origin.of(table).name}: nothing has the platform's {column} {name}, and the platform "
                f"lacks the file's {meant[0]}. Spell them alike, or take {name} out of the platform."
            )
    return names - labels


def _alike(one: str, other: str) -> bool:
    """Names that differ in a number, as gpu1 and gpu2 do, are different names."""
    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return same_numbers and SequenceMatcher(a=one.lower(), b=other.lower()).ratio() >= 0.75


def _list(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
