"""A job's cores, memory and GPUs. What it was allocated goes before what it requested."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from schedlab.workload.parsing import cells
from schedlab.workload.readers.sacct.records import Records

_POWERS = {"K": 2.0**10, "M": 2.0**20, "G": 2.0**30, "T": 2.0**40, "P": 2.0**50}
_NONSENSE_GIB = 2.0**20  # ReqMem can have one of Slurm's flag bits set
# As in gres/gpu=2, gres/gpu:a100=2, gres:gpu:2, gpu:a100:2(IDX:0-1) and gpu. Some versions print the number
# by which Slurm knows the name.
_GPUS = re.compile(
    r"(?:^|,)(?:PER_NODE:|PER_JOB:)?(?:gres[/:])?(?:gpu|7696487)"
    r"(?::(?P<type>[^,:=(]+))??(?:[:=](?P<count>\d+))?(?=$|[,(])"
)


def read_resources(log: Records) -> dict[str, pd.Series]:
    """The columns `cpu`, `memory`, `gpu` and `node_count`, for the whole job. NaN is unknown."""
    cpu = _count(log, "cpu", ("alloctres", "alloccpus", "ncpus", "reqtres", "reqcpus"))
    node_count = _count(log, "node", ("alloctres", "allocnodes", "nnodes", "reqtres", "reqnodes"))
    nodes = node_count.fillna(1)
    gpus = ("alloctres", "allocgres", "reqtres", "reqgres", "tresperjob", "trespernode")
    return {
        "cpu": cpu,
        "memory": _first(log, _memories(log, cpu, nodes)),
        "gpu": _first(log, (_gpus(log[field], nodes) for field in gpus if field in log)),
        "node_count": node_count,
    }


def _first(log: Records, sources: Iterable[pd.Series]) -> pd.Series:
    """Each job's value from the first source that has one. No more sources are read than that takes."""
    values = pd.Series(np.nan, log.lines)
    for source in sources:
        if not (values := values.fillna(source)).hasnans:
            break
    return values


def _cells(log: Records, field: str, resource: str) -> pd.Series:
    """A field, or one resource of a field such as `cpu=4,mem=16G`."""
    if not field.endswith("tres"):
        return log[field]
    return cells.extract(log[field], f"(?:^|,){resource}=(?P<it>[^,]+)")["it"].astype("str").rename(resource)


def _count(log: Records, resource: str, fields: tuple[str, ...]) -> pd.Series:
    def read(text: pd.Series) -> pd.Series:
        count = cells.numbers(text)
        if count.count() < text.count():  # 2K for 2048, or the least of a range
            parts = cells.extract(text, r"^(?P<amount>[\d.]+)(?P<unit>[KM]?)(?:-[\d.KM]+)?$").astype("str")
            count = count.fillna(
                (cells.numbers(parts["amount"]) * parts["unit"].map(_POWERS).fillna(1)).round()
            )
        return log.checked(text, count, "a number").where(count > 0)

    return _first(log, (read(_cells(log, field, resource)) for field in fields if field in log))


def _memories(log: Records, cpu: pd.Series, nodes: pd.Series) -> Iterable[pd.Series]:
    """GiB. Before Slurm 21.08 ReqMem is per core or node, and so follows the allocation, unlike ReqTRES."""

    def read(field: str) -> tuple[pd.Series, pd.Series]:
        text = _cells(log, field, "mem")
        parts = cells.extract(text, r"^(?P<amount>[\d.]+)(?P<unit>[KMGTP]?)(?P<per>[nc?]?)$").astype("str")
        amount = cells.numbers(parts["amount"]) * parts["unit"].fillna("M").map(_POWERS) / _POWERS["G"]
        amount = log.checked(text, amount, "a size such as 16G").where(amount < _NONSENSE_GIB)
        return amount, cpu.where(parts["per"] == "c", nodes.where(parts["per"] == "n"))

    yield read("alloctres")[0]
    amount, copies = read("reqmem")
    yield (amount * copies).where(amount > 0)
    yield read("reqtres")[0].where(log["alloctres"].isna())  # else Slurm does not allocate memory there
    yield amount


def _gpus(lists: pd.Series, nodes: pd.Series) -> pd.Series:
    lists = lists[lists.str.contains("gpu|7696487")]
    gpus = lists.map({listed: _gpus_in(listed) for listed in lists.unique()}).astype(float)
    per_node = lists.str.contains("PER_NODE:") | (lists.name == "trespernode")
    return gpus * nodes[lists.index].where(per_node, 1)


def _gpus_in(listed: str) -> float:
    """Slurm lists the total as well as each type, unless it is set to track only types."""
    entries = [(found["type"], float(found["count"] or 1)) for found in _GPUS.finditer(listed)]
    total, typed = (sum(count for type, count in entries if bool(type) is named) for named in (False, True))
    return max(total, typed) if entries else np.nan
