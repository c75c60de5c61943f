"""The reward of DOS, section 3.2. Its form is published, and its constants are chosen."""

from typing import NamedTuple

from schedlab.base.compiled import step
from schedlab.edge.state import NO_NODE, State


class Reward(NamedTuple):
    kappa: float = 10.0  # s of computation and communication that cost one point
    phi: float = 0.01  # for staying in the cluster
    completion: float = 1.0  # lambda, for placing a workflow's last task
    penalty: float = 1.0  # for a blocked step, or an infeasible action


@step
def reward_for(state: State, row: int, reward: Reward) -> float:
    """For the decision on a task that has just been committed."""
    task = state.tasks[row]
    if task.node == NO_NODE:
        return -reward.penalty
    earned = (
        1 - (task.finish - task.placed) / reward.kappa + (0.0 if state.nodes[task.node].cloud else reward.phi)
    )
    workflow = state.workflows[task.workflow]
    if workflow.unplaced == 0:
        earned += reward.completion / (1 + (workflow.finish - workflow.arrival) / reward.kappa)
    return earned
