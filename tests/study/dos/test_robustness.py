import pytest
import tiny_problem as tiny

from schedlab.learn.settings import FinetuneSettings
from schedlab.platforms.files import load_platform
from schedlab.runtime.model_folder import read_card
from schedlab.study.choose import choose
from schedlab.study.dos.finetune import finetune
from schedlab.study.dos.robustness import RobustnessStudy, evaluate

STUDY = RobustnessStudy(workflows=100, loads=[0.05], estimate_sigma=2, slowed_to=0.05)


def rows(policy):
    return evaluate(tiny.workload(0), tiny.PLATFORM, choose(policy).scheduler, STUDY, 0).set_index("change")


@pytest.mark.parametrize(
    ("change", "nodes", "power"),
    [("none", 15, 0), ("nodes_added", 18, 1), ("nodes_removed", 12, -1), ("nodes_slowed", 15, -0.5)],
)
def test_a_change_of_nodes_falls_on_each_clusters_fastest(change, nodes, power):
    usual = load_platform("default")
    changed = RobustnessStudy().platform(usual, change)
    assert len(changed.nodes) == nodes
    assert changed.power - usual.power == pytest.approx(power * (64 * 1.5 + 48 * 1.4 + 64 * 1.6))


def test_policies_meet_the_same_draws():
    greedy, heft = rows("greedy"), rows("heft")
    assert greedy["lower_bound"].equals(heft["lower_bound"])
    spans = greedy["mean_makespan"]
    assert all(
        spans[change] != spans["none"] for change in ("estimates", "cold_starts", "jitter", "nodes_slowed")
    )


@pytest.mark.parametrize(("policy", "refused"), [("udc", ["nodes_added"]), ("dos_plus", [])])
def test_only_the_papers_models_refuse_another_number_of_nodes(trained, policy, refused):
    table = rows(trained / policy)
    assert list(table.index[table["refused"]]) == list(table.index[table["mean_makespan"].isna()]) == refused


def test_fine_tuning_recovers_what_a_slowed_node_cost(trained, tmp_path):
    study = STUDY.model_copy(update={"changes": ("nodes_slowed", "nodes_added")})
    world = (tiny.workload(0), tiny.PLATFORM, study, FinetuneSettings(share=1))
    tuned = finetune(tiny.network("udc"), trained / "udc", trained / "ac", *world, 0, tmp_path).set_index(
        "change"
    )
    before, best = (rows(policy)["mean_makespan"]["nodes_slowed"] for policy in (trained / "udc", "greedy"))
    assert before > best == pytest.approx(tuned["mean_makespan"]["nodes_slowed"])
    assert tuned["refused"].tolist() == [False, True]


def test_dos_plus_is_fine_tuned_for_a_share_of_its_training_on_the_changed_platform(trained, tmp_path):
    study = STUDY.model_copy(update={"changes": ("nodes_added",)})
    world = (tiny.workload(0), tiny.PLATFORM, study, FinetuneSettings(share=0.5))
    finetune("dos_plus", trained / "dos_plus", None, *world, 0, tmp_path)
    card = read_card(tmp_path / "nodes_added")
    assert (len(card.platform.nodes), card.settings["dos_plus"]["generations"]) == (3, 3)
