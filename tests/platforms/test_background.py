import numpy as np
import pytest
from batch_cases import jobs, pool, starts

from schedlab.platforms.background import Background


def test_shares_stay_below_their_peaks_and_fall_to_zero_from_time_to_time():
    shares = Background(peak={"cpu": 0.2, "io": 0.9}, quiet=0.25).shares(["cpu", "memory", "io"], seed=0)
    assert shares.max(axis=0) == pytest.approx([0.2, 0, 0.9], abs=0.01)
    assert np.mean(~shares.any(axis=1)) == pytest.approx(0.25, abs=0.001)


@pytest.mark.parametrize("policy", ["fcfs", "easy", "conservative", "prioris", "prioris_plus"])
def test_a_job_of_the_whole_machine_starts_in_the_first_quiet_period_and_is_not_displaced(policy):
    background = Background(period=100, quiet=0.01)
    quiet = np.flatnonzero(background.shares(["cpu"], seed=0) == 0)[0]
    table = jobs("submit runtime cpu", whole=(0, 5000, 4))
    assert quiet > 0
    assert starts(table, pool(4, background=background), policy) == {"whole": 100 * quiet}
