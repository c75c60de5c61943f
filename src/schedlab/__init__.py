"""Fast, fair and reproducible comparison of HPC and cloud-edge schedulers."""

import os
from pkgutil import resolve_name
from typing import Any

# MLflow and onnxruntime read these when they are imported.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported on first use, so that a command or a job loads, and is fingerprinted by, only what it needs.
_PUBLIC = {
    "read": "schedlab.workload.readers.formats:read",
    "from_networkx": "schedlab.workload.readers.digraph:from_networkx",
    "to_networkx": "schedlab.workload.readers.digraph:to_networkx",
    "simulate": "schedlab.study.simulate:simulate",
    "compare": "schedlab.study.compare:compare",
    "Policy": "schedlab.base.hooks:Policy",
    "InputError": "schedlab.base.errors:InputError",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'schedlab' has no attribute {name!r}")
    return resolve_name(_PUBLIC[name])
