import pytest
from edge_cases import tasks

from schedlab import InputError
from schedlab.platforms.files import load_platform
from schedlab.workload.table import Workload


def test_the_default_platform_has_three_clusters_and_a_cloud():
    platform = load_platform("default")
    assert (platform.clusters, len(platform.nodes), platform.services) == (3, 15, list("012345"))
    assert platform.power == pytest.approx(179.2 + 172.8 + 190.4 + 576)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nodes: [{cores: 4}]", "unknown setting nodes.0.cores"),
        ("nodes: [{speed: 0}]", "nodes.0.speed: Input should be greater than 0"),
        ("nodes: [{cpu: .nan}]", "nodes.0.cpu"),
        ("nodes: [{cluster: 1}]", "number the clusters from 0"),
        ("nodes: [{cluster: cloud}]", "number the clusters from 0"),
        ("nodes: [{name: a}, {name: a}]", "same name"),
        ("nodes: []", "nodes"),
        ("site_delay: 1", "needs `nodes`"),
        ("nodes: [", "cannot be read as YAML"),
        ("", "key: value"),
    ],
)
def test_a_faulty_platform_file_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=f"(?s)mine.yaml: .*{message}"):
        load_platform(tmp_path / "mine.yaml")


def test_homes_go_in_turn_by_arrival_unless_given():
    table = tasks({"submit": 9}, {"submit": 1}, {"submit": 5}, {"submit": 20}, {"submit": 30, "home": 2})
    assert load_platform("default").homes(Workload(table)).tolist() == [2, 0, 1, 0, 2]


def test_an_unknown_home_and_a_cost_on_an_unknown_node_are_refused():
    platform = load_platform("small")
    with pytest.raises(InputError, match="task 0 has home 1"):
        platform.homes(Workload(tasks({"home": 1})))
    with pytest.raises(InputError, match="runtime_on_gpu names no node"):
        platform.costs(Workload(tasks({"runtime_on_gpu": 1})))


def test_each_cost_goes_to_a_node_of_its_own():
    platform = load_platform({"nodes": [{"name": "a"}, {"name": "A"}]})
    assert platform.costs(Workload(tasks({"runtime_on_A": 2, "runtime_on_a": 3}))).tolist() == [[3, 2]]
    with pytest.raises(InputError, match="runtime_on_0 and runtime_on_a name the same node"):
        platform.costs(Workload(tasks({"runtime_on_0": 2, "runtime_on_a": 3})))
