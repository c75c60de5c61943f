import numpy as np
import pytest
import torch

from schedlab.edge.rl.observation import action_nodes, observation_size
from schedlab.learn.networks.dt import DecisionTransformer
from schedlab.learn.networks.udc import Udc
from schedlab.learn.settings import ModelSettings
from schedlab.learn.student import Sizes, export_student
from schedlab.platforms.files import load_platform
from schedlab.runtime.network import decider, load_network

FEATURES, ACTIONS, MODEL = 9, 4, ModelSettings(width=16)


@pytest.fixture(params=[(Udc, 6), (DecisionTransformer, 2)], ids=["udc", "dt"])
def network(request):
    """With every weight random, so that none hides a fault by starting at zero."""
    torch.manual_seed(0)
    kind, architecture = request.param
    network = kind(FEATURES, ACTIONS, MODEL, architecture).requires_grad_(False)
    for weights in network.parameters():
        weights.normal_(std=0.4)
    return network


def history(steps):
    return torch.randn(1, steps, 1), torch.randn(1, steps, FEATURES), torch.randint(ACTIONS + 1, (1, steps))


@pytest.mark.parametrize("part", range(3), ids=["return", "state", "previous action"])
def test_no_logit_depends_on_a_later_step(network, part):
    inputs = history(MODEL.context)
    changed = [values.clone() for values in inputs]
    changed[part][:, 12] = (changed[part][:, 12] + 1) % ACTIONS
    before, after = network(*inputs)[0], network(*changed)[0]
    assert torch.equal(before[:12], after[:12])
    assert not torch.allclose(before[12], after[12]) and not torch.allclose(before[13], after[13])


def test_a_step_at_a_time_the_full_window_and_onnx_agree(network):
    onnx = export_student("tried", network, Sizes(FEATURES, ACTIONS, MODEL))
    inputs, caches = history(3 * MODEL.context), network.empty_caches()
    names = ("return_to_go", "observation", "previous_action")
    arrays = {name: values[:, 0].numpy().copy() for name, values in zip(names, inputs, strict=True)}
    deployed = np.zeros((1, ACTIONS), np.float32)
    decide = decider(load_network(onnx), arrays | {"logits": deployed})
    for step in range(3 * MODEL.context):
        stepped, *caches = network.step(*(values[:, step] for values in inputs), *caches)
        for name, values in zip(names, inputs, strict=True):
            arrays[name][:] = values[:, step]
        decide()
        np.testing.assert_allclose(deployed, stepped, atol=1e-4)
        if step >= MODEL.context - 1:
            window = network(*(values[:, step + 1 - MODEL.context : step + 1] for values in inputs))
            np.testing.assert_allclose(stepped, window[:, -1], atol=1e-4)


def test_the_two_models_are_of_equal_size_within_a_tenth():
    platform = load_platform("default")
    sizes = (observation_size(platform), action_nodes(platform).shape[1], ModelSettings())
    udc, dt = Udc(*sizes, 6), DecisionTransformer(*sizes, 2)
    udc, dt = (sum(weights.numel() for weights in network.parameters()) for network in (udc, dt))
    assert udc == pytest.approx(dt, rel=0.1)
