"""The batch rules as slowly and plainly as they can be written. Nothing here comes from `schedlab`."""

from math import inf

import numpy as np

MOMENT = 2.0**-10  # what a plan still expects of a job that has outrun its estimate


class Machine:
    """Steps through the instants. A policy looks at `ready` and calls `start`."""

    def __init__(self, table, platform):
        self.jobs, self.pools = list(table.itertuples(index=False)), platform["pools"]
        self.slots = platform.get("jobs_at_once") or len(table)
        self.now, self.running, self.starts, self.finishes = -inf, [], {}, {}

    def instants(self):
        while len(self.starts) < len(self.jobs):
            ends = [self.starts[job.id] + job.runtime for job in self.running]
            self.now = min(ends + [job.submit for job in self.jobs if job.submit > self.now])
            self.finishes |= {
                job.id: end for job, end in zip(self.running, ends, strict=True) if end == self.now
            }
            self.running = [job for job in self.running if job.id not in self.finishes]
            yield self.now

    def ready_since(self, job):
        return max([job.submit, *(self.finishes.get(parent, inf) for parent in job.parents)])

    def ready(self, pool):
        waiting = (job for job in self.jobs if job.partition == pool and job.id not in self.starts)
        return [job for job in waiting if self.ready_since(job) <= self.now]

    def needs(self, job):
        return np.array([*(getattr(job, name) for name in self.pools[job.partition]), 1.0])

    def free(self, pool):
        held = sum(self.needs(job) for job in self.running if job.partition == pool)
        return np.array([*self.pools[pool].values(), self.slots], float) - held

    def fits(self, job):
        return (self.needs(job) <= self.free(job.partition)).all()

    def start(self, job):
        self.starts[job.id] = self.now
        self.running.append(job)

    def holdings(self, pool, soonest):
        """(from, until, needs) of each running job, by its estimate."""
        return [
            (self.now, max(self.starts[job.id] + job.estimate, self.now + soonest), self.needs(job))
            for job in self.running
            if job.partition == pool
        ]


def backfilling(table, platform, key, rule, depth=inf):
    """Starts by id. `key(machine, job)` is asked afresh in each pass."""
    machine = Machine(table, platform)
    for _ in machine.instants():
        for pool in machine.pools:
            queue = sorted(machine.ready(pool), key=lambda job: (key(machine, job), job.submit, job.id))
            while queue and machine.fits(queue[0]):
                machine.start(queue.pop(0))
            if queue and rule == "conservative":
                _conservative(machine, pool, queue, depth)
            elif queue and rule != "none":
                _fill(machine, pool, queue, rule)
    return machine.starts


def _fill(machine, pool, queue, rule):
    held, free, needs = machine.holdings(pool, 0), machine.free(pool), machine.needs(queue[0])
    for shadow in sorted(until for _, until, _ in held):
        spare = free + sum(amount for _, until, amount in held if until <= shadow) - needs
        if (spare >= 0).all():
            break
    if rule == "shortest_first":
        queue = sorted(queue, key=lambda job: (job.estimate, job.submit, job.id))
    for job in queue:
        in_time = rule == "skip" or machine.now + job.estimate <= shadow
        if machine.fits(job) and (in_time or (machine.needs(job) <= spare).all()):
            machine.start(job)
            spare -= 0 if in_time else machine.needs(job)


def _conservative(machine, pool, queue, depth):
    held, reserved = machine.holdings(pool, MOMENT), 0
    capacity = machine.free(pool) + sum(amount for *_, amount in held)
    for job in queue:
        if reserved >= depth:
            break
        since, until, amounts = map(np.array, zip(*held, strict=True))
        times = np.unique([*since, *until])
        used = ((since <= times[:, None]) & (times[:, None] < until)) @ amounts
        full = times[(used + machine.needs(job) > capacity).any(axis=1)]
        start = next(time for time in times if not ((time <= full) & (full < time + job.estimate)).any())
        held.append((start, start + job.estimate, machine.needs(job)))
        if start == machine.now:
            machine.start(job)
        else:
            reserved += 1


def prioris(table, platform, patience):
    """Starts by id, with the default settings but for `patience`, and with no promotion."""
    machine = Machine(table, platform)
    main, waiting = ({pool: [] for pool in machine.pools} for _ in range(2))
    reserved, push_downs = dict.fromkeys(machine.pools), dict.fromkeys(table["id"], 0)

    def rank(job):
        capacity = list(machine.pools[job.partition].values())
        return (
            -job.priority / (job.estimate * np.mean(machine.needs(job)[:-1] / capacity)),
            job.submit,
            job.id,
        )

    def move(job, source, target=None):
        source[job.partition].remove(job)
        machine.start(job) if target is None else target[job.partition].append(job)

    for cycle, now in enumerate(machine.instants(), 1):
        for pool in machine.pools:
            arrivals = [job for job in machine.jobs if (job.submit, job.partition) == (now, pool)]
            main[pool] = sorted(main[pool] + arrivals, key=rank)
            for job in sorted(main[pool], key=lambda job: job.submit):
                if now - job.submit > patience:
                    move(job, main, waiting)
            if cycle % 4 == 0 and reserved[pool] is None:
                reserved[pool] = next((job for job in waiting[pool] if machine.ready_since(job) <= now), None)
            if reserved[pool] and machine.fits(reserved[pool]):
                move(reserved[pool], waiting)
                reserved[pool] = None
            held = machine.needs(reserved[pool]) if reserved[pool] else 0
            for queue in (waiting, main) if cycle % 4 == 0 else (main, waiting):
                for job in list(queue[pool]):
                    if machine.free(pool)[-1] < 1:
                        break
                    room = np.maximum(0, machine.free(pool) - held)
                    if machine.ready_since(job) <= now and (machine.needs(job) <= room).all():
                        move(job, queue)
                    elif queue is main:
                        push_downs[job.id] += 1
                        if push_downs[job.id] > 3:
                            move(job, main, waiting)
    return machine.starts


def fair_tree(machine, shares, half_life, period):
    """The fair-share factor by (account, user), from usage up to the last multiple of the period."""
    until, usage = machine.now // period * period, {}
    for job in machine.jobs:
        if machine.ready_since(job) <= machine.now:
            ages = until - np.minimum(
                [machine.starts.get(job.id, inf), machine.finishes.get(job.id, inf)], until
            )
            used = job.cpu * (0.5 ** (ages[1] / half_life) - 0.5 ** (ages[0] / half_life))
            usage[job.account, job.user] = usage.get((job.account, job.user), 0) + used

    def level_fairshare(account, user):
        siblings = [used for (owner, _), used in usage.items() if owner == account]
        own = sum(siblings) / len(siblings) / usage[account, user] if usage[account, user] else inf
        return shares[str(account)] / sum(siblings) if sum(siblings) else inf, round(own, 9)

    levels = {association: level_fairshare(*association) for association in usage}
    return {name: np.mean([other <= own for other in levels.values()]) for name, own in levels.items()}
