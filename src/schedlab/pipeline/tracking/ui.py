"""`schedlab ui`: MLflow's pages for this folder's runs, on loopback and behind a token."""

import os
import secrets
import socket
import sys
from urllib.parse import quote

from schedlab.base.errors import InputError
from schedlab.pipeline.tracking import store

TOKEN_VARIABLE = "SCHEDLAB_UI_TOKEN"  # other accounts can read a process's arguments, but not its environment


def serve(port: int | None) -> None:
    """Print the links, and serve until interrupted."""
    from schedlab.pipeline.tracking.runs import file_runs, local_tables

    if any(store.PENDING.glob("*.json")):  # of a run that is under way, or was killed
        file_runs()
    if not store.DATABASE.is_file():
        elsewhere = f" MLFLOW_TRACKING_URI sends them to {store.public_uri()}." if store.own_uri() else ""
        raise InputError(f"there are no runs in this folder.{elsewhere or ' Make some with `schedlab run`.'}")
    listener, token = listen(port), os.environ.get(TOKEN_VARIABLE) or secrets.token_hex(24)
    port = listener.getsockname()[1]
    pages = local_tables() or {"MLflow": ""}
    links = [
        f"  {name}: http://{store.HOST}:{port}/?token={quote(token)}{page}" for name, page in pages.items()
    ]
    print("MLflow is starting (Ctrl+C stops it). Keep these links to yourself:", *links, sep="\n", flush=True)
    # The server inherits the socket, so no other account can take the port and be sent the token.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # which uvicorn sets only on its own
    os.dup2(listener.fileno(), 0)
    options = [f"--app-name={store.PLUGIN}", f"--backend-store-uri={store.LOCAL_URI}", "--no-serve-artifacts"]
    options += [f"--host={store.HOST}", f"--port={port}", "--workers=1"]
    options += ["--uvicorn-opts=--fd 0 --lifespan off --log-level warning --no-access-log --no-proxy-headers"]
    # Job execution would start a dozen more processes, and the warnings are about MLflow's own code.
    lean = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "PYTHONWARNINGS": "ignore"}
    command = [sys.executable, "-P", "-m", "mlflow", "server", *options]
    os.execve(sys.executable, command, lean | dict(os.environ) | {TOKEN_VARIABLE: token})


def listen(wanted: int | None) -> socket.socket:
    """On the port asked for; else on the usual one, to which the report links; else on any that is free."""
    for port in [store.USUAL_PORT, 0] if wanted is None else [wanted]:
        try:
            return socket.create_server((store.HOST, port))
        except (OSError, OverflowError) as error:
            fault = error
    raise InputError(f"port {wanted} cannot be used ({fault}). Leave it out to get a free one.")
