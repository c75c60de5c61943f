"""What every built-in policy is."""

from typing import Any

import pandas as pd

from schedlab.base.settings import Settings
from schedlab.workload.table import Workload


class Scheduler(Settings):
    """A policy with its settings, which are its fields."""

    def schedule(self, workload: Workload, platform: Any, seed: int) -> pd.DataFrame:
        """Run the workload on this policy's simulator. The caller validates the table."""
        raise NotImplementedError
