import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tiny_problem as tiny
from edge_cases import random_case

from schedlab import InputError, simulate
from schedlab.edge.rl.episodes import OVER, Episodes
from schedlab.edge.setup import new_state
from schedlab.learn.eager import eager_masters
from schedlab.runtime.model_folder import read_card
from schedlab.runtime.network import open_network
from schedlab.runtime.placement import masters
from schedlab.workload.table import Workload

SAMPLES = Path(__file__).parents[1] / "samples/models_v1"


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SAMPLES / "udc", tmp_path / "udc")


@pytest.mark.parametrize("policy", ["ac", "udc", "dt", "dos_plus"])
def test_the_samples_of_format_1_still_take_the_best_action(policy):
    table = tiny.workload(1)
    assert simulate(table, SAMPLES / policy, tiny.PLATFORM)["node"].tolist() == tiny.best_nodes(table)


def test_scheduling_never_imports_torch(tmp_path):
    tiny.workload(1).drop(columns="parents").to_csv(tmp_path / "tasks.csv", index=False)
    code = f"""
import sys, schedlab
for policy in ("udc", "dos_plus"):
    schedule = schedlab.simulate("tasks.csv", "{SAMPLES}/" + policy, {tiny.PLATFORM.model_dump()})
print(len(schedule), "onnxruntime" in sys.modules, "torch" in sys.modules)"""
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "300 True False\n"
    )


@pytest.mark.parametrize("policy", ["ac", "udc", "dt"])
def test_a_deployed_master_scores_as_the_eager_one_from_its_first_decision(policy):
    folder = SAMPLES / policy
    episodes = Episodes([new_state(Workload(tiny.workload(1, 20)), tiny.PLATFORM)], tiny.PLATFORM)
    [deployed] = masters(open_network(folder), read_card(folder), episodes.buffers)
    [eager] = eager_masters(folder, episodes.buffers, tiny.network(policy))
    for _ in range(20):
        eager()
        expected, episodes.buffers.scores[:] = episodes.buffers.scores.copy(), np.nan
        deployed()
        np.testing.assert_allclose(episodes.buffers.scores, expected, atol=1e-4)
        episodes.step()


def test_a_masked_node_is_never_chosen_whatever_its_score():
    refused = 0
    for seed in range(10):
        table, platform = random_case(seed)
        episodes = Episodes([new_state(Workload(table), platform)], platform)
        buffers = episodes.buffers
        while buffers.cluster[0] != OVER:
            mask = buffers.mask[0].copy()
            buffers.scores[0] = np.where(mask, [-np.inf, np.nan, 0][seed % 3], np.inf)
            episodes.step()
            assert mask[buffers.action[0]] if mask.any() else buffers.action[0] == len(mask)
            refused += mask.any() and not mask.all()
    assert refused > 50


def test_a_model_says_that_it_was_not_trained_for_a_platform():
    for platform in ("default", tiny.PLATFORM.model_copy(update={"cloud_delay": 1})):
        with pytest.raises(InputError, match=r"not trained for this platform.*schedlab run"):
            simulate(tiny.workload(1), SAMPLES / "udc", platform)


def test_dos_plus_takes_any_platform():
    for seed in range(20):
        table, platform = random_case(seed)
        assert simulate(table, SAMPLES / "dos_plus", platform)["id"].tolist() == table["id"].tolist()


def test_a_newer_format_is_refused(model):
    (model / "model.json").write_text(json.dumps({"format_version": 3, "unheard_of": 1}))
    with pytest.raises(InputError, match="version 3"):
        simulate(tiny.workload(1), model, tiny.PLATFORM)


@pytest.mark.parametrize("file", ["model.json", "model.onnx"])
def test_a_cut_file_is_named(model, file):
    (model / file).write_bytes((model / file).read_bytes()[:100])
    with pytest.raises(InputError, match=f"{file} cannot be"):
        simulate(tiny.workload(1), model, tiny.PLATFORM)


def test_pickled_weights_are_not_loaded(model):
    np.savez(model / "weights.npz", taps=np.array([{}], object))
    episodes = Episodes([new_state(Workload(tiny.workload(1)), tiny.PLATFORM)], tiny.PLATFORM)
    with pytest.raises(ValueError, match="allow_pickle=False"):
        eager_masters(model, episodes.buffers, tiny.network("udc"))
