from pathlib import Path

import numpy as np
import pytest
import tiny_problem as tiny
import torch
from edge_cases import tasks

from schedlab import InputError
from schedlab.edge.setup import new_state
from schedlab.learn import trajectories
from schedlab.learn.training.imitation import imitation_loss
from schedlab.learn.training.windows import Windows
from schedlab.learn.trajectories import read_trajectories, record, return_to_go, write_trajectories
from schedlab.workload.table import Workload

SAMPLE = Path(__file__).parents[1] / "samples/trajectories_v1.parquet"
NO_ACTION = 2


@pytest.fixture
def crowded(trained):
    """Three tasks that each fill one of the two nodes."""
    state = new_state(Workload(tasks(*[{"cpu": 64}] * 3)), tiny.PLATFORM)
    return record([state], tiny.PLATFORM, trained / "ac", 0.5)


def test_return_to_go_of_a_hand_worked_case():
    rewards, starts, means = np.array([4.0, 0, 2, 8]), np.array([0, 3]), np.array([2.0, 2, 2, 4])
    # Backwards: (2 + 2) / 2, (0 + 2) / 2, (4 + 1) / 2; and in the second trajectory (8 + 4) / 2.
    assert return_to_go(rewards, starts, means, 0.5).tolist() == [2.5, 1, 2, 6]


def test_a_blocked_step_is_kept_and_labelled(crowded):
    assert crowded.blocked.tolist() == [False, False, True, False]
    assert crowded.mask.sum(axis=1).tolist() == [2, 1, 0, 1]
    assert (crowded.action[2], crowded.reward[2]) == (NO_ACTION, -1)
    assert crowded.previous_action.tolist() == [NO_ACTION, *crowded.action[:-1]]


def test_a_window_is_consecutive_steps_after_blanks(crowded):
    batch = Windows(crowded, 3, torch.device("cpu")).draw(50, np.random.default_rng(0))
    padded = np.vstack([np.zeros((2, crowded.observation.shape[1]), np.float32), crowded.observation])
    expected = {padded[first : first + 3].tobytes() for first in range(4)}
    assert {window.numpy().tobytes() for window in batch.observation} == expected


def test_blocked_steps_stay_out_of_the_loss(crowded):
    batch = Windows(crowded, 4, torch.device("cpu")).draw(20, np.random.default_rng(0))
    choices = batch.mask.sum(dim=-1)
    loss, _ = imitation_loss(lambda *inputs: torch.zeros(batch.mask.shape), batch)
    assert loss == pytest.approx(choices[choices > 0].log().mean())  # of an even guess among free nodes


def test_stored_trajectories_come_back_whole(crowded, tmp_path):
    write_trajectories(crowded, "random", tmp_path / "steps.parquet")
    read, order = read_trajectories(tmp_path / "steps.parquet")
    assert order == "random"
    np.testing.assert_equal(read._asdict(), crowded._asdict())


def test_the_sample_of_format_1_opens():
    steps, order = read_trajectories(SAMPLE)
    assert (order, steps.observation.shape, steps.starts.tolist()) == ("arrival", (150, 24), [0, 50, 100])
    assert steps.mask[np.arange(150), steps.action].all()


def test_a_newer_format_is_refused(crowded, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(trajectories, "FORMAT_VERSION", 2)
        write_trajectories(crowded, "arrival", tmp_path / "steps.parquet")
    with pytest.raises(InputError, match="version 2"):
        read_trajectories(tmp_path / "steps.parquet")
