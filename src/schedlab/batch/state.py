"""The arrays of one batch simulation. Times are seconds, and a job is its row in the workload."""

from typing import NamedTuple

import numpy as np

from schedlab.engine.records import record_type

NO_JOB = -1

JOB = record_type(
    ("submit", "f8"),
    ("estimate", "f8"),  # of its runtime
    ("ready", "f8"),  # when it had been submitted and its last parent had finished
    ("start", "f8"),  # of the attempt that succeeded; infinite until then
    ("pool", "u4"),  # the one that serves it
    ("awaited", "i4"),  # events until it is ready: its submission, each parent's finish, an earlier component
    ("next_component", "u4"),  # of its heterogeneous job: they form a ring, in the order of their pools
    ("is_gathering", "?"),  # whether it is such a component, and they do not all have their resources yet
    ("is_running", "?"),  # not during a failed attempt
    ("is_expected", "?"),  # whether it is in `Simulation.expected`
)
EXPECTED = record_type(
    ("time", "f8"),  # when the job's estimate runs out
    ("job", "u8"),
)
FAILURE = record_type(
    ("start", "f8"),  # of the attempt
    ("job", "i4"),
    ("outcome", "i4"),  # why it failed, as a code of the schedule table
)
CLOCK = record_type(
    ("now", "f8"),
    ("alarm", "f8"),  # when the policy has asked for its next pass; infinite if it has not
    ("last_change", "f8"),  # when a job was last submitted, or an attempt last ended
    ("period", "f8"),  # for which one row of the background load holds; zero without such a load
    ("periods", "i8"),  # that have passed
    # How many entries are in use in the array of the same name in `Simulation`.
    ("submitted", "i8"),
    ("ready", "i8"),
    ("started", "i8"),
    ("finished", "i8"),
    ("failed", "i8"),
    ("failures", "i8"),
    ("expected", "i8"),
    ("endings", "i8"),
    ("old_submitted", "i8"),  # what `submitted` was before this instant
    ("old_ready", "i8"),  # what `ready` was before this instant
    ("old_started", "i8"),  # what `started` was when `expected` was last brought up to date
)


class Simulation(NamedTuple):
    """The resources are those that some pool limits, cores first, and last any limit of jobs at once."""

    clock: np.ndarray  # one CLOCK
    jobs: np.ndarray  # [job] of JOB
    demand: np.ndarray  # [job, resource]
    first_child: np.ndarray  # the children of job j are children[first_child[j]:first_child[j + 1]]
    children: np.ndarray  # jobs, grouped by parent
    idle: np.ndarray  # [pool, resource]: what running jobs leave
    free: np.ndarray  # [pool, resource]: what the background load leaves of that
    submitted: np.ndarray  # every job in order of submission; those beyond the clock's count are to come
    ready: np.ndarray  # jobs in the order in which they became ready
    started: np.ndarray  # jobs in the order in which they started
    finished: np.ndarray  # the jobs that finished at this instant
    failed: np.ndarray  # the jobs whose failed attempt ended at this instant, and which must be tried again
    failures: np.ndarray  # a FAILURE for each failed attempt so far
    expected: np.ndarray  # an EXPECTED for each running job, latest first; read it by `expected_endings`
    slot: np.ndarray  # [resource]: one of the jobs at once and nothing else, which a failed attempt holds
    # No policy may read the rest.
    true_runtime: np.ndarray  # [job]
    endings: np.ndarray  # a heap of the attempts under way, by their true ends
    background: np.ndarray  # [period, pool, resource]: what other work wants; it repeats
