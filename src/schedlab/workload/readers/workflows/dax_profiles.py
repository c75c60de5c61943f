"""A DAX job's runtime and demands, from wherever Pegasus looks for them."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from schedlab.base.errors import InputError
from schedlab.workload.readers.workflows.dag import Task

Profiles = dict[str, str]  # by `namespace.key`. Attributes, in which generators give figures, go by name

# The first that is given counts. Pegasus uses its own keys only where those of HTCondor or Globus are unset.
_RUNTIME = ("runtime", "pegasus.runtime", "pegasus.job.runtime", "metadata.runtime")
_LIMIT_IN_MINUTES = ("globus.maxwalltime", "pegasus.maxwalltime")
_CORES = (
    *("cores", "condor.request_cpus", "globus.count"),
    *("pegasus.cores", "pegasus.pmc_request_cpus", "metadata.cores"),
)
_NODES = ("globus.hostcount", "pegasus.nodes")
_CORES_PER_NODE = ("globus.xcount", "pegasus.ppn")
_GPUS = ("condor.request_gpus", "pegasus.gpus")
_MIB = ("condor.request_memory", "globus.totalmemory", "pegasus.memory", "pegasus.pmc_request_memory")
_MIB_PER_CORE = ("globus.maxmemory",)

_AMOUNT = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?) *(?:([kmgt])i?b?)?", re.I)
_UNITS = {"k": 2**-10, "m": 1, "g": 2**10, "t": 2**20}


def profiles_of(element: Element) -> Profiles:
    profiles = dict(element.attrib)
    for part in element:
        if part.tag in ("profile", "metadata") and part.text:
            namespace = part.get("namespace", "pegasus") if part.tag == "profile" else "metadata"
            profiles[f"{namespace}.{part.get('key')}".lower()] = part.text
    return profiles


def apply_profiles(path: Path, task: Task, profiles: Profiles) -> None:
    """Give the task its runtime, cores, memory and GPUs."""

    def first(keys: tuple[str, ...]) -> float | None:
        for key in keys:
            if not (text := profiles.get(key, "").strip()):
                continue
            found = _AMOUNT.fullmatch(text)
            if found and (key in _MIB or not found[2]) and (key in _RUNTIME or float(found[1]) >= 0):
                return float(found[1]) * _UNITS[(found[2] or "m").lower()]
            if found or not key.startswith("condor."):
                problem = f"has {key} {text[:40]}: give a number, zero or more"
                raise InputError(f"{path.name}: task {task.id} {problem}")
            task.repairs.add(f"HTCondor expression for {key.removeprefix('condor.')} skipped")
        return None

    runtime = first(_RUNTIME)
    if runtime is None and (limit := first(_LIMIT_IN_MINUTES)) is not None:
        runtime = 60 * limit
        task.repairs.add("no runtime, so the time limit")
    if runtime and runtime < 0:
        runtime = 0.0
        task.repairs.add("negative runtime taken as zero")
    cores = first(_CORES)
    if cores is None:
        cores = (first(_NODES) or 1) * (first(_CORES_PER_NODE) or 1)
    demands = {"memory": (first(_MIB) or cores * (first(_MIB_PER_CORE) or 0)) / 1024, "gpu": first(_GPUS)}
    task.runtime, task.cpu = runtime, cores
    task.demands = {name: amount for name, amount in demands.items() if amount}
