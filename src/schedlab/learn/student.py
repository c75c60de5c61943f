"""What a student network must be, and its export as one step at a time.

It is any `nn.Module` that is built as `network(features, actions, model)` and maps windows of steps to each
step's logits. It may also have a faster form for one step: `empty_caches()` and `step(*inputs, *caches)`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from schedlab.base.errors import InputError, describe
from schedlab.learn.export import to_onnx
from schedlab.learn.settings import ModelSettings
from schedlab.runtime.network import decider, load_network

Network = partial[nn.Module]  # a class, with its own settings as keywords


class Steps(NamedTuple):
    return_to_go: Tensor  # [window, step, 1]
    observation: Tensor  # [window, step, feature]
    previous_action: Tensor  # [window, step]; one past the last action is a blocked step, or none yet

    def at(self, *index: Any) -> "Steps":
        return Steps(*(values[index] for values in self))


class Sizes(NamedTuple):
    features: int
    actions: int
    model: ModelSettings


def build_student(name: str, network: Network, sizes: Sizes) -> nn.Module:
    """An untrained student, once it has shown that it could be deployed."""
    with _blaming(name, "cannot be built"):
        student = network(*sizes)
    if not isinstance(student, nn.Module):
        raise InputError(f"network {name} must be a torch.nn.Module, and is a {type(student).__name__}")
    export_student(name, student, sizes)
    return student.train()


def export_student(name: str, student: nn.Module, sizes: Sizes) -> bytes:
    """One step in ONNX, which is checked to give what training saw."""
    context, trial = sizes.model.context, _random_steps(sizes, 3 * sizes.model.context)
    with _blaming(name, "fails on windows of steps"), torch.no_grad():
        _check_windows(student.eval(), trial.at(slice(None), slice(context)), sizes)
        windows = trial.at(0, torch.arange(3 * context).unfold(0, context, 1))
        expected = student(*windows)[:, -1]
    with _blaming(name, "cannot be deployed"):
        first = trial.at(slice(1), 0)
        stepper = _Cached(student) if hasattr(student, "step") else _Replayed(student, first, context)
        caches = {f"cache_{index}": cache for index, cache in enumerate(stepper.caches)}
        outputs = ["logits", *(f"next_{cache}" for cache in caches)]
        onnx = to_onnx(stepper, first._asdict() | caches, outputs, batched=False)
        if not _agree(_step_through(onnx, trial, sizes.actions)[context - 1 :], expected):
            raise InputError(
                "a step at a time, it gives other logits than on the windows that it is trained on. They "
                f"must follow from the last model.context={context} steps alone. Mend `step` or remove it."
            )
    return onnx


class _Cached(nn.Module):
    def __init__(self, student: Any) -> None:
        super().__init__()
        self.student, self.caches = student, student.empty_caches()

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.student.step(*inputs)


class _Replayed(nn.Module):
    """One step of any student: the caches hold the window's earlier inputs, and the whole window is run."""

    def __init__(self, student: nn.Module, step: Steps, context: int) -> None:
        super().__init__()
        self.student, self.caches = student, [torch.zeros(context - 1, *values.shape[1:]) for values in step]

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        window = [torch.cat([past, now.float()]) for now, past in zip(inputs[:3], inputs[3:], strict=True)]
        logits = self.student(window[0][None], window[1][None], window[2][None].long())
        return logits[:, -1], *(values[1:] for values in window)


def _check_windows(student: nn.Module, windows: Steps, sizes: Sizes) -> None:
    logits, shape = student(*windows), (*windows.previous_action.shape, sizes.actions)
    if (found := tuple(logits.shape) if isinstance(logits, Tensor) else type(logits).__name__) != shape:
        raise InputError(f"`forward` must return logits [windows, steps, actions], here {shape}, not {found}")
    if not logits.isfinite().all():
        raise InputError("its logits are not finite. If training diverged, lower model.lr.")
    if not _agree(student(*windows), logits):
        raise InputError("its logits differ from call to call, even in `eval()` mode")
    if not _agree(student(*windows.at([1, 0])).flip(0), logits) or not _agree(
        student(*windows.at([0, 0]))[0], logits[0]
    ):
        raise InputError("one window's logits depend on another's. Does a layer lack `batch_first=True`?")
    for known in range(1, sizes.model.context):
        spliced = (torch.cat([values[:, :known], values.flip(0)[:, known:]], dim=1) for values in windows)
        if not _agree(student(*spliced)[:, :known], logits[:, :known]):
            raise InputError(
                "it looks into the future: a step's logits depend on later steps, which hold the answer. "
                "Make every layer causal."
            )


def _random_steps(sizes: Sizes, steps: int) -> Steps:
    """Two windows. Torch's own generator is left alone, as the seed's weights follow from it."""
    generator = torch.Generator().manual_seed(0)
    return Steps(
        torch.randn(2, steps, 1, generator=generator),
        torch.randn(2, steps, sizes.features, generator=generator),
        torch.randint(sizes.actions + 1, (2, steps), generator=generator),
    )


def _step_through(onnx: bytes, trial: Steps, actions: int) -> Tensor:
    """The logits of the first window, as a deployed master computes them."""
    inputs = {name: values[0, :1].numpy().copy() for name, values in trial._asdict().items()}
    logits, stepped = np.zeros((1, actions), np.float32), []
    decide = decider(load_network(onnx), inputs | {"logits": logits})
    for step in zip(*trial.at(0), strict=True):
        for array, value in zip(inputs.values(), step, strict=True):
            array[:] = value.numpy()
        decide()
        stepped.append(torch.tensor(logits[0]))
    return torch.stack(stepped)


def _agree(one: Tensor, other: Tensor) -> bool:
    """Up to rounding, which grows with the largest logit."""
    return bool((one - other).abs().max() <= 1e-3 * other.abs().max())


@contextmanager
def _blaming(name: str, failure: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"network {name}: {error}") from None
    except Exception as error:
        raise InputError(f"network {name} {failure}: {describe(error)}") from error
