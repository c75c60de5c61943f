import numpy as np
import pytest
from batch_cases import TWO_POOLS, busy_log

import schedlab
from schedlab import InputError
from schedlab.platforms.pools import Pools, pools_for
from schedlab.study.choose import choose
from schedlab.study.tune import tune
from schedlab.workload.table import Workload

POOLS = Pools(**TWO_POOLS)
LOG = busy_log(0, 400, gap=30).drop(columns="parents").sort_values("submit", kind="stable", ignore_index=True)


@pytest.fixture(scope="module", params=["prioris_plus", "multifactor"])
def tuned(request):
    return request.param, tune(LOG, POOLS, request.param, trials=20)


def test_the_later_half_is_held_out_and_changes_nothing(tuned):
    policy, first = tuned
    assert first.held_out["id"].tolist() == LOG["id"][200:].tolist()
    changed = LOG.copy()
    changed.loc[200:, ["runtime", "estimate", "cpu", "user"]] = [9999, 9999, 8, 77]
    assert tune(changed, POOLS, policy, trials=20).yaml == first.yaml


def test_the_yaml_is_the_tuned_policy(tuned, tmp_path):
    (tmp_path / "tuned.yaml").write_text(tuned[1].yaml)
    assert choose(tmp_path / "tuned.yaml").scheduler == tuned[1].scheduler


def test_tuning_multifactor_helps_and_prints_slurm_conf_with_its_limits():
    runtime = np.where(LOG["id"] % 2, 20, 1800)  # so that it pays to favour short jobs
    log = LOG.assign(submit=LOG["submit"] * 35, runtime=runtime, estimate=runtime, cpu=16, partition="a")
    result = tune(log, POOLS, "multifactor", trials=20, settings={"PriorityWeightAge": 777})
    lines, limits = result.notes[-2:]
    assert lines.splitlines() == result.scheduler.slurm_conf()
    assert "PriorityWeightAge=777" in lines.splitlines()
    assert "leaves out nodes and topology" in limits
    tuned, untuned = (
        schedlab.compare(result.held_out, [policy], POOLS)["mean_bounded_slowdown"][0]
        for policy in (result.scheduler, "multifactor")
    )
    assert tuned < 0.5 * untuned


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (LOG[:99], {}, "tuning needs 100 jobs, and it has 99"),
        (LOG, {"policy": "easy"}, "cannot tune easy: choose prioris_plus or multifactor"),
        (LOG, {"trials": 0}, "one trial or more"),
        (LOG, {"settings": {"patience": 2}}, "patience"),
    ],
)
def test_what_cannot_be_tuned_is_refused(table, options, message):
    with pytest.raises(InputError, match=message):
        tune(table, POOLS, **options)


@pytest.mark.slow
@pytest.mark.exhaustive
def test_the_tuned_policy_halves_easys_slowdown_on_the_real_logs(real_data):
    ratios = []
    for name in ("KTH-SP2-1996.swf", "SDSC-BLUE-2000-4.2-cln.swf.gz", "HPC2N-2002-2.1-cln.swf.gz"):
        log = schedlab.read(real_data / "data/swf" / name)
        result = tune(log, pools_for(Workload(log)))
        ours, easy = schedlab.compare(result.held_out, [result.scheduler, "easy"]).itertuples()
        assert ours.max_wait <= 1.5 * easy.max_wait, name
        ratios.append(ours.mean_bounded_slowdown / easy.mean_bounded_slowdown)
    assert np.exp(np.log(ratios).mean()) <= 0.5
