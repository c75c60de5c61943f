"""A placement rule: stay in the cluster unless the cloud finishes at least ten seconds sooner."""

from schedlab import Policy


class EdgeFirst(Policy):
    def place(self, task, nodes, now):
        return min(nodes, key=lambda node: node.finish + (10 if node.cloud else 0))
