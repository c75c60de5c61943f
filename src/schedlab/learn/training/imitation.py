"""Return-conditioned supervised learning (DOS, section 4.4.2), as Lightning runs it."""

import logging
import warnings
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pytorch_lightning as lightning
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from torch import Tensor, nn
from torch.nn import functional

from schedlab.base.files import atomic_write
from schedlab.learn.export import Curve
from schedlab.learn.settings import ModelSettings
from schedlab.learn.training.windows import Batch, Windows
from schedlab.learn.trajectories import Trajectories

CURVE_POINTS, CHECKPOINTS = 20, 4  # over a whole training


def imitation_loss(network: nn.Module, batch: Batch) -> tuple[Tensor, Tensor]:
    """Cross-entropy with the expert's choice, blocked steps left out; and the masked logits."""
    logits = network(batch.return_to_go, batch.observation, batch.previous_action)
    logits, none = logits.float().masked_fill(~batch.mask, -1e9), batch.mask.shape[-1]
    total = functional.cross_entropy(
        logits.flatten(0, 1), batch.action.flatten(), ignore_index=none, reduction="sum"
    )
    return total / (batch.action != none).sum().clamp(min=1), logits


def optimizer_for(network: nn.Module, lr: float) -> torch.optim.Optimizer:
    return torch.optim.AdamW(network.parameters(), lr, betas=(0.9, 0.95), fused=True)


class Imitation(lightning.LightningModule):
    """A step's batch and learning rate follow from its number, so a resumed run equals an unbroken one."""

    def __init__(
        self, network: nn.Module, trajectories: Trajectories, model: ModelSettings, seed: int
    ) -> None:
        super().__init__()
        self.network, self.trajectories, self.settings, self.seed = network, trajectories, model, seed
        self.curve: Curve = []
        self.checkpoint: Path | None = None

    def on_train_start(self) -> None:
        self.windows = Windows(self.trajectories, self.settings.context, self.device)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return optimizer_for(self.network, self.settings.lr)

    def training_step(self, _: Any) -> Tensor:
        step, steps = self.global_step, self.settings.steps
        warm_then_linear = min(20 * (step + 1) / steps, 1 - step / steps)
        self.trainer.optimizers[0].param_groups[0]["lr"] = self.settings.lr * warm_then_linear
        batch = self.windows.draw(self.settings.batch, np.random.default_rng([self.seed, 6, step]))
        loss, logits = imitation_loss(self.network, batch)
        if step % max(1, steps // CURVE_POINTS) == 0 or step == steps - 1:
            agrees = (logits.argmax(dim=-1) == batch.action)[batch.mask.any(dim=-1)]
            self.curve += [(step, "loss", loss.item()), (step, "accuracy", agrees.float().mean().item())]
        return loss

    def on_train_batch_end(self, *_: Any) -> None:
        if self.checkpoint and self.global_step % max(1, self.settings.steps // CHECKPOINTS) == 0:
            with atomic_write(self.checkpoint) as draft:
                self.trainer.save_checkpoint(draft)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["curve"] = self.curve

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.curve = checkpoint["curve"]


def precision() -> Literal["bf16-mixed", "32-true"]:
    """A GPU older than Ampere only emulates bfloat16, which torch counts as support unless told not to."""
    native = torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    return "bf16-mixed" if native else "32-true"


def imitate(
    network: nn.Module, trajectories: Trajectories, model: ModelSettings, seed: int, checkpoint: Path | None
) -> Curve:
    """Train on one GPU where there is one. The network ends on the CPU."""
    logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
    task, gpu = Imitation(network, trajectories, model, seed), torch.cuda.is_available()
    task.checkpoint = checkpoint
    trainer = lightning.Trainer(
        accelerator="cuda" if gpu else "cpu",
        devices=1,
        precision=precision(),
        max_steps=model.steps,
        plugins=[LightningEnvironment()],  # one process, even inside a Slurm job
        barebones=True,
    )
    resumed = checkpoint if checkpoint and checkpoint.exists() else None
    with warnings.catch_warnings(action="ignore"):  # about data loaders, of which there are none
        trainer.fit(task, range(model.steps), ckpt_path=resumed, weights_only=True)
    network.cpu()
    return task.curve
