import numpy as np
import pandas as pd
import pytest
from batch_cases import scheduler

from schedlab.policies import BATCH
from schedlab.study.prioris import POLICIES, PriorisStudy, evaluate
from schedlab.workload.hpc_jobs import MACHINE, HpcJobs, generate
from schedlab.workload.table import Workload

JOBS = generate(HpcJobs(), seed=0)


def test_the_generator_keeps_to_its_settings_and_to_its_seed():
    workload = Workload(JOBS)
    assert len(workload) == 5000
    assert np.median(workload.runtime) == pytest.approx(300, rel=0.05)
    assert len(workload.graph.parent) == pytest.approx(500, rel=0.15)
    assert (workload.runtime <= workload.estimate).all()
    assert all(JOBS[name].between(0, capacity).all() for name, capacity in MACHINE.items())
    pd.testing.assert_frame_equal(generate(HpcJobs(), seed=0), JOBS)


def test_poisson_arrivals_offer_the_stated_load_to_the_two_slots():
    workload = PriorisStudy().workload(JOBS, "poisson", seed=0)
    assert workload.runtime.sum() / (2 * workload.submit.max()) == pytest.approx(0.7, rel=0.05)


def test_the_study_has_every_ablation():
    assert {name for name in BATCH if name.startswith("prioris")} <= set(POLICIES) <= set(BATCH)


def test_prioris_never_fails_where_blind_fcfs_does_and_waits_less():
    ours, blind = (evaluate(JOBS, scheduler(name), PriorisStudy(), 0) for name in ("prioris", "fcfs_blind_2"))
    assert ours["scenario"].tolist() == ["at_once", "poisson", "changed"]
    assert not ours[["failures", "dependency_violations"]].any(axis=None)
    assert (blind["failures"] > blind["dependency_violations"]).all()
    assert (blind["dependency_violations"] > 0).all()
    assert ours["mean_wait"][0] < blind["mean_wait"][0]
