"""One job per GPU."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle

from filelock import FileLock, Timeout

from schedlab.pipeline.jobs.job import DATA


@contextmanager
def own_gpu() -> Iterator[None]:
    """Wait for a GPU that no other job here has, and hide the rest. Enter this before torch starts CUDA."""
    if not (devices := visible_gpus()):
        yield
        return
    # Slurm numbers each job's GPUs from zero.
    place = f"{socket.gethostname()}-{os.environ.get('SLURM_JOB_ID', 'local')}"
    for device in cycle(devices):
        lock = FileLock(DATA / ".locks" / f"gpu-{place}-{device.replace('/', '-')}", blocking=False)
        with suppress(Timeout):
            lock.acquire()
            break
        time.sleep(0.1)
    os.environ["CUDA_VISIBLE_DEVICES"] = device
    try:
        yield
    finally:
        lock.release()


def visible_gpus() -> list[str]:
    if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [device for device in map(str.strip, chosen.split(",")) if device not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    return listed.stdout.split() if listed.returncode == 0 else []
