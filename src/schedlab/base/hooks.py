"""The class that users subclass to write a policy in Python."""

from operator import attrgetter
from typing import Any

_FINISH = attrgetter("finish")


class Policy:
    """Override any of the three hooks; `docs/policies.md` describes their arguments.

    `order` and `place` serve both simulators, and `plan` the cloud-edge one. A hook that is left alone
    keeps its default: first come first served, on the node that finishes the task earliest. One that is
    overridden can still have that default from `super()`.
    """

    def order(self, task: Any, now: float) -> float:
        """The task's key, asked once when it becomes ready. Lower keys are offered first."""
        return task.fcfs_key

    def place(self, task: Any, nodes: list[Any], now: float) -> Any:
        """One of `nodes`, which all have room for the task now, or None to let it wait."""
        return min(nodes, key=_FINISH)

    def plan(self, workflow: Any, calendar: Any) -> None:
        """Reserve a node and a start in `calendar` for each task of a workflow that has just arrived."""
        for task in workflow.tasks:
            if not calendar.is_booked(task):
                calendar.reserve(task, min(calendar.slots(task), key=_FINISH))


def overrides(policy: Policy | type[Policy], hook: str) -> bool:
    """Whether the policy has its own version of a hook."""
    return getattr(policy if isinstance(policy, type) else type(policy), hook) is not getattr(Policy, hook)
