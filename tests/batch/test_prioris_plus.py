import pytest
from batch_cases import jobs, pool, starts

import schedlab
from schedlab.workload.scenario import EVALUATION, part
from schedlab.workload.table import Workload


def after_a_long_wait(**rows):
    """Jobs from 20,000 s on, in a pool of 100 cores where one has already waited 10,000 s."""
    history = {"past": (0, 10_000, 10_000, 100, "old"), "waited": (0, 10_000, 10_000, 100, "old")}
    return jobs("submit runtime estimate cpu user", **history, **rows)


def test_a_user_whose_jobs_end_quickly_goes_first():
    table = after_a_long_wait(
        slow=(20_000, 900, 900, 40, "ana"),
        quick=(20_000, 10, 900, 40, "ben"),
        ana=(20_001, 50, 900, 100, "ana"),
        ben=(20_002, 50, 900, 100, "ben"),
    )
    assert starts(table, pool(100), "prioris_plus")["ben"] == 20_900
    assert starts(table, pool(100), "prioris_plus", history_exponent=0)["ana"] == 20_900


def test_a_users_past_accuracy_lets_a_loose_estimate_backfill():
    table = after_a_long_wait(
        known=(20_000, 10, 10_000, 1, "ben"),
        holder=(20_000, 1000, 1000, 50, "ana"),
        wide=(20_020, 10, 10, 100, "cho"),
        loose=(20_030, 10, 2000, 40, "ben"),
    )
    assert starts(table, pool(100), "prioris_plus")["loose"] == 20_030
    assert starts(table, pool(100), "prioris_plus", correction=0)["loose"] == 21_010


def test_a_few_cores_are_kept_for_short_jobs():
    table = after_a_long_wait(
        half=(20_000, 3000, 3000, 50, "ana"),
        rest=(20_001, 3000, 3000, 50, "ben"),
        short=(20_002, 10, 10, 1, "cho"),
    )
    assert starts(table, pool(100), "prioris_plus")["short"] == 20_002
    assert starts(table, pool(100), "prioris_plus", headroom=0)["short"] == 23_000


def test_an_overdue_job_holds_the_reservation_against_better_ones():
    stream = {f"small{n}": (20_000 + 100 * n, 150, 150, 10, "ben") for n in range(200)}
    table = after_a_long_wait(wide=(20_001, 5000, 5000, 100, "ana"), **stream)
    waits = [
        starts(table, pool(100), "prioris_plus", ageing=0, patience=p)["wide"] - 20_001 for p in (0.1, 0.4)
    ]
    assert waits == pytest.approx([1000, 4000], abs=200)


def test_untuned_it_halves_easys_slowdown_on_the_later_half_of_kth(real_data):
    later = part(Workload(schedlab.read(real_data / "data/swf/KTH-SP2-1996.swf")), *EVALUATION)
    ours, easy = schedlab.compare(later, "prioris_plus,easy").itertuples()
    assert ours.mean_bounded_slowdown < 0.5 * easy.mean_bounded_slowdown
    assert ours.max_wait < 1.5 * easy.max_wait
