"""What the learned policies see and earn."""

import numpy as np
import pytest
from edge_cases import tasks

from schedlab.edge.rl.episodes import OVER, Episodes, linearize
from schedlab.edge.setup import new_state
from schedlab.platforms.continuum import Continuum
from schedlab.workload.table import Workload

PLATFORM = Continuum(nodes=[{"cpu": 4}, {"cluster": "cloud", "cpu": 4, "speed": 2}])
CLOUD, EDGE = np.eye(2)  # scores that choose it


def episode(table, order="arrival", seed=0):
    state = linearize(new_state(Workload(table), PLATFORM), order, seed)
    return Episodes([state], PLATFORM), state


def observations(table):
    episodes, seen = episode(table)[0], []
    while episodes.buffers.cluster[0] != OVER:
        seen.append(episodes.buffers.observation[0].copy())
        episodes.step()
    return np.array(seen)


def test_rewards_of_a_hand_worked_chain():
    episodes, rewards = episode(tasks({"runtime": 4}, {"runtime": 6, "parents": [0]}))[0], []
    for scores in (EDGE, CLOUD):
        episodes.buffers.scores[0] = scores
        episodes.step()
        rewards.append(episodes.buffers.reward[0])
    # 0.2 s of delay and 4 s in the cluster; then 2 s and 3 s in the cloud, which ends the workflow at 9.2 s.
    assert rewards == pytest.approx([1 - 4.2 / 10 + 0.01, 1 - 5 / 10 + 1 / (1 + 9.2 / 10)])


def test_the_longest_critical_path_goes_first_except_in_the_ablation():
    table = tasks({"runtime": 9}, {"runtime": 5}, {"runtime": 5, "parents": [1]}).assign(workflow=0)
    first = {
        order: {episode(table, order, seed)[1].clock["task"][0] for seed in range(10)}
        for order in ("arrival", "random")
    }
    assert first == {"arrival": {1}, "random": {0, 1}}


def test_no_feature_grows_with_the_number_of_workflows():
    seen = observations(tasks(*({"submit": 100 * turn} for turn in range(500))))
    np.testing.assert_array_equal(seen[1], seen[-1])


def test_an_observation_shows_the_estimate_and_not_the_runtime():
    first = [observations(tasks({"runtime": r, "estimate": e}))[0] for r, e in ((1, 5), (9, 5), (9, 6))]
    assert np.array_equal(first[0], first[1]) and not np.array_equal(first[1], first[2])
