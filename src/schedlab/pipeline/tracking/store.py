"""Where the runs are: this folder's SQLite file, or the server in MLFLOW_TRACKING_URI. Imports no MLflow."""

import os
import shutil
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from schedlab.base.errors import InputError
from schedlab.base.files import atomic_write

MLRUNS = Path("mlruns")
DATABASE = MLRUNS / "mlflow.db"
PENDING = MLRUNS / "pending"  # records of jobs that are not yet runs
FILED = MLRUNS / ".filed"  # an empty file for each job `track` whose runs the store has
LOCAL_URI = f"sqlite:///{DATABASE}"
HOST, USUAL_PORT = "127.0.0.1", 5000
PLUGIN = "schedlab"  # the name of our entry points into MLflow, and so the scheme of local artifacts
TRAINING_VIEW = "?workflowType=machine_learning"  # MLflow's pages otherwise open on those for GenAI


def own_uri() -> str | None:
    """The store that the user has chosen instead of this folder's."""
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def public_uri() -> str:
    """The store's address, without a password."""
    if (uri := own_uri()) is None:
        return LOCAL_URI
    return uri.replace(f"{urlsplit(uri).netloc.rpartition('@')[0]}@", "", 1).rstrip("/")


def ui_address() -> str:
    return public_uri() if public_uri().startswith("http") else f"http://{HOST}:{USUAL_PORT}"


def require_plugins() -> None:
    if not entry_points(group="mlflow.app", name=PLUGIN):
        raise InputError("schedlab's MLflow plugins are not installed. Run `pip install -e .` in its clone.")


def relative_artifacts(artifact_uri: str, **store_uris: str | None) -> Any:
    """The repository for `schedlab:PATH`. MLflow makes a bare path absolute, which a move would break."""
    from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

    return LocalArtifactRepository(artifact_uri.removeprefix(f"{PLUGIN}:"), **store_uris)


def separate_artifacts() -> None:
    """Release 0.1 archived outputs as hard links, which change with the output. Make copies of them."""
    for path in list(MLRUNS.glob("*/*/artifacts/**/*")):
        if path.is_file() and path.stat().st_nlink > 1:
            with atomic_write(path) as draft:
                shutil.copy2(path, draft)
