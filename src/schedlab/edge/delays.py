"""How long data takes between two nodes. Kernels call these functions, and so can plain Python."""

from typing import Any

from numba.extending import register_jitable


@register_jitable
def latency(clock: Any, from_cloud: bool, to_cloud: bool) -> float:
    return clock["site_delay"] if from_cloud == to_cloud else clock["cloud_delay"]


@register_jitable
def delay(latency: Any, transfer: Any, jitter: float) -> Any:
    """Of numbers or of arrays. The input of a task without parents has no `transfer`."""
    return (latency + transfer) * jitter
