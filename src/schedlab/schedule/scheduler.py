"""What every built-in policy is."""

from collections.abc import Iterable
from typing import Any, ClassVar

import pandas as pd

from schedlab.base.settings import Settings
from schedlab.workload.table import Workload


class Scheduler(Settings):
    """A policy with its settings, which are its fields."""

    reads_priority: ClassVar[bool] = False

    def unused(self, table: pd.DataFrame) -> Iterable[str]:
        """Notes on settings that do nothing for this whole table. One that must be a slip is an error."""
        return ()

    def schedule(self, workload: Workload, platform: Any, seed: int) -> pd.DataFrame:
        """Run the workload on this policy's simulator. The caller validates the table."""
        raise NotImplementedError
