"""Scenarios of a trace on a cloud-edge platform."""

from schedlab.platforms.continuum import Continuum
from schedlab.workload.scenario import Trace, part
from schedlab.workload.table import Workload


def trace_on(workload: Workload, platform: Continuum, start: float, end: float) -> Trace:
    """The part of a workload between two fractions of the way through it."""
    kept = Workload(part(workload, start, end))
    return Trace(kept, platform.power, platform.demands(kept)[0])
