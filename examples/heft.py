"""HEFT (Topcuoglu, Hariri and Wu, IEEE TPDS 13(3), 2002), written with the planning hook."""

from statistics import fmean

from schedlab import Policy


class MyHeft(Policy):
    def plan(self, workflow, calendar):
        rank = {}
        for task in reversed(workflow.tasks):
            paths = [delay + rank[child] for child, delay in workflow.children[task].items()]
            rank[task] = fmean(calendar.durations(task)) + max(paths, default=0)
        for task in sorted(workflow.tasks, key=rank.get, reverse=True):  # ties keep parents first
            calendar.reserve(task, min(calendar.slots(task), key=lambda slot: slot.finish))
