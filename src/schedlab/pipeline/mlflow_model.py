"""A model folder as an MLflow model. Nothing is pickled: MLflow calls `_load_pyfunc` by name."""

from dataclasses import dataclass
from pathlib import Path
from platform import python_version
from typing import Any

import pandas as pd
from mlflow.models import Model

from schedlab.runtime.model_folder import NETWORK, read_card


def write_mlmodel(folder: Path, run_id: str, model_id: str) -> None:
    model = Model(run_id=run_id, model_id=model_id)
    model.add_flavor("python_function", loader_module=__name__, python_version=python_version())
    if (folder / NETWORK).exists():
        model.add_flavor("onnx", data=NETWORK)
    model.save(str(folder / "MLmodel"))


@dataclass(frozen=True)
class _Deployed:
    folder: Path

    def predict(self, workload: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """The schedule of a workload table, on the platform that the model was trained for."""
        from schedlab import simulate

        return simulate(workload, self.folder, read_card(self.folder).platform)


def _load_pyfunc(folder: str) -> _Deployed:
    read_card(Path(folder))  # refuses a newer format now, rather than at the first prediction
    return _Deployed(Path(folder))
