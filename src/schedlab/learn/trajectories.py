"""The expert's decisions, as a sequence per cluster master (DOS, sections 3.2 and 4.3.2)."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from schedlab.base.compiled import kernel
from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write, check_version
from schedlab.edge.rl.episodes import OVER, Episodes, linearize
from schedlab.edge.rl.reward import Reward
from schedlab.edge.state import State
from schedlab.learn.settings import TrajectorySettings
from schedlab.learn.training.scenarios import Disturbance, TrainingScenarios
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.model_folder import read_card
from schedlab.runtime.network import decider, open_network

FORMAT_VERSION = 1


class Trajectories(NamedTuple):
    """A row per step. Those of one master in one episode stand together, in order."""

    episode: np.ndarray
    cluster: np.ndarray
    observation: np.ndarray  # [step, feature]
    mask: np.ndarray  # [step, action]
    previous_action: np.ndarray
    action: np.ndarray  # one past the last action where the step was blocked
    blocked: np.ndarray
    reward: np.ndarray
    return_to_go: np.ndarray

    @property
    def starts(self) -> np.ndarray:
        return _starts(self.episode, self.cluster)


def collect(
    table: pd.DataFrame,
    platform: Continuum,
    expert: Path,
    settings: TrajectorySettings,
    order: str,
    seed: int,
    path: Path,
    *,
    disturb: Disturbance | None = None,
) -> None:
    """Run the frozen expert on training scenarios, with ready tasks in `order`, and store what it did."""
    states = TrainingScenarios(table, platform, disturb).training(settings, np.random.default_rng([seed, 5]))
    states = [linearize(state, order, seed + index) for index, state in enumerate(states)]
    write_trajectories(record(states, platform, expert, settings.decay), order, path)


def record(states: list[State], platform: Continuum, expert: Path, decay: float) -> Trajectories:
    """Every episode runs to its end: the simulator has no step limit, so none needs to be filtered out."""
    rewarded = read_card(expert).settings["expert"]
    episodes = Episodes(states, platform, Reward(*(rewarded[name] for name in Reward._fields)))
    buffers, seen, done = episodes.buffers, [], []
    decide = decider(open_network(expert), {"observation": buffers.observation, "logits": buffers.scores})
    while buffers.cluster.max() != OVER:
        seen.append(
            [
                column.copy()
                for column in (buffers.cluster, buffers.observation, buffers.mask, buffers.previous_action)
            ]
        )
        decide()
        episodes.step()
        done.append([buffers.action.copy(), buffers.reward.copy()])

    cluster, *columns = (
        np.concatenate(column) for column in (*zip(*seen, strict=True), *zip(*done, strict=True))
    )
    episode, taken = np.arange(len(cluster)) % len(states), np.flatnonzero(cluster != OVER)
    taken = taken[np.lexsort((cluster[taken], episode[taken]))]
    episode, cluster, observation, mask, previous, action, reward = (
        column[taken] for column in (episode, cluster, *columns)
    )
    mean_reward = (np.bincount(episode, reward) / np.bincount(episode))[episode]
    returns = return_to_go(reward, _starts(episode, cluster), mean_reward, decay)
    return Trajectories(
        episode, cluster, observation, mask, previous, action, action == episodes.actions, reward, returns
    )


@kernel
def return_to_go(reward: np.ndarray, starts: np.ndarray, mean_reward: np.ndarray, decay: float) -> np.ndarray:
    """`G = (1 - decay) r + decay G'`, back from the episode's mean reward.

    The paper's plain sum grows with the number of workflows, so no one value would serve every scale.
    """
    returns, end = np.empty_like(reward), len(reward)
    for start in starts[::-1]:
        following = mean_reward[start]
        for step in range(end - 1, start - 1, -1):
            returns[step] = following = (1 - decay) * reward[step] + decay * following
        end = start
    return returns


def write_trajectories(trajectories: Trajectories, order: str, path: Path) -> None:
    columns = {
        name: values
        if values.ndim == 1
        else pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
        for name, values in trajectories._asdict().items()
    }
    about = json.dumps({"format_version": FORMAT_VERSION, "order": order})
    with atomic_write(path) as draft:
        pq.write_table(pa.table(columns, metadata={"schedlab_trajectories": about}), draft)


def read_trajectories(path: Path) -> tuple[Trajectories, str]:
    """With the order in which they were collected."""
    try:
        table = pq.read_table(path)
        about = json.loads((table.schema.metadata or {})[b"schedlab_trajectories"])
    except (OSError, KeyError, pa.ArrowInvalid) as error:
        raise InputError(f"{path} holds no trajectories: {error}") from None
    check_version(path, about["format_version"], FORMAT_VERSION)
    return Trajectories(*(_to_numpy(table[name].combine_chunks()) for name in Trajectories._fields)), about[
        "order"
    ]


def _to_numpy(column: pa.Array) -> np.ndarray:
    if pa.types.is_fixed_size_list(column.type):
        return _to_numpy(column.flatten()).reshape(len(column), -1)
    return column.to_numpy(zero_copy_only=False)


def _starts(episode: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """The first row of each trajectory."""
    return np.flatnonzero(np.diff(episode, prepend=-1) | np.diff(cluster, prepend=-1))
