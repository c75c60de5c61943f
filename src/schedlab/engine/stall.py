"""The error of a simulation that runs out of events while a task still waits."""

from schedlab.base.errors import InputError
from schedlab.workload.table import Workload


def never_starts(workload: Workload, task: int, policy: str = "the policy") -> InputError:
    return workload.fault(task, f"never starts: {policy} lets it wait when no event is left to come")
