"""Unified Decision Convolution (DOS, section 4.4): one token per step, through gated causal convolutions."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from schedlab.learn.networks.sequence import SequenceModel, feed_forward, residual_out
from schedlab.learn.settings import ModelSettings


class Udc(SequenceModel):
    def __init__(self, features: int, actions: int, model: ModelSettings, kernel: int) -> None:
        super().__init__(features, actions, model)
        self.gate = nn.Linear(model.width, model.width)
        self.blocks = nn.ModuleList(GatedConvolution(model.width, kernel) for _ in range(model.layers))

    def tokenize(self, triplets: Tensor) -> Tensor:
        """Triplet-to-unary encoding."""
        gated = triplets * self.gate(triplets).sigmoid()
        return _sum_rows(gated) if gated.dim() == 2 else gated.sum(dim=-2)


class GatedConvolution(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.value, self.gate = nn.Linear(width, width), nn.Linear(width, width)
        self.out = residual_out(width, width)
        self.taps = nn.Parameter(
            torch.randn(kernel, width) * 0.02 + torch.eye(kernel)[:, -1:]
        )  # oldest first
        self.feed_forward = feed_forward(width)
        self.cache_shape = (kernel - 1, width)

    def forward(self, tokens: Tensor, cache: Tensor | None) -> tuple[Tensor, Tensor | None]:
        normed = self.norm(tokens)
        value = self.value(normed)
        if cache is None:  # [batch, steps, width]
            padded = functional.pad(value.mT, (len(self.taps) - 1, 0))
            mixed = functional.conv1d(padded, self.taps.T[:, None], groups=value.shape[-1]).mT
        else:  # for one step, a multiply and a sum run twice as fast as a convolution
            window = torch.cat([cache, value])
            mixed, cache = _sum_rows(window * self.taps), window[1:]
        tokens = tokens + self.out(mixed * self.gate(normed).sigmoid())
        return tokens + self.feed_forward(tokens), cache


def _sum_rows(rows: Tensor) -> Tensor:
    """As a matrix product, which onnxruntime runs faster than a reduction at this size."""
    return torch.ones(1, len(rows)) @ rows
