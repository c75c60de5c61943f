"""The paper's baseline, the Decision Transformer (Chen et al., 2021): three tokens per step."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from schedlab.learn.networks.sequence import SequenceModel, feed_forward, residual_out
from schedlab.learn.settings import ModelSettings


class DecisionTransformer(SequenceModel):
    def __init__(self, features: int, actions: int, model: ModelSettings, heads: int) -> None:
        super().__init__(features, actions, model)
        self.blocks = nn.ModuleList(
            BandedAttention(model, heads, last=layer == model.layers - 1) for layer in range(model.layers)
        )

    def tokenize(self, triplets: Tensor) -> Tensor:
        return triplets if triplets.dim() == 2 else triplets.flatten(-3, -2)


class BandedAttention(nn.Module):
    """Each token attends to the earlier ones of a few steps, with a learned bias per relative position."""

    distance: Tensor
    outside: Tensor

    def __init__(self, model: ModelSettings, heads: int, last: bool) -> None:
        super().__init__()
        width, back = model.width, (model.context - 1) // model.layers  # steps before the present one
        self.heads = heads
        self.asking = slice(2, None, 3) if last else slice(None)  # logits are read at state tokens alone
        self.norm = nn.LayerNorm(width)
        self.query, self.key_value, self.out = (
            nn.Linear(width, width),
            nn.Linear(width, 2 * width),
            residual_out(width, width),
        )
        self.position_bias = nn.Parameter(torch.zeros(heads, 3 * back + 3))
        self.feed_forward = feed_forward(width)
        self.last, self.cache_shape = last, (2 * heads, 3 * back, width // heads)
        token = torch.arange(3 * model.context)
        outside = (token[:, None] < token) | (token[:, None] // 3 - token // 3 > back)
        self.register_buffer("distance", (token[:, None] - token).masked_fill(outside, 0), persistent=False)
        self.register_buffer(
            "outside", torch.zeros(outside.shape).masked_fill(outside, -1e9), persistent=False
        )

    def forward(self, tokens: Tensor, cache: Tensor | None) -> tuple[Tensor, Tensor | None]:
        normed, fresh = self.norm(tokens), tokens.shape[-2]
        memory = self._by_head(
            self.key_value(normed)
        )  # [..., keys then values by head, tokens, head's width]
        if cache is not None:
            memory = torch.cat([cache, memory], dim=-2)
            cache = memory[:, 3:]
        if self.last:
            tokens, normed = tokens[..., self.asking, :], normed[..., self.asking, :]
        known = int(memory.shape[-2])
        rows = slice(known - int(fresh), known)
        bias = (self.position_bias[:, self.distance[rows, :known]] + self.outside[rows, :known])[
            :, self.asking
        ]
        query, (key, value) = self._by_head(self.query(normed)), memory.split(self.heads, dim=-3)
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        tokens = tokens + self.out(attended.transpose(-3, -2).flatten(-2))
        return tokens + self.feed_forward(tokens), cache

    def _by_head(self, tokens: Tensor) -> Tensor:
        return tokens.reshape(*map(int, tokens.shape[:-1]), -1, self.cache_shape[-1]).transpose(-3, -2)
