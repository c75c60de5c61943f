"""Training `dos_plus` on makespan itself, by an evolution strategy that starts from the plain rule."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from schedlab.edge.dispatching.pricing import dispatch_by_price
from schedlab.edge.policies import least_work_plus as plain
from schedlab.edge.policies.least_work import LeastWork
from schedlab.edge.rl.task_features import FEATURES, task_features
from schedlab.edge.setup import copy_of
from schedlab.edge.state import State
from schedlab.learn.export import to_onnx
from schedlab.learn.settings import DosPlusSettings
from schedlab.learn.training.run import TrainingRun
from schedlab.learn.training.scenarios import makespans

TAIL_ALLOWED, TAIL_PENALTY = 0.95, 0.5  # the longest makespan counts once it nears that of `least_work`
VALIDATIONS = 3  # over a whole training


class Pricer(nn.Module):
    """From tasks' features to the terms of `edge.dispatching.pricing`. Untrained, it is `least_work_plus`."""

    def __init__(self) -> None:
        super().__init__()
        self.weights, self.bias, self.shared = (
            nn.Parameter(torch.tensor(values)) for values in (plain.WEIGHTS, plain.BIAS, plain.SHARED_TERMS)
        )

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return nn.functional.linear(features, self.weights, self.bias), self.shared[None]


class Trial:
    """A scenario on which a network is held against `least_work`."""

    def __init__(self, state: State, judges_tail: bool) -> None:
        self._state, self._features, control = state, torch.from_numpy(task_features(state)), copy_of(state)
        LeastWork().dispatch(control, 0)
        self._control, self._judges_tail = makespans(control) + 1e-9, judges_tail

    @torch.no_grad()
    def loss(self, network: Pricer) -> float:
        state, (terms, shared) = copy_of(self._state), network(self._features)
        dispatch_by_price(state, terms.numpy(), shared[0].detach().numpy())
        spans, control = makespans(state), self._control
        excess = max(0.0, spans.max() / control.max() - TAIL_ALLOWED) if self._judges_tail else 0.0
        return float(spans.mean() / control.mean() + TAIL_PENALTY * excess)


def train_dos_plus(settings: DosPlusSettings, run: TrainingRun) -> None:
    """Write the network that does best on validation scenarios, which may be the one it started from."""
    scenarios, seed, network = run.scenarios, run.seed, Pricer()
    run.initialize(network)
    rng, regimes = np.random.default_rng([seed, 8]), ((settings.busy, True), (settings.calm, False))
    training = [[Trial(state, busy) for state in scenarios.training(kind, rng)] for kind, busy in regimes]
    few = {"episodes": settings.validation_episodes}
    validation = [
        [Trial(state, busy) for state in scenarios.validation(kind.model_copy(update=few), seed)]
        for kind, busy in regimes
    ]

    def loss(point: Tensor, trials: list[list[Trial]]) -> float:
        vector_to_parameters(point, network.parameters())
        means = [np.mean([trial.loss(network) for trial in regime]) for regime in trials]
        return float(np.average(means, weights=(1, settings.calm_weight)))

    if not (progress := run.load_progress()):
        start = parameters_to_vector(network.parameters()).detach()
        score = loss(start, validation)
        curve = [(0, "validation_loss", score)]
        progress = {"means": [start], "best": start, "score": score, "curve": curve}
    for done in range(len(progress["means"]), settings.generations + 1):
        trials = [[regime[done % len(regime)]] for regime in training]
        population = _around(progress["means"][-1], settings, np.random.default_rng([seed, 9, done]))
        losses = [loss(point, trials) for point in population]
        progress["means"].append(_recombine(population, losses))
        if done * VALIDATIONS % settings.generations < VALIDATIONS:
            steady = torch.stack(progress["means"][-max(1, done // 3) :]).mean(dim=0)  # averages out luck
            score = loss(steady, validation)
            progress["curve"].append((done, "validation_loss", score))
            if score < progress["score"]:
                progress |= {"best": steady, "score": score}
        run.save_progress(progress)

    vector_to_parameters(progress["best"], network.parameters())
    onnx = to_onnx(network, {"features": torch.zeros(1, len(FEATURES))}, ["terms", "shared"], batched=True)
    card = run.card("dos_plus", network, progress["score"], settings={"dos_plus": settings.model_dump()})
    run.save_model(card, onnx, network, progress["curve"])


def _around(mean: Tensor, settings: DosPlusSettings, rng: np.random.Generator) -> Tensor:
    """[2 * pairs, parameter]: steps in opposite directions, which cancels what they have in common."""
    steps = torch.from_numpy(rng.normal(0, settings.sigma, (settings.pairs, len(mean)))).float()
    return torch.cat([mean + steps, mean - steps])


def _recombine(population: Tensor, losses: list[float]) -> Tensor:
    """The mean of the better half, weighted by rank, as in CMA-ES."""
    half = len(population) // 2
    weights = np.log(half + 0.5) - torch.arange(1, half + 1).log()
    return (weights / weights.sum()) @ population[np.argsort(losses, kind="stable")[:half]]
