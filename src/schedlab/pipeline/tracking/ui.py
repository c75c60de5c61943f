"""`schedlab ui`: MLflow's pages for this folder's runs, on loopback."""

import os
import socket
import sqlite3
import sys
from contextlib import closing

from schedlab.base.errors import InputError
from schedlab.pipeline.tracking.store import (
    DATABASE,
    HOST,
    LOCAL_URI,
    PENDING,
    TRAINING_VIEW,
    USUAL_PORT,
    own_uri,
    public_uri,
)


def serve(port: int | None) -> None:
    """Print the address, and serve until interrupted."""
    if any(PENDING.glob("*.json")):  # of a run that is under way, or was killed
        from schedlab.pipeline.tracking.runs import file_runs

        file_runs()
    if not DATABASE.is_file():
        elsewhere = f" MLFLOW_TRACKING_URI sends them to {public_uri()}." if own_uri() else ""
        raise InputError(f"there are no runs in this folder.{elsewhere or ' Make some with `schedlab run`.'}")
    port = choose_port(port)
    address = f"http://{HOST}:{port}"
    pages = (f"  {name}: {address}/#/experiments/{id}/runs{TRAINING_VIEW}" for id, name in _experiments())
    print(f"MLflow is starting at {address} (Ctrl+C stops it)", *pages, sep="\n", flush=True)
    options = ["--backend-store-uri", LOCAL_URI, "--host", HOST, "--port", str(port), "--workers", "1"]
    quiet = ["--no-serve-artifacts", "--uvicorn-opts", "--log-level warning"]
    lean = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}  # or it starts a dozen more processes
    command = [sys.executable, "-P", "-m", "mlflow", "server", *options, *quiet]
    os.execve(sys.executable, command, lean | dict(os.environ))


def _experiments() -> list[tuple[int, str]]:
    """Those with runs, by id and name. Asking MLflow would cost seconds of imports."""
    query = "SELECT DISTINCT experiment_id, experiments.name FROM experiments JOIN runs USING (experiment_id)"
    with closing(sqlite3.connect(DATABASE)) as database:
        return database.execute(query).fetchall()


def choose_port(wanted: int | None) -> int:
    """The port asked for; else the usual one, to which the report links; else any that is free."""
    for port in [USUAL_PORT, 0] if wanted is None else [wanted]:
        try:
            with socket.create_server((HOST, port)) as probe:
                return probe.getsockname()[1]
        except (OSError, OverflowError) as error:
            fault = error
    raise InputError(f"port {wanted} cannot be used ({fault}). Leave it out to get a free one.")
