import re
from pathlib import Path

import pytest

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings
from schedlab.pipeline.settings.config import CONF, Config, load_config
from schedlab.pipeline.experiment import Experiment
from schedlab.pipeline.settings.overrides import compare_settings
from schedlab.base.project import PROJECT
from schedlab.study.compare import Scenarios


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONF / "experiment").iterdir()))
def test_every_experiment_has_a_plan_in_its_own_folder(name):
    experiment = Experiment({"experiment": name})
    assert experiment.folder == Path("data", name)
    assert ("download_trace" in experiment.plan.jobs) == (name == "paper")


def test_overrides_go_before_config_keys_and_those_before_the_experiment():
    given = {"experiment": "smoke", "seeds": 4, "model": {"layers": 1}, "hydra": "seeds=[3, 5] model.lr=3e-4"}
    config, _ = load_config(given)
    assert (config.seeds, config.model.layers, config.model.lr, config.model.width) == ((3, 5), 1, 3e-4, 32)


def test_an_ablation_takes_the_settings_of_prioris_except_its_own():
    jobs = Experiment({"hydra": "prioris.patience=5 prioris.promotion=2"}).plan.jobs
    settings = jobs["simulate_batch/prioris_no_promotion/seed=0"].settings["scheduler"]["settings"]
    assert (settings["patience"], settings["promotion"]) == (5, 0)


def test_a_benchmark_workflow_gets_the_small_platform_and_a_file_its_own(tmp_path):
    (trace := tmp_path / "montage.json").touch()
    (platform := tmp_path / "two.yaml").write_text("nodes: [{cpu: 4}, {cpu: 8, cluster: cloud}]")
    assert Experiment({"trace_file": str(trace)}).plan.platform.one_task_per_node
    jobs = Experiment({"platform": str(platform)}).plan.jobs
    assert [node["cpu"] for node in jobs["train_expert/ac/seed=0"].settings["platform"]["nodes"]] == [4, 8]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hydra": "model.widht=96"}, "unknown setting model.widht"),
        ({"trace_fiel": "x.csv"}, "unknown setting trace_fiel"),
        ({"hydra": "expert.lr=fast"}, "expert.lr: .* not 'fast'"),
        ({"hydra": "prioris.patients=1"}, "prioris: unknown setting patients"),
        ({"hydra": "model.width"}, "model.width: is not a setting as key=value"),
        ({"hydra": "seeds=0,1"}, "in brackets"),
        ({"hydra": "udc.kernel=30"}, "udc.kernel=30"),
        ({"hydra": "model.lr=${nothing}"}, "nothing"),
        ({"hydra": "seeds=[1,1]"}, "repeated"),
        ({"seeds": 0}, "seeds"),
        ({"name": "../elsewhere"}, "name"),
        ({"experiment": "smok"}, "Choose from default, paper"),
        ({"trace_file": "absent.csv"}, "trace_file: there is no file"),
        ({"trace_file": __file__}, "--config trace_format="),
        ({"platform": "absent.yaml"}, "absent.yaml is neither a file"),
        ({"batch_log": __file__, "batch_cpus": 4, "batch_platform": "x.yaml"}, "not both"),
        ({"batch_log": __file__, "batch_platform": "small"}, "needs a platform with `pools`"),
        ({"batch_cpus": 4}, "batch_cpus describes a batch_log"),
        ({"policy": "hefft"}, "Did you mean heft"),
        ({"batch_policy": "heft"}, "heft cannot run on the batch simulator"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(InputError, match=message):
        Experiment({"experiment": "smoke"} | given)


def test_a_users_policy_may_not_take_a_built_in_name(tmp_path):
    (tmp_path / "easy.yaml").write_text("policy: sjf")
    with pytest.raises(InputError, match="rename it"):
        Experiment({"policy": str(tmp_path / "easy.yaml")})


def test_snakemake_stops_at_a_bad_setting_before_it_writes_anything(empty):
    assert empty.run(fails=True, hydra="model.widht=96").endswith(
        "error: settings: unknown setting model.widht\n"
    )
    assert not (empty.path / "data").exists()


def test_compare_takes_the_same_keys():
    scenarios, policies, platform, models = compare_settings(
        ["load=0.8", "seeds=[1,2]", "prioris.patience=60", "platform=small", "experiment=smoke"]
    )
    assert (scenarios, policies) == (Scenarios(load=0.8, seeds=[1, 2]), {"prioris": {"patience": 60}})
    assert platform.one_task_per_node and models == Path("data/smoke/models")
    with pytest.raises(InputError, match="unknown setting lod"):
        compare_settings(["lod=0.8"])


def test_the_manual_lists_every_setting():
    documented = set(re.findall(r"`([\w.]+)`", (PROJECT / "docs" / "settings.md").read_text()))
    config = Experiment({"experiment": "robustness"}).config
    for key in Config.model_fields:
        group = getattr(config, key)
        keys = (
            {f"{key}.{name}" for name in type(group).model_fields} if isinstance(group, Settings) else {key}
        )
        assert keys <= documented
