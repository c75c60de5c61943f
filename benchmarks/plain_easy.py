"""EASY backfilling on one pool of cores in plain Python, written to be quick: the peer of the kernel."""

from bisect import bisect_left, insort
from heapq import heappop, heappush


def easy(submit: list, runtime: list, estimate: list, cpu: list, cores: float) -> list:
    """Each job's start. Jobs are in order of submission."""
    count, arrived, free = len(submit), 0, cores
    start, queue = [0.0] * count, []
    endings: list = []  # a heap of (finish, job)
    running: list = []  # sorted (expected finish, job)

    def launch(job: int) -> None:
        start[job] = now
        heappush(endings, (now + runtime[job], job))
        insort(running, (now + estimate[job], job))

    while arrived < count or queue:
        now = submit[arrived] if arrived < count else endings[0][0]
        if endings and endings[0][0] < now:
            now = endings[0][0]
        while endings and endings[0][0] <= now:
            job = heappop(endings)[1]
            free += cpu[job]
            del running[bisect_left(running, (start[job] + estimate[job], job))]
        while arrived < count and submit[arrived] <= now:
            queue.append(arrived)
            arrived += 1

        while queue and cpu[queue[0]] <= free:
            free -= cpu[queue[0]]
            launch(queue.pop(0))
        if len(queue) < 2 or not free:
            continue
        shadow, spare = now, free - cpu[queue[0]]
        for expected, job in running:
            if spare >= 0 and expected > shadow:
                break
            shadow = expected
            spare += cpu[job]
        window = shadow - now
        for job in [job for job in queue if cpu[job] <= free]:
            if cpu[job] <= free and (estimate[job] <= window or cpu[job] <= spare):
                if estimate[job] > window:
                    spare -= cpu[job]
                free -= cpu[job]
                queue.remove(job)
                launch(job)
    return start
