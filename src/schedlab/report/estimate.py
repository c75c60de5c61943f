"""How large an effect is, and how sure."""

from typing import NamedTuple

import numpy as np
import pandas as pd

CONFIDENCE = 0.95


class Ratio(NamedTuple):
    """A ratio and its confidence interval. Whatever cannot be known is NaN."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    samples: int = 0

    @property
    def interval(self) -> bool:
        """Whether there is one. Seeds that ran the very same thing give none."""
        return self.high - self.low > 1e-9

    @property
    def sure(self) -> bool:
        """Whether the interval excludes "no change"."""
        return self.low > 1 or self.high < 1

    def inverse(self) -> "Ratio":
        return Ratio(1 / self.value, 1 / self.high, 1 / self.low, self.samples)


def paired_ratio(ours: pd.Series, theirs: pd.Series) -> Ratio:
    """The geometric mean of ours over theirs, paired by their index, with Student's interval."""
    pairs = pd.concat([ours, theirs], axis=1, join="inner").dropna().to_numpy(np.float64)
    if not len(pairs):
        return Ratio()
    if (pairs > 0).all():
        logs = np.log(pairs[:, 0] / pairs[:, 1])
    else:  # zero has no logarithm, so the means are compared, with the delta method's interval
        means = pairs.mean(axis=0)
        if not means.all():
            value = np.inf if means[0] else 0.0 if means[1] else 1.0
            end = value if len(pairs) > 1 else np.nan
            return Ratio(value, end, end, len(pairs))
        logs = np.log(means[0] / means[1]) + pairs[:, 0] / means[0] - pairs[:, 1] / means[1]
    error = logs.std(ddof=1) / np.sqrt(len(logs)) if len(logs) > 1 else np.nan
    return _from_logarithm(logs.mean(), error, len(logs), len(logs) - 1)


def policy_ratio(rows: pd.DataFrame, metric: str, policy: str, other: str) -> Ratio:
    """One policy's metric over another's, paired by seed and scale."""
    if rows.empty:
        return Ratio()
    keys = [key for key in ("seed", "workflows", "load") if key in rows]
    ours, theirs = (rows[rows["policy"] == name].groupby(keys)[metric].mean() for name in (policy, other))
    return paired_ratio(ours, theirs)


def growth(x: pd.Series, y: pd.Series) -> Ratio:
    """How many times y grows from the least x to the greatest, on the line that fits their logarithms."""
    if x.nunique() < 2:
        return Ratio()
    across, up = np.log(x.to_numpy(np.float64)), np.log(y.to_numpy(np.float64))
    across = (across - across.mean()) / np.ptp(across)
    slope = (across @ up) / (across @ across)
    misses, freedom = up - up.mean() - slope * across, len(x) - 2
    error = np.sqrt(misses @ misses / freedom / (across @ across)) if freedom else np.nan
    return _from_logarithm(slope, error, len(x), freedom)


def _from_logarithm(centre: float, error: float, samples: int, freedom: int) -> Ratio:
    if freedom:
        from scipy.special import stdtrit  # slow to import, and a single run has no use for it

        error *= stdtrit(freedom, (1 + CONFIDENCE) / 2)
    value, low, high = np.exp([centre, centre - error, centre + error]).tolist()
    return Ratio(value, low, high, samples)
