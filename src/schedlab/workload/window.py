"""The stretch of time in which a log lists every job."""

import numpy as np

from schedlab.workload.table import Workload


def covered_window(workload: Workload) -> tuple[float, float]:
    """From when and until when. An end is infinite where the log shows no sign of having been cut there.

    sacct lists the jobs that were queued or running between two dates. So it misses none from the first end
    of a job to the last arrival, and beyond those it may hold just the few that reach into that time.
    """
    if workload.origin.format != "sacct" or "recorded_wait" not in workload.table:
        return -np.inf, np.inf
    submit = workload.submit
    end = submit + workload.numbers("recorded_wait", 0.0) + workload.runtime
    since, until = end.min(), submit.max()
    within = np.count_nonzero(submit >= since)
    if until <= since or within <= len(submit) / 2:  # too short a log to tell
        return -np.inf, np.inf
    thin = within / (until - since) / 2  # jobs a second: half of the pace within
    is_cut_before = len(submit) - within < thin * (since - submit.min())
    is_cut_after = np.count_nonzero(end > until) < thin * (end.max() - until)
    return (since if is_cut_before else -np.inf), (until if is_cut_after else np.inf)
