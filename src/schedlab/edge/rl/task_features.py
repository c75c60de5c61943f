"""What is known of a task once its workflow has arrived, scaled to about -2 to 2."""

import numpy as np

from schedlab.base.compiled import kernel
from schedlab.edge.state import State

FEATURES = (
    "cpu",
    "estimate",
    "critical_path",  # from its start to its workflow's end
    "slack",  # 0 on its workflow's critical path, and up to 2 far off it
    "work",  # of its workflow
    "width",  # the cores of its workflow's tasks, averaged by their work
)


def task_features(state: State) -> np.ndarray:
    """[task, feature]. A row depends on estimates within the task's own workflow, and on nothing else."""
    features = _raw_features(state)
    slack = features[:, FEATURES.index("slack")].copy()
    np.log(features + np.array([0.01, 1, 1, 1, 1, 0.01], np.float32), out=features)
    features -= np.array([1, 4, 4, 0, 7, 2], np.float32)
    features /= np.array([1, 2, 2, 1, 2, 1], np.float32)
    features[:, FEATURES.index("slack")] = 2 * slack
    return features


@kernel
def _raw_features(state: State) -> np.ndarray:
    lead = np.zeros(len(state.tasks))  # the longest path to each task's start
    longest, weighted_cores = np.zeros(len(state.workflows)), np.zeros(len(state.workflows))
    for row in state.topological:
        task = state.tasks[row]
        for edge in state.edges[task.first_parent : task.end_parent]:
            lead[row] = max(lead[row], lead[edge.parent] + state.tasks[edge.parent].estimate)
        longest[task.workflow] = max(longest[task.workflow], task.critical_path)
        weighted_cores[task.workflow] += task.cpu * task.cpu * task.estimate
    features = np.empty((len(state.tasks), len(FEATURES)), np.float32)
    for row, task in enumerate(state.tasks):
        path, work = longest[task.workflow], state.workflows[task.workflow].work_left
        slack = max(0.0, 1 - (lead[row] + task.critical_path) / path) if path else 0.0
        width = weighted_cores[task.workflow] / work if work else 0.0
        for index, value in enumerate((task.cpu, task.estimate, task.critical_path, slack, work, width)):
            features[row, index] = value
    return features
