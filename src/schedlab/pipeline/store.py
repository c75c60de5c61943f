"""The store of jobs' outputs that all studies in a folder share: its lock, and `schedlab clean`."""

import shutil
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from schedlab.base.errors import InputError
from schedlab.pipeline.folder import KEYS
from schedlab.pipeline.jobs.job import DATA, STORE


def lock_folder() -> BaseFileLock:
    """Keeps other runs out while it is held. Unlike Snakemake's own lock, it never outlives its process."""
    lock = FileLock(DATA / ".locks" / "run", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is at work in {Path.cwd()}. Wait for it, or stop it.") from None
    return lock


def clean(dry_run: bool) -> str:
    """Delete the stored jobs that no study's last run used. Returns a line that says how many."""
    if not STORE.is_dir():
        raise InputError(f"there is no {STORE} in this folder, so nothing to clean")
    with lock_folder():
        used = {key for path in DATA.glob(f"*/{KEYS}") for key in path.read_text().split()}
        unused = [folder for folder in STORE.glob("[0-9a-f]" * 16) if folder.name not in used]
        size = sum(path.lstat().st_size for folder in unused for path in folder.rglob("*"))
        for folder in [] if dry_run else unused:
            shutil.rmtree(folder / "records", ignore_errors=True)  # first, so that no half job seems done
            shutil.rmtree(folder)
    verb = "Would delete" if dry_run else "Deleted"
    return f"{verb} the outputs of {len(unused)} jobs that no study uses ({size / 1e6:,.1f} MB)."
