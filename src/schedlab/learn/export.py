"""A network as a model folder holds it: its forward pass in ONNX, and its weights."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from schedlab.runtime.model_folder import WEIGHTS

Curve = list[tuple[int, str, float]]  # step, metric, value


def to_onnx(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], *, batched: bool) -> bytes:
    """`batched` leaves the first axis free."""
    axes = {name: {0: "batch"} for name in [*inputs, *outputs]} if batched else None
    exported: Any = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter: the newer one takes seconds, and writes this machine's paths into the file.
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            exported,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    return exported.getvalue()


def save_weights(network: nn.Module, folder: Path) -> None:
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    np.savez(folder / WEIGHTS, **weights)


def load_weights(network: nn.Module, folder: Path) -> None:
    with np.load(folder / WEIGHTS, allow_pickle=False) as weights:
        network.load_state_dict({name: torch.from_numpy(weights[name]) for name in weights})
