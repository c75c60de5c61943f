"""Load from outside the scheduler, which makes live availability vary over time."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from schedlab.base.settings import Settings

Resource = Literal["cpu", "memory", "gpu", "io", "network"]
PERIODS = 4099  # the pattern then repeats; a prime, so that no rhythm of a policy keeps step with it


class Background(Settings):
    """In each period it wants a share of each resource, and takes what running jobs leave of that."""

    peak: dict[Resource, Annotated[float, Field(ge=0, le=1)]] = Field(  # shares are uniform up to these
        default={"cpu": 0.5, "memory": 0.5, "io": 0.5, "network": 0.5}
    )
    period: PositiveFloat = 300.0  # seconds
    quiet: float = Field(0.2, gt=0, le=1)  # the share of periods without any, so that every job can run

    def shares(self, resources: list[str], seed: int) -> np.ndarray:
        """[period, resource]: the share of capacity wanted at time t is in row `t // period % PERIODS`."""
        random = np.random.default_rng([seed, PERIODS])
        busy = random.permutation(PERIODS) >= self.quiet * PERIODS
        peaks = {str(name): peak for name, peak in self.peak.items()}
        draws = random.random((len(resources), PERIODS)).T
        return np.ascontiguousarray(draws * busy[:, None] * [peaks.get(name, 0) for name in resources])
