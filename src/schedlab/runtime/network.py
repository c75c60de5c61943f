"""An exported network, run by onnxruntime."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime

from schedlab.base.errors import InputError
from schedlab.runtime.model_folder import NETWORK


def load_network(onnx: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # one decision is too small to share
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    return onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])


def open_network(folder: Path, output: str = "logits") -> onnxruntime.InferenceSession:
    """The network of a model folder, which must be of the kind that computes `output`."""
    try:
        network = load_network((folder / NETWORK).read_bytes())
    except Exception as error:  # onnxruntime's errors have no common base
        raise InputError(f"{folder / NETWORK} cannot be loaded: {error}") from None
    if network.get_outputs()[0].name != output:
        raise InputError(f"{folder} holds another policy's model: its {NETWORK} computes no {output}")
    return network


def decider(network: onnxruntime.InferenceSession, arrays: Mapping[str, np.ndarray]) -> Callable[[], None]:
    """A call that reads and writes `arrays`, by the network's names for them, in place.

    It keeps a cache of its own for each input `cache_N`, which the output `next_cache_N` overwrites.
    """
    arrays = dict(arrays)
    binding = network.io_binding()
    for entry in network.get_inputs():
        if entry.name.startswith("cache_"):
            arrays[entry.name] = arrays[f"next_{entry.name}"] = np.zeros(entry.shape, np.float32)
    for entries, bind in (
        (network.get_inputs(), binding.bind_input),
        (network.get_outputs(), binding.bind_output),
    ):
        for entry in entries:
            array = arrays[entry.name]
            bind(entry.name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    decide = partial(network.run_with_iobinding, binding)
    decide.__dict__["arrays"] = arrays  # the binding holds only their addresses
    return decide
