import subprocess
import sys
from functools import partial

import pytest
import tiny_problem as tiny
import torch
from torch import nn

from schedlab import InputError
from schedlab.base.settings import read_yaml
from schedlab.learn.settings import ModelSettings, check_network
from schedlab.learn.student import Sizes, build_student
from schedlab.runtime.model_folder import read_card

MODEL = ModelSettings(width=8)
SIZES = Sizes(5, 3, MODEL)
UDC, DT = ({"_target_": tiny.STUDENTS[name][0]} for name in ("udc", "dt"))
GRU = read_yaml(tiny.GRU / "conf/network/gru.yaml")


class Recurrent(nn.Module):
    def __init__(self, features, actions, model, finish=lambda logits: logits, **options):
        super().__init__()
        self.gru, self.finish = nn.GRU(features, 4, **{"batch_first": True} | options), finish
        self.head = nn.LazyLinear(actions)

    def forward(self, return_to_go, observation, previous_action):
        return self.finish(self.head(self.gru(observation)[0]))


class RunningSum(nn.Module):
    """Its step never forgets, though a window does."""

    def __init__(self, features, actions, model):
        super().__init__()
        self.head = nn.Linear(features, actions)

    def forward(self, return_to_go, observation, previous_action):
        return self.head(observation.cumsum(dim=1))

    def empty_caches(self):
        return [torch.zeros(1, self.head.in_features)]

    def step(self, return_to_go, observation, previous_action, total):
        return self.head(total + observation), total + observation


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (partial(Recurrent, bidirectional=True), "looks into the future"),
        (partial(Recurrent, batch_first=False), "batch_first=True"),
        (partial(Recurrent, finish=lambda logits: logits[:, -1]), r"here \(2, 20, 3\), not \(2, 3\)"),
        (partial(Recurrent, finish=lambda logits: (logits,)), "not tuple"),
        (partial(Recurrent, finish=lambda logits: logits / 0), "not finite"),
        (partial(Recurrent, finish=nn.functional.dropout), "differ from call to call"),
        (partial(Recurrent, finish=lambda logits: logits.rest), r"AttributeError.*test_student\.py, line"),
        (partial(Recurrent, finish=torch.lgamma), "cannot be deployed.*lgamma"),
        (partial(Recurrent, depth=2), "cannot be built: TypeError"),
        (partial(RunningSum), "a step at a time, it gives other logits"),
        (partial(lambda *sizes: None), r"must be a torch\.nn\.Module"),
    ],
)
def test_a_network_that_breaks_the_contract_is_told_how(network, message):
    torch.manual_seed(0)
    with pytest.raises(InputError, match=f"network mine.*{message}"):
        build_student("mine", network, SIZES)


def test_a_network_may_ignore_inputs_and_is_handed_over_ready_to_train():
    torch.manual_seed(0)
    assert build_student("mine", partial(Recurrent), SIZES).training


def test_the_card_names_a_users_network_and_its_settings(trained):
    card = read_card(trained / "gru")
    assert (card.policy, card.student.network) == ("gru", "gru.Gru")
    assert card.settings["architecture"] == {"dropout": 0.0}


@pytest.fixture
def in_the_example(monkeypatch):
    monkeypatch.syspath_prepend(tiny.GRU)
    monkeypatch.delitem(sys.modules, "gru", raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    sys.modules.pop("gru", None)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (UDC | {"kernel": 12}, r"mine\.kernel=12 .* looks back 23 steps, more than model\.context=20"),
        (UDC | {"kernel": "6"}, r"mine\.kernel: .*integer"),
        (UDC | {"kernel": 3, "kernal": 3}, r"unknown setting mine\.kernal"),
        (UDC, r"mine\.kernel: Field required"),
        (DT | {"heads": 3}, r"multiple of mine\.heads=3"),
        ({"kernel": 3}, r"mine\._target_"),
        ({"_target_": "gru.Lstm"}, r"mine\._target_: gru\.Lstm cannot be imported"),
        (GRU | {"droput": 0.1}, r"unknown setting mine\.droput"),
        (GRU | {"dropout": "some"}, r"mine\.dropout: .*number"),
        (GRU | {"dropout": 7}, r"network mine cannot be built: .*dropout.*gru\.py, line"),
    ],
)
def test_a_faulty_entry_is_refused_by_its_key(entry, message, in_the_example):
    with pytest.raises(InputError, match=message):
        check_network("mine", entry, MODEL)


def test_the_example_passes_its_check(in_the_example):
    assert check_network("gru", GRU | {"dropout": 0.1}, MODEL) is None


def test_the_shipped_networks_are_checked_without_torch():
    code = f"""
import sys
from schedlab.learn.settings import ModelSettings, check_network
for entry in {[UDC | {"kernel": 6}, DT | {"heads": 2}]}:
    check_network("mine", entry, ModelSettings())
print("torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_manual_shows_the_example():
    page = (tiny.GRU.parents[1] / "docs/own-network.md").read_text()
    code, entry = ((tiny.GRU / file).read_text() for file in ("gru.py", "conf/network/gru.yaml"))
    assert code.partition("\n\n")[2] in page and entry in page
