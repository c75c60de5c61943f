import json
import shutil
from pathlib import Path

import pytest
import tiny_problem as tiny
import yaml

from schedlab import InputError, compare, simulate
from schedlab.study.choose import choose
from schedlab.study.compare import run_comparison
from schedlab.study.models import current_models, one_per_seed

MODELS = Path("data/default/models")
OTHER = tiny.workload(1, 30)


@pytest.fixture
def study(trained, tmp_path, monkeypatch):
    """Writes the settings of a study whose folder holds seeds 0 to 2 of each model."""
    monkeypatch.chdir(tmp_path)
    for policy in ("ac", "udc", "gru", "dos_plus"):
        for seed in range(3):
            folder = shutil.copytree(trained / policy, MODELS / policy / f"seed={seed}")
            edit(folder, seed=seed, trace=f"trace_{seed}.csv")

    def write(edge=("udc", "dos_plus"), **settings):
        values = {"name": "default", "seeds": [1, 2], "policies": {"edge": list(edge)}} | settings
        Path("data/default/settings.yaml").write_text(yaml.safe_dump(values))

    write()
    return write


def edit(folder, **values):
    card = folder / "model.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | values))


def test_a_leftover_model_is_not_used_and_each_model_is_named_with_its_trace(study):
    table = compare(OTHER, "greedy,dos_plus", tiny.PLATFORM, seeds=2).set_index(["policy", "seed"])
    assert table.loc["dos_plus", ["model", "trained_on"]].values.tolist() == [
        [f"{MODELS}/dos_plus/seed={seed}", f"trace_{seed}.csv"] for seed in (2, 1)
    ]
    assert table.loc["greedy", "model"].isna().all()
    said = f"dos_plus runs {MODELS}/dos_plus/seed=2 for seed 0, trained on trace_2.csv."
    assert said in table.attrs["schedlab"]["notes"]


def test_each_seed_runs_its_own_model(study):
    (MODELS / "udc/seed=2/model.onnx").write_text("")
    assert len(compare(OTHER, "udc", tiny.PLATFORM, seeds=[1])) == 1
    with pytest.raises(InputError, match=r"seed=2/model\.onnx"):
        compare(OTHER, "udc", tiny.PLATFORM, seeds=[1, 2])
    with pytest.raises(InputError, match=r"seed=2/model\.onnx"):
        simulate(OTHER, "udc", tiny.PLATFORM, seed=2)


@pytest.mark.parametrize(
    ("trained_seeds", "seeds", "taken"),
    [([0, 1, 2], [2, 0], [2, 0]), ([5, 6], [0], [5]), ([1, 2], [0, 1, 7, 8], [2, 1, 1, 2])],
)
def test_a_model_is_used_twice_only_when_all_have_been_used(trained_seeds, seeds, taken):
    assert list(one_per_seed({seed: seed for seed in trained_seeds}, seeds).values()) == taken


def test_seeds_that_share_a_model_are_said_to(study):
    notes = compare(OTHER, "dos", tiny.PLATFORM, seeds=3).attrs["schedlab"]["notes"]
    assert any(note.startswith("Seeds share a model of dos") for note in notes)


@pytest.mark.parametrize(
    ("settings", "current"),
    [
        ({"edge": ["heft"]}, []),
        ({"edge": ["dos_plus"]}, ["dos_plus"]),
        ({"edge": ["heft"], "policy": ["dos"]}, ["ac", "udc"]),
        ({"edge": ["heft"], "network": ["gru"]}, ["ac", "gru"]),
        ({"studies": ["prioris"]}, []),
    ],
)
def test_only_what_the_settings_train_is_current(study, settings, current):
    study(**settings)
    assert [name for name in ("ac", "udc", "gru", "dos_plus") if current_models(MODELS, name)] == current


def test_a_policy_that_the_study_has_dropped_is_refused(study):
    study(edge=["heft"])
    with pytest.raises(InputError, match="has not been trained under the current settings"):
        choose("dos_plus")


def test_a_users_student_runs_by_name_folder_or_file_without_its_code(study):
    study(network=["gru"])
    Path("gru").mkdir()
    Path("files").mkdir()
    Path("files/mine.yaml").write_text(f"policy: gru\nfolder: {MODELS}/gru/seed=0")
    for policy in ("gru", MODELS / "gru/seed=0", "files/mine.yaml"):
        assert simulate(OTHER, policy, tiny.PLATFORM)["node"].tolist() == tiny.best_nodes(OTHER)


@pytest.mark.parametrize("policy", ["ac", "udc", "gru", "dos_plus"])
@pytest.mark.parametrize("typo", ["udcc", "heft"])
def test_an_unknown_policy_in_a_card_is_named(study, policy, typo):
    edit(folder := MODELS / policy / "seed=0", policy=typo)
    Path("mine.yaml").write_text(f"policy: {policy}\nfolder: {folder}")
    with pytest.raises(InputError, match=rf"model\.json: there is no learned policy '{typo}'"):
        choose(folder)
    with pytest.raises(InputError, match=typo if policy != "gru" else "mine.yaml"):
        choose("mine.yaml")


def test_an_unknown_order_in_a_card_is_named(study):
    edit(folder := MODELS / "udc" / "seed=0", order="randon")
    with pytest.raises(InputError, match=r"model\.json: order"):
        choose(folder)


@pytest.mark.parametrize(("policy", "claimed"), [("udc", "dos_plus"), ("dos_plus", "udc")])
def test_a_card_that_names_another_kind_of_model_is_refused(study, policy, claimed):
    edit(folder := MODELS / policy / "seed=0", policy=claimed)
    with pytest.raises(InputError, match="holds another policy's model"):
        simulate(OTHER, folder, tiny.PLATFORM)


def test_a_study_that_no_policy_uses_is_refused():
    with pytest.raises(InputError, match="experiment= would have no effect"):
        run_comparison(OTHER, "greedy", models=Path("data/smoke/models"))
