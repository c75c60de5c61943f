import sys
from pathlib import Path

import pytest
from edge_cases import processors, tasks

from schedlab import InputError, Policy, compare, simulate

POLICY = """
from schedlab import Policy
{at_top}

class {name}(Policy):
    def order(self, task, view):
        {in_hook}
        return SIGN * task.estimate
"""
JOBS = tasks({"runtime": 9}, {"runtime": 1})
SHORT_FIRST, LONG_FIRST = 5.5, 9.5


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(folder, sign, module="weights", where="at_top", file="policy.py"):
    helper = Path(folder, *module.split(".")).with_suffix(".py")
    helper.parent.mkdir(parents=True, exist_ok=True)
    helper.write_text(f"SIGN = {sign:+}")
    lines = {"at_top": "", "in_hook": "", where: f"from {module} import SIGN"}
    Path(folder, file).write_text(POLICY.format(name=folder.title(), **lines))
    return f"{folder}/{file}:{folder.title()}"


def makespans(*policies):
    return compare(JOBS, policies, processors(1))["mean_makespan"].tolist()


@pytest.mark.parametrize("where", ["at_top", "in_hook"])
@pytest.mark.parametrize("module", ["weights", "parts.weights"])
def test_each_policy_imports_the_module_beside_its_own_file(where, module):
    path = list(sys.path)
    policies = write("short", 1, module, where), write("long", -1, module, where)
    assert makespans(*policies) == [SHORT_FIRST, LONG_FIRST]
    assert sys.path == path and module not in sys.modules


def test_an_edit_beside_a_policy_counts_at_once():
    assert makespans(write("mine", 1)) + makespans(write("mine", -1)) == [SHORT_FIRST, LONG_FIRST]


def test_the_callers_module_of_the_same_name_is_neither_used_nor_lost(monkeypatch):
    write("caller", -1)
    monkeypatch.syspath_prepend("caller")
    import weights

    assert makespans(write("mine", 1)) == [SHORT_FIRST]
    assert sys.modules.pop("weights") is weights


def test_a_file_beside_a_policy_does_not_replace_a_library():
    policy = write("mine", 1)
    for library in ("numpy", "random", "schedlab"):
        Path(f"mine/{library}.py").write_text("raise SystemExit")
    assert makespans(policy) == [SHORT_FIRST]


def test_a_missing_module_is_named_with_the_line_that_wants_it():
    policy = write("mine", 1)
    Path("mine/weights.py").unlink()
    with pytest.raises(InputError, match=r"No module named 'weights' at mine/policy\.py, line 3"):
        simulate(JOBS, policy)


def test_suffixes_may_be_in_capitals():
    for file in ("POL.YAML", "other.Yml"):
        Path(file).write_text("policy: least_work")
    table = compare(JOBS, ["POL.YAML", "other.Yml", write("mine", 1, file="MY.PY")], processors(1))
    assert table[["policy", "mean_makespan"]].values.tolist() == [
        [name, SHORT_FIRST] for name in ("POL", "other", "Mine")
    ]


def test_a_misspelt_hook_is_refused_but_a_helper_of_a_like_name_is_not():
    class Helped(Policy):
        def order(self, task, now):
            return self.places(task)

        def places(self, task):
            return task.estimate

    class Misspelt(Helped):
        def plcae(self, task, nodes, now):
            return nodes[-1]

    assert len(simulate(JOBS, Helped, cpus=1)) == 2
    with pytest.raises(InputError, match=r"plcae is no hook\. Name it place"):
        simulate(JOBS, Misspelt, cpus=1)
