"""A trace on a cloud-edge platform: what of it can run there, and its scenarios."""

import numpy as np
import pandas as pd

from schedlab.engine.timeline import SLACK
from schedlab.platforms.continuum import Continuum
from schedlab.platforms.unused import unused_on_continuum
from schedlab.workload.origin import Origin, with_notes
from schedlab.workload.readers.logs import nothing_left
from schedlab.workload.scenario import Trace, part, with_services
from schedlab.workload.table import Workload
from schedlab.workload.unfit import LOGS, leave_out

_SPOKEN = {"gpu": "GPUs", "io": "disk I/O", "network": "network capacity"}


def workload_on(table: pd.DataFrame, platform: Continuum) -> Workload:
    """A trace or log loses the workflows that some cluster could not run, as any may become their home."""
    table = with_services(table)
    workload = Workload(with_notes(table, unused_on_continuum(table, platform)))
    lacking = platform.lacks(workload)
    if workload.origin.format not in LOGS:
        for resource, tasks in lacking.items():
            raise workload.fault(
                int(tasks.argmax()),
                f"needs {resource}, and no node has {_SPOKEN[resource]}: cloud-edge nodes offer cores and "
                f"memory alone. Run a batch policy on a pool with {resource}, or take out that demand.",
            )
        return workload
    faults = {f"a task that needs {_SPOKEN[resource]}": tasks for resource, tasks in lacking.items()}
    faults["a task that fits no node"] = ~_fits_from_every_cluster(workload, platform)
    if not any(map(np.any, faults.values())):
        return workload
    kept = leave_out(workload, faults)
    if kept.empty:
        raise nothing_left(workload.origin.name, "workflows", Origin.of(kept).left_out)
    return Workload(kept)


def trace_on(workload: Workload, platform: Continuum, start: float, end: float) -> Trace:
    """The part of a workload between two fractions of the way through it."""
    kept = Workload(part(workload, start, end))
    return Trace(kept, platform.power, platform.demands(kept)[0])


def _fits_from_every_cluster(workload: Workload, platform: Continuum) -> np.ndarray:
    (cpu, memory), (service, _, hosted) = platform.demands(workload), platform.hosts(workload)
    sites, capacity = platform.sites, platform.capacity
    fits = np.zeros((platform.clusters + 1, len(workload)), bool)
    for node in np.argsort(sites):  # the cloud first, in the last row: it usually takes every task
        cores, gib = capacity[node] + SLACK
        fits[sites[node]] |= hosted[:, node][service] & (cpu <= cores) & (memory <= gib)
        if fits[-1].all():
            break
    return fits[-1] | fits[:-1].all(axis=0)
