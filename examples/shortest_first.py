"""A queue order, for either simulator: the shortest estimate first, with a bonus for having waited."""

from schedlab import Policy


class ShortestFirst(Policy):
    def order(self, task, now):
        return task.estimate + 0.1 * task.submit
