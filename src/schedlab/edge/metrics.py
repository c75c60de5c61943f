"""What a cloud-edge schedule achieved, and the best that any could."""

import numpy as np
import pandas as pd

from schedlab.base.compiled import kernel
from schedlab.edge.model import duration, edge_delay, input_delay, permitted_range
from schedlab.edge.setup import new_state
from schedlab.edge.state import State
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload


def makespans(workload: Workload, finish: np.ndarray) -> np.ndarray:
    """Each workflow's time from its arrival to its last finish."""
    last = np.zeros(len(workload.arrival))
    np.maximum.at(last, workload.workflow, finish)
    return last - workload.arrival


def metrics(
    workload: Workload, platform: Continuum, schedule: pd.DataFrame, bound: float
) -> dict[str, float]:
    """Of a validated schedule in the workload's row order. `end_time` counts from the first arrival."""
    finish = schedule["finish"].to_numpy()
    spans, end_time = makespans(workload, finish), finish.max() - workload.arrival.min()
    return {
        "workflows": len(spans),
        "mean_makespan": spans.mean(),
        "p99_makespan": np.percentile(spans, 99),
        "max_makespan": spans.max(),
        "lower_bound": bound,
        "end_time": end_time,
        "blocked_steps": int(schedule["blocked"].sum()),
        "throughput": len(spans) / end_time if end_time else np.nan,
        "cloud_share": (platform.sites[schedule["node"]] < 0).mean(),
    }


def lower_bound(workload: Workload, platform: Continuum, seed: int) -> float:
    """Mean makespan with each workflow alone, no node ever full, and each parent placed for its child."""
    state = new_state(workload, platform, seed)
    finish = np.full((len(workload), state.admits.sum(axis=0).max()), np.inf)
    _fill_earliest_finishes(state, finish)
    return float(makespans(workload, finish.min(axis=1)).mean())


@kernel
def _fill_earliest_finishes(state: State, finish: np.ndarray) -> None:
    """`finish` is [task, choice among its nodes]."""
    on_node = np.full(len(state.nodes), np.inf)  # one parent's finishes
    for row in state.topological:
        task = state.tasks[row]
        for choice, position in enumerate(permitted_range(state, row)):
            first_input = input_delay(state, task, state.nodes[state.permitted[position]].cloud, True)
            finish[row, choice] = task.submit + (first_input if task.first_parent == task.end_parent else 0.0)
        for edge in state.edges[task.first_parent : task.end_parent]:
            at_edge = in_cloud = np.inf
            for choice, position in enumerate(permitted_range(state, edge.parent)):
                node = state.permitted[position]
                on_node[node] = finish[edge.parent, choice]
                if state.nodes[node].cloud:
                    in_cloud = min(in_cloud, on_node[node])
                else:
                    at_edge = min(at_edge, on_node[node])
            for choice, position in enumerate(permitted_range(state, row)):
                node = state.permitted[position]
                cloud = state.nodes[node].cloud
                from_edge = at_edge + edge_delay(state, edge, False, cloud, True)
                from_cloud = in_cloud + edge_delay(state, edge, True, cloud, True)
                finish[row, choice] = max(finish[row, choice], min(on_node[node], from_edge, from_cloud))
            for position in permitted_range(state, edge.parent):
                on_node[state.permitted[position]] = np.inf
        for choice, position in enumerate(permitted_range(state, row)):
            finish[row, choice] += duration(state, row, state.permitted[position])
