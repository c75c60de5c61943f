"""Writing a trained network as a model folder, and reading its weights back."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from schedlab.runtime.model_folder import CURVE, NETWORK, WEIGHTS

Curve = list[tuple[int, str, float]]  # step, metric, value


def export(
    network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], folder: Path, *, batched: bool
) -> None:
    """The forward pass as ONNX; `batched` leaves the first axis free."""
    folder.mkdir(exist_ok=True)
    axes = {name: {0: "batch"} for name in [*inputs, *outputs]} if batched else None
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter: the newer one takes seconds, and writes this machine's paths into the file.
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            folder / NETWORK,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )


def save_training(trained: nn.Module, curve: Curve, folder: Path) -> None:
    np.savez(
        folder / WEIGHTS,
        allow_pickle=False,
        **{name: value.numpy() for name, value in trained.state_dict().items()},
    )
    pd.DataFrame(curve, columns=["step", "metric", "value"]).to_csv(folder / CURVE, index=False)


def load_weights(network: nn.Module, folder: Path) -> None:
    with np.load(folder / WEIGHTS, allow_pickle=False) as weights:
        network.load_state_dict({name: torch.from_numpy(weights[name]) for name in weights})


def count(parameters: Iterable[Tensor]) -> int:
    return sum(parameter.numel() for parameter in parameters)
