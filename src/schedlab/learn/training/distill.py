"""From the expert's trajectories to a deployable sequence model."""

from pathlib import Path

import numpy as np
import torch
from onnxruntime import InferenceSession

from schedlab.edge.rl.episodes import linearize
from schedlab.learn.settings import ModelSettings
from schedlab.learn.student import Network, Sizes, build_student, export_student
from schedlab.learn.training.imitation import imitate
from schedlab.learn.training.run import TrainingRun
from schedlab.learn.training.scenarios import Yardstick
from schedlab.learn.trajectories import read_trajectories
from schedlab.runtime.model_folder import Card, Student
from schedlab.runtime.network import load_network
from schedlab.runtime.placement import dispatch

RETURN_QUANTILES = (0.5, 0.9, 0.1)  # of the trajectories: the candidates for the return-to-go at inference


def distill(
    network: Network, model: ModelSettings, trajectories: Path, policy: str, run: TrainingRun
) -> None:
    """Train, export, and choose the return-to-go on validation scenarios."""
    torch.manual_seed(run.seed)
    steps, order = read_trajectories(trajectories)
    sizes = Sizes(steps.observation.shape[1], steps.mask.shape[1], model)
    student = build_student(policy, network, sizes)
    run.initialize(student)
    curve = imitate(student, steps, model, run.seed, run.checkpoint)
    onnx = export_student(policy, student, sizes)

    card = run.card(
        policy,
        student,
        score=0.0,
        settings={"model": model.model_dump(), "architecture": network.keywords},
        student=Student(name=policy, network=f"{network.func.__module__}.{network.func.__qualname__}"),
        order=order,
        blank_steps=model.context - 1,
    )
    deployed, yardstick = load_network(onnx), Yardstick(run.scenarios.validation(model.validation, run.seed))
    targets = np.quantile(steps.return_to_go, RETURN_QUANTILES).tolist()
    cards = [
        _validated(card.model_copy(update={"return_to_go": goal}), deployed, yardstick) for goal in targets
    ]
    card = min(cards, key=lambda card: card.validation_makespan)
    run.save_model(
        card, onnx, student, [*curve, (model.steps, "validation_makespan", card.validation_makespan)]
    )


def _validated(card: Card, deployed: InferenceSession, yardstick: Yardstick) -> Card:
    states = yardstick.fresh()
    for state in states:
        dispatch(linearize(state, card.order, card.seed), card.platform, deployed, card)
    return card.model_copy(update={"validation_makespan": yardstick.score(states)})
