import numpy as np
import pandas as pd
import pytest
from sacct_cases import log, ran

from schedlab.workload.origin import Origin

RANDOM = np.random.default_rng(0)
WAITS, RUNTIMES = RANDOM.integers(0, 900, 300), RANDOM.integers(60, 20_000, 300)


def two_days(first, zone, form="%Y-%m-%dT%H:%M:%S", **options):
    """A job every ten minutes, as the clock of that zone shows them."""
    records = []
    for job, (wait, runtime) in enumerate(zip(WAITS, RUNTIMES, strict=True)):
        seconds = 600 * job + np.array([0, wait, wait + runtime])
        times = (pd.Timestamp(first, tz="UTC") + pd.to_timedelta(seconds, "s")).tz_convert(zone)
        records.append(ran(job, *times.strftime(form), f"{runtime // 60}:{runtime % 60:02}"))
    return log(*records, **options)


@pytest.mark.parametrize(
    ("first", "zone"),
    [
        ("2024-03-30", "Europe/Paris"),
        ("2024-10-26", "Europe/Paris"),
        ("2024-03-30", "Europe/London"),
        ("2024-03-09", "America/Denver"),
        ("2024-11-02", "America/Denver"),
        ("2024-04-06", "Australia/Melbourne"),
        ("2024-03-30", "UTC"),
        ("2024-10-26", "Asia/Tokyo"),
    ],
)
def test_a_change_of_the_clock_is_found_from_the_log(read_as, first, zone):
    table = read_as("sacct.txt", two_days(first, zone))
    assert table["recorded_wait"].tolist() == WAITS.tolist()
    assert table["submit"].tolist() == list(range(0, 180_000, 600))
    assert len(Origin.of(table).notes) == (zone not in ("UTC", "Asia/Tokyo"))


def test_runtimes_are_right_without_elapsed_too(read_as):
    table = read_as("sacct.txt", two_days("2024-03-30", "Europe/Paris", without=["Elapsed"]))
    assert table["runtime"].tolist() == RUNTIMES.tolist()


def test_times_with_their_zone_leave_no_doubt(read_as):
    table = read_as("sacct.txt", two_days("2024-10-26", "Europe/Paris", "%Y-%m-%dT%H:%M:%S%z"))
    assert (table["recorded_wait"].tolist(), Origin.of(table).notes) == (WAITS.tolist(), [])


@pytest.mark.parametrize(
    ("times", "wait"),
    [
        (("2024-03-31T01:59:00", "2024-03-31T03:00:00", "2024-03-31T03:10:00"), 60),
        (("2024-10-27T02:59:00", "2024-10-27T02:00:00", "2024-10-27T02:10:00"), 60),
        (("2024-03-24T01:59:00", "2024-03-24T03:00:00", "2024-03-24T03:10:00"), 3660),
        (("2024-03-30T01:00:00", "2024-04-01T01:00:00", "2024-04-01T01:10:00"), 2 * 86400),
    ],
)
def test_a_lone_wait_shows_a_change_only_where_that_explains_it(read_as, times, wait):
    assert read_as("sacct.txt", log(ran(1, *times, "00:10:00")))["recorded_wait"].tolist() == [wait]
