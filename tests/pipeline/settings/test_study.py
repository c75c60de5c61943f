import re
from pathlib import Path

import pytest

from schedlab.base.errors import InputError
from schedlab.base.project import CONF, PROJECT
from schedlab.base.settings import Settings
from schedlab.pipeline.settings.config import Config
from schedlab.pipeline.settings.study import Study


@pytest.fixture
def own_conf(tmp_path, monkeypatch):
    def write(name, text):
        (path := Path("conf", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    (folder := tmp_path / "a [folder], of mine").mkdir()
    monkeypatch.chdir(folder)
    return write


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONF / "experiment").iterdir()))
def test_every_experiment_is_a_study_of_its_own_name(name):
    config = Study({"experiment": name}).config
    assert config.name == name and bool(config.download) == (name == "paper")


def test_overrides_go_before_config_keys_and_those_before_the_experiment():
    given = {"experiment": "smoke", "seeds": 4, "model": {"layers": 1}, "hydra": "seeds=[3, 5] model.lr=3e-4"}
    config = Study(given).config
    assert (config.seeds, config.model.layers, config.model.lr, config.model.width) == ((3, 5), 1, 3e-4, 32)


def test_an_override_keeps_the_defaults_beside_it_and_may_refer_to_one():
    model = Study({"hydra": "model.validation.workflows=50 model.width=${expert.episodes}"}).config.model
    assert (model.validation.episodes, model.validation.workflows, model.width) == (2, 50, 64)


def test_an_ablation_takes_the_settings_of_prioris_except_its_own():
    settings = (
        Study({"hydra": "prioris.patience=5 prioris.promotion=2"}).batch["prioris_no_promotion"].settings
    )
    assert (settings["patience"], settings["promotion"]) == (5, 0)


def test_a_benchmark_workflow_gets_the_small_platform_and_a_file_its_own(tmp_path):
    (trace := tmp_path / "montage.json").touch()
    (platform := tmp_path / "two.yaml").write_text("nodes: [{cpu: 4}, {cpu: 8, cluster: cloud}]")
    assert Study({"trace_file": str(trace)}).settings["platform"].one_task_per_node
    for given in ({"platform": str(platform)}, {"hydra": f"platform={platform}"}):
        assert [node.cpu for node in Study(given).settings["platform"].nodes] == [4, 8]


def test_a_users_own_experiment_and_platform_are_found_and_overridden(own_conf):
    own_conf("platform/site.yaml", "nodes: [{cpu: 4}]")
    own_conf(
        "experiment/mine.yaml", "# @package _global_\ndefaults: [smoke, override /platform: site]\nseeds: 2"
    )
    own_conf("experiment/inline.yaml", "# @package _global_\nplatform: {nodes: [{cpu: 7}]}")
    own_conf("model/big.yaml", "width: 256")
    study = Study({"experiment": "mine", "model": {"lr": 1}, "hydra": "model=big platform.site_delay=3"})
    assert study.config.model.lr == 1
    platform = study.settings["platform"]
    assert (study.config.name, study.seeds, study.config.hpc_jobs.jobs) == ("mine", [0, 1], 300)
    assert (len(platform.nodes), platform.site_delay, study.config.model.width) == (1, 3, 256)
    for name in ("mine", "inline"):
        assert len(Study({"experiment": name, "platform": "small"}).settings["platform"].nodes) == 4


def test_a_users_network_is_a_student_with_settings_under_its_name(own_conf):
    own_conf("network/wide.yaml", "{_target_: schedlab.learn.networks.udc.Udc, kernel: 9}")
    assert "wide" not in Study({}).edge
    for given in ({"network": "wide"}, {"policy": "wide"}, {"hydra": "network=[wide]"}):
        study = Study(given | {"wide": {"kernel": 8}})
        assert study.students[-1] == "wide" and study.settings["wide"]["kernel"] == 8


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("experiment/smoke.yaml", "seeds: 2", "ships a group entry of that name"),
        ("experiment/mine.yaml", "seeds: 2", "@package _global_"),
        ("experiment/mine.yaml", "seeds: [", "mine.yaml"),
        ("config.yaml", "seeds: 7", "would not be read"),
        ("network/heft.yaml", "_target_: x.Y", "plain name"),
    ],
)
def test_a_fault_in_a_users_conf_is_named(own_conf, name, text, message):
    own_conf(name, text)
    with pytest.raises(InputError, match=message):
        Study({"experiment": "mine" if "mine" in name else "smoke"})


def test_a_sweep_has_a_study_for_each_point_of_its_grid():
    study = Study({"sweep": "model.context=10,40 model.width=range(32,65,32) platform=small"})
    points = [(point.config.model.context, point.config.model.width) for point in study.points]
    assert points == [(10, 32), (10, 64), (40, 32), (40, 64)]
    assert [point.settings["udc"]["kernel"] for point in study.points] == [5, 5, 6, 6]  # 9 and 11 steps
    assert study.points[3].swept == {"model.context": 40, "model.width": 64, "platform": "small"}


@pytest.mark.parametrize(("studies", "batch", "edge"), [("dos", False, True), (["prioris"], True, False)])
def test_either_study_can_be_left_out(studies, batch, edge):
    study = Study({"studies": studies})
    assert (bool(study.batch), bool(study.edge)) == (batch, edge)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hydra": "model.widht=96"}, "unknown setting model.widht"),
        ({"trace_fiel": "x.csv"}, "unknown setting trace_fiel"),
        ({"hydra": "expert.lr=fast"}, "expert.lr: .* not 'fast'"),
        ({"hydra": "prioris.patients=1"}, "prioris: unknown setting patients"),
        ({"hydra": "model.width"}, "model.width: is not a setting as key=value"),
        ({"hydra": "seeds=0,1"}, "in brackets"),
        ({"hydra": "model.context=long"}, "model.context: .* not 'long'"),
        ({"hydra": "udc.kernel=30"}, "udc.kernel=30"),
        ({"hydra": "model.lr=${nothing}"}, "nothing"),
        ({"hydra": "seeds=[1,1]"}, "repeated"),
        ({"sweep": "model.widht=1,2"}, "unknown setting model.widht"),
        ({"sweep": "model.steps=range(1,1000000000)"}, "256 points"),
        ({"sweep": "name=a,b"}, "cannot be swept"),
        ({"udc": 3}, "udc._target_"),
        ({"sweep": "seeds=range(1,3,0)"}, "step other than 0"),
        ({"hydra": "hydra.run.dir=x"}, "no effect"),
        ({"hydra": "platform.site_delay=1"}, "name it too"),
        ({"network": "gru"}, "no conf/network/gru.yaml"),
        ({"studies": "dos", "hydra": "prioris.patience=1"}, "prioris is not among the policies"),
        ({"studies": "prioris", "hydra": "udc.kernel=4"}, "udc is not among the policies"),
        ({"studies": "prioris", "policy": "random"}, "random would not run"),
        ({"studies": []}, "no policy is left"),
        ({"hydra": "example.policies=[hefft]"}, "no cloud-edge policy hefft"),
        ({"trace_format": "swf"}, "trace_format describes a trace_file"),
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
        Study({"experiment": "smoke"} | given)


def test_a_users_policy_may_not_take_a_built_in_name(tmp_path):
    (tmp_path / "easy.yaml").write_text("policy: sjf")
    with pytest.raises(InputError, match="rename it"):
        Study({"policy": str(tmp_path / "easy.yaml")})


def test_two_policies_of_one_name_are_refused_even_on_different_simulators(tmp_path):
    for simulator, policy in {"edge": "heft", "batch": "sjf"}.items():
        (tmp_path / simulator).mkdir()
        (tmp_path / simulator / "mine.yaml").write_text(f"policy: {policy}")
    with pytest.raises(InputError, match="two policies are named mine"):
        Study({"policy": [f"{tmp_path}/edge/mine.yaml", f"{tmp_path}/batch/mine.yaml"]})


def test_settings_of_a_stage_that_does_not_run_are_named(empty):
    assert "uses the settings under expert" in empty.run("-n", studies="prioris", hydra="expert.lr=1")


def test_snakemake_stops_at_a_bad_setting_before_it_writes_anything(empty):
    assert empty.run(fails=True, hydra="model.widht=96").endswith(
        "error: settings: unknown setting model.widht\n"
    )
    assert not (empty.path / "data").exists()


def test_a_dotted_key_after_config_gets_one_line_that_shows_the_way(empty):
    assert empty.run(fails=True, **{"model.context": 20}).endswith('Write hydra="model.context=20".\n')


def test_the_manual_lists_every_setting():
    documented = set(re.findall(r"`([\w.]+)`", (PROJECT / "docs" / "settings.md").read_text()))
    config = Study({"experiment": "robustness"}).config
    for key in Config.model_fields:
        group = getattr(config, key)
        keys = (
            {f"{key}.{name}" for name in type(group).model_fields} if isinstance(group, Settings) else {key}
        )
        assert keys <= documented
