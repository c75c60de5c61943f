"""Progress that survives a crash, for the training loops that Lightning does not run."""

from pathlib import Path
from typing import Any

import torch

from schedlab.base.files import atomic_write


class Checkpoint:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing is kept."""
        self._path = folder / "progress.pt" if folder else None

    def load(self) -> dict[str, Any] | None:
        return torch.load(self._path, weights_only=True) if self._path and self._path.exists() else None

    def save(self, progress: dict[str, Any]) -> None:
        if self._path:
            with atomic_write(self._path) as draft:
                torch.save(progress, draft)
