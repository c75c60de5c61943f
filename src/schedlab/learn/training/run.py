"""What every trainer is given, and what it leaves: checkpoints on the way, and a model folder at the end."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import nn

from schedlab.base.files import atomic_write
from schedlab.learn.export import Curve, load_weights, save_weights
from schedlab.learn.training.scenarios import Disturbance, TrainingScenarios
from schedlab.platforms.continuum import Continuum
from schedlab.runtime.model_folder import CURVE, NETWORK, Card
from schedlab.runtime.seen import earlier_half, read_seen, write_seen


@dataclass(frozen=True)
class TrainingRun:
    table: pd.DataFrame  # the whole trace, of which only the earlier half is used
    platform: Continuum
    seed: int
    folder: Path  # of the model
    checkpoints: Path | None = None  # without it, a run that crashed starts again
    start_from: Path | None = None  # a model to train further
    disturb: Disturbance | None = None

    @cached_property
    def scenarios(self) -> TrainingScenarios:
        return TrainingScenarios(self.table, self.platform, self.disturb)

    @property
    def checkpoint(self) -> Path | None:
        return self.checkpoints / "last.ckpt" if self.checkpoints else None

    def initialize(self, network: nn.Module) -> None:
        if self.start_from:
            load_weights(network, self.start_from)

    def load_progress(self) -> dict[str, Any] | None:
        saved = self.checkpoint
        return torch.load(saved, weights_only=True) if saved and saved.exists() else None

    def save_progress(self, progress: dict[str, Any]) -> None:
        if self.checkpoint:
            with atomic_write(self.checkpoint) as draft:
                torch.save(progress, draft)

    def card(self, policy: str, deployed: nn.Module, score: float, **facts: Any) -> Card:
        return Card(
            policy=policy,
            trace=self.scenarios.workload.origin.label,
            seed=self.seed,
            platform=self.platform,
            parameters=sum(parameter.numel() for parameter in deployed.parameters()),
            validation_makespan=score,
            **facts,
        )

    def save_model(self, card: Card, onnx: bytes, trained: nn.Module, curve: Curve) -> None:
        seen = earlier_half(self.scenarios.workload) | (read_seen(self.start_from) if self.start_from else {})
        with atomic_write(self.folder) as draft:
            draft.mkdir()
            card.write(draft)
            (draft / NETWORK).write_bytes(onnx)
            write_seen(seen, draft)
            save_weights(trained, draft)
            pd.DataFrame(curve, columns=["step", "metric", "value"]).to_csv(draft / CURVE, index=False)
