"""Where MLflow keeps the runs: this folder's SQLite file, or the server in MLFLOW_TRACKING_URI."""

import os
from pathlib import Path
from urllib.parse import urlsplit

MLRUNS = Path("mlruns")
DATABASE = MLRUNS / "mlflow.db"
PENDING = MLRUNS / "pending"  # records of jobs that are not yet runs
LOCAL_URI = f"sqlite:///{DATABASE}"
HOST, USUAL_PORT = "127.0.0.1", 5000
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
