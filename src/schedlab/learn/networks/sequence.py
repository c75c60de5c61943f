"""What UDC and the Decision Transformer share: their inputs, their feed-forward layer and their cache."""

import torch
from torch import Tensor, nn

from schedlab.learn.settings import ModelSettings


class SequenceModel(nn.Module):
    """Maps a window of (return-to-go, state, previous action) to each step's logits.

    No block knows an absolute position, and together they look back no further than the context. So a step
    at a time, from a cache per block, gives the logits of the full window's last step.
    """

    blocks: nn.ModuleList

    def __init__(self, features: int, actions: int, model: ModelSettings) -> None:
        super().__init__()
        self.embed_return = nn.Linear(1, model.width)
        self.embed_state = nn.Linear(features, model.width)
        self.embed_action = nn.Embedding(actions + 1, model.width)  # the last is a blocked step, or none yet
        nn.init.normal_(self.embed_action.weight, std=0.02)
        nn.init.normal_(self.embed_return.weight, std=0.02)
        self.head = nn.Sequential(nn.LayerNorm(model.width), nn.Linear(model.width, actions))

    def tokenize(self, triplets: Tensor) -> Tensor:
        """[batch, steps, 3, width] to [batch, tokens, width]; for one step, [3, width] to [tokens, width]."""
        raise NotImplementedError

    def forward(self, return_to_go: Tensor, observation: Tensor, previous_action: Tensor) -> Tensor:
        """The logits of inputs [batch, steps, ...]."""
        return self.step(return_to_go, observation, previous_action)[0]

    def step(
        self, return_to_go: Tensor, observation: Tensor, previous_action: Tensor, *caches: Tensor
    ) -> tuple[Tensor, ...]:
        """The logits of one step [1, ...], and then the new caches. Without caches, those of windows."""
        embedded = (
            self.embed_action(previous_action),
            self.embed_return(return_to_go),
            self.embed_state(observation),
        )
        triplets = torch.cat(embedded) if caches else torch.stack(embedded, dim=-2)
        tokens, kept = self.tokenize(triplets), []
        for index, block in enumerate(self.blocks):
            tokens, cache = block(tokens, caches[index] if caches else None)
            kept.append(cache)
        return (self.head(tokens), *kept) if caches else (self.head(tokens),)

    def empty_caches(self) -> list[Tensor]:
        return [torch.zeros(block.cache_shape) for block in self.blocks]  # type: ignore[call-overload]


def residual_out(inputs: int, width: int) -> nn.Linear:
    """Without a bias, so that onnxruntime adds the residual within the matrix product."""
    return nn.Linear(inputs, width, bias=False)


def feed_forward(width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.ReLU(), residual_out(4 * width, width)
    )
