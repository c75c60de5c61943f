"""The running jobs in the order in which their estimates run out, from which reservations are worked out."""

from schedlab.base.compiled import step
from schedlab.batch.state import Simulation
from schedlab.engine.integers import unsigned


@step
def expected_endings(sim: Simulation) -> range:
    """The positions in `sim.expected` of the running jobs, soonest first.

    Jobs are entered only here, so the list costs nothing while no job needs a reservation.
    """
    clock, expected = sim.clock[0], sim.expected
    for entry in range(clock.old_started, clock.started):
        job = sim.started[unsigned(entry)]
        record = sim.jobs[job]
        if record.is_running:
            time, position = record.start + record.estimate, clock.expected
            while position and expected[unsigned(position - 1)].time < time:
                expected[unsigned(position)] = expected[unsigned(position - 1)]
                position -= 1
            expected[position].time, expected[position].job, record.is_expected = time, job, True
            clock.expected += 1
    clock.old_started = clock.started
    return range(clock.expected - 1, -1, -1)


@step
def expect_no_longer(sim: Simulation, job: int) -> None:
    """Take a job that has finished off the list. Those that end sooner move down by one."""
    clock, expected = sim.clock[0], sim.expected
    clock.expected -= 1
    position = clock.expected
    time, moving = expected[position].time, expected[position].job
    while moving != job:
        position -= 1
        entry = expected[unsigned(position)]
        time, moving, entry.time, entry.job = entry.time, entry.job, time, moving
