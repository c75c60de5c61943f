"""A log's times as seconds. By default sacct prints local time and no zone, so summer time is inferred."""

import numpy as np
import pandas as pd

from schedlab.workload.parsing import cells
from schedlab.workload.readers.sacct.fields import TIMES
from schedlab.workload.readers.sacct.records import Records

HOUR, DAY = 3600, 86400
LULL = 900  # seconds in which the log has no time at all
# A zone for each rule by which clocks change. Zones that change at the same local time need just one.
_ZONES = (
    *("Europe/Berlin", "America/New_York", "Europe/London", "Europe/Helsinki", "Australia/Sydney"),
    *("Pacific/Auckland", "Asia/Jerusalem", "America/Santiago", "America/Sao_Paulo", "America/Mexico_City"),
    *("Africa/Cairo", "Asia/Beirut", "Asia/Tehran"),
)


def read_times(log: Records, elapsed: pd.Series) -> pd.DataFrame:
    """Submit, eligible, start and end, in seconds between which differences are true."""
    text = {name: log[name] for name in TIMES}
    times = pd.DataFrame({name: _seconds(log, column) for name, column in text.items()})
    if not text["start"].dropna().head(1).str.fullmatch(r"\d+-\d+-\d+.[\d:.]+").any():
        return times  # seconds since 1970, or times that state their zone
    zone, seconds = _without_summer_time(times.to_numpy(), elapsed.to_numpy())
    if zone:
        log.notes.append(f"The log's clock seems to change for summer time as in {zone}, and was read so.")
    return pd.DataFrame(seconds, times.index, times.columns)


def _seconds(log: Records, text: pd.Series) -> pd.Series:
    if text.dropna().str.isdigit().all():
        return cells.numbers(text)
    dates = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    seconds = (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return log.checked(text, seconds, "a time such as 2024-01-31T13:00:00. Set SLURM_TIME_FORMAT=%s.")


def _without_summer_time(local: np.ndarray, elapsed: np.ndarray) -> tuple[str | None, np.ndarray]:
    """The zone that the log contradicts least, if a steady clock is not as good, and the times by it."""
    hour, hours = pd.factorize(local.ravel() // HOUR * HOUR, use_na_sentinel=False)
    best: tuple[str | None, np.ndarray] = (None, local)
    least = _oddities(local, elapsed)
    for zone in _ZONES:
        offsets = _offsets(hours, zone)
        if np.nanmin(offsets, initial=np.inf) >= np.nanmax(offsets, initial=-np.inf):
            continue
        early, late = (local - offset[hour].reshape(local.shape) for offset in offsets)
        if np.isnan(early).sum() > np.isnan(local).sum():  # a time in the hour that this zone skips
            continue
        seconds = _settle_repeated_hour(early, late, elapsed)
        if (oddities := _oddities(seconds, elapsed)) < least:
            best, least = (zone, seconds), oddities
    return best


def _offsets(hours: np.ndarray, zone: str) -> np.ndarray:
    """[2, hour]: seconds ahead of UTC, the first and the second time that clocks show each hour."""
    shown = pd.to_datetime(hours, unit="s")
    readings = (shown.tz_localize(zone, np.full(len(hours), first), "NaT") for first in (True, False))
    return np.array([(shown - reading.tz_convert(None)).total_seconds() for reading in readings])


def _settle_repeated_hour(early: np.ndarray, late: np.ndarray, elapsed: np.ndarray) -> np.ndarray:
    """Clocks go back between two of a job's times: where that fits its record, and the records' order."""
    jobs = np.flatnonzero((early < late).any(axis=1))
    before = np.arange(len(TIMES), -1, -1)[:, None, None]  # how many of its times come before the change
    options = np.where(np.arange(len(TIMES)) < before, early[jobs], late[jobs])  # [option, job, time]
    # sacct sorts by submission, so a step back within the repeated hour shows where it begins again.
    submit = pd.Series(early[jobs, 0]).where(early[jobs, 0] < late[jobs, 0])
    stepped_back = (submit < submit.groupby(submit // DAY).cummax()).groupby(submit.fillna(0) // DAY)
    is_late = options[..., 0] > early[jobs, 0]
    out_of_order = stepped_back.transform("any").to_numpy() & (is_late != stepped_back.cummax().to_numpy())
    stay = np.nanmax(options, axis=-1) - np.nanmin(options, axis=-1)
    best = np.lexsort((stay, out_of_order, _contradictions(options, elapsed[jobs])), axis=0)[0]
    early[jobs] = options[best, np.arange(len(jobs))]
    return early


def _oddities(seconds: np.ndarray, elapsed: np.ndarray) -> tuple[int, int]:
    """Contradictions. To break a tie, the long waits and the lulls, which a skipped hour may explain."""
    waits = seconds[:, 2] - np.fmax(seconds[:, 0], seconds[:, 1]) >= HOUR
    lulls = np.diff(np.sort(seconds, axis=None)) > LULL
    return int(_contradictions(seconds, elapsed).sum()), int(waits.sum() + lulls.sum())


def _contradictions(seconds: np.ndarray, elapsed: np.ndarray) -> np.ndarray:
    """For each job: times that run backwards, and a run that is an hour off its Elapsed."""
    submit, eligible, start, end = np.moveaxis(seconds, -1, 0)
    backwards = (eligible < submit, start < np.fmax(submit, eligible), end < start)
    return np.sum([*backwards, np.abs(np.abs(end - start - elapsed) - HOUR) < 60], axis=0)
