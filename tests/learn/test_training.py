from functools import partial
from itertools import count
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import tiny_problem as tiny
import torch

from schedlab import simulate
from schedlab.edge.rl.task_features import task_features
from schedlab.edge.setup import new_state
from schedlab.learn.networks.expert import squash, td_advantage, td_target
from schedlab.learn.settings import Episodic
from schedlab.learn.training import imitation
from schedlab.learn.training.distill import distill
from schedlab.learn.training.dos_plus import train_dos_plus
from schedlab.learn.training.expert import train_expert
from schedlab.learn.training.run import TrainingRun
from schedlab.learn.training.scenarios import TrainingScenarios
from schedlab.runtime.model_folder import read_card
from schedlab.runtime.network import open_network
from schedlab.workload.table import Workload


@pytest.mark.parametrize("policy", ["ac", "udc", "dt", "gru"])
def test_the_expert_finds_the_best_action_and_the_students_copy_it(trained, policy):
    unseen = tiny.workload(1)
    assert simulate(unseen, trained / policy, tiny.PLATFORM)["node"].tolist() == tiny.best_nodes(unseen)


def test_the_expert_did_not_start_with_the_answer(trained):
    curve = pd.read_csv(trained / "ac/curve.csv").query("metric == 'validation_makespan'")["value"]
    assert curve.iloc[0] > 1.1 and curve.min() == pytest.approx(1)


def test_the_advantage_is_that_of_equation_7():
    reward, value, following = torch.tensor([1.0, 5.0, 10.0])
    target = td_target(reward, squash(following), torch.tensor(0.9))
    assert td_advantage(target, squash(value)) == pytest.approx(1 + 0.9 * 10 - 5, rel=1e-5)


def test_nothing_is_learned_from_the_later_half():
    table = tiny.workload(0, 100).assign(runtime=np.arange(1.0, 101))
    scenarios, many = (
        TrainingScenarios(table, tiny.PLATFORM),
        Episodic(episodes=20, workflows=30, loads=[0.5]),
    )
    training, validation = (
        set(np.concatenate([state.tasks["runtime"] for state in states]))
        for states in (scenarios.training(many, np.random.default_rng(0)), scenarios.validation(many, 0))
    )
    assert (training, validation) == (set(range(1, 36)), set(range(36, 51)))


def test_dos_plus_keeps_the_network_that_validates_best(trained):
    curve = pd.read_csv(trained / "dos_plus/curve.csv")["value"]
    assert len(curve) == 4 and read_card(trained / "dos_plus").validation_makespan == pytest.approx(
        curve.min()
    )


def test_dos_plus_gives_a_task_terms_that_no_later_arrival_changes(trained):
    def terms(table):
        features = task_features(new_state(Workload(table), tiny.PLATFORM))
        return open_network(trained / "dos_plus", "terms").run(["terms"], {"features": features})[0]

    table = tiny.workload(1)
    np.testing.assert_allclose(terms(table)[:10], terms(table[:10]), atol=1e-5)


@pytest.mark.parametrize("policy", ["ac", "udc", "dos_plus"])
def test_a_training_that_is_cut_short_resumes_and_ends_like_an_unbroken_one(
    trained, policy, tmp_path, monkeypatch
):
    steps = trained / "trajectories.parquet"
    run = TrainingRun(tiny.workload(0), tiny.PLATFORM, 0, tmp_path / "model", tmp_path / "checkpoints")
    train, (owner, name), crash, calls_left = {
        "ac": (partial(train_expert, tiny.EXPERT), (TrainingRun, "save_progress"), 2, 1),
        "dos_plus": (partial(train_dos_plus, tiny.DOS_PLUS), (TrainingRun, "save_progress"), 4, 3),
        "udc": (
            partial(distill, tiny.network("udc"), tiny.MODEL, steps, "udc"),
            (imitation, "imitation_loss"),
            50,
            40,
        ),
    }[policy]
    calls, usual = count(1), getattr(owner, name)

    def crashing(*arguments):
        if next(calls) == crash:
            raise MemoryError
        return usual(*arguments)

    monkeypatch.setattr(owner, name, crashing)
    with pytest.raises(MemoryError):
        train(run)
    assert not (tmp_path / "model").exists()
    train(run)
    assert next(calls) - 1 == crash + calls_left
    for file in ("model.onnx", "model.json", "curve.csv"):
        assert (tmp_path / "model" / file).read_bytes() == (trained / policy / file).read_bytes()


@pytest.mark.parametrize(("generation", "expected"), [(6, "32-true"), (7, "32-true"), (8, "bf16-mixed")])
def test_only_a_gpu_with_native_bfloat16_trains_in_it(generation, expected, monkeypatch):
    """Torch's own test of support runs, on a mock card where emulation would succeed."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda device: SimpleNamespace(major=generation))
    monkeypatch.setattr(torch, "tensor", lambda *values, **options: None)
    assert torch.cuda.is_bf16_supported() and imitation.precision() == expected
