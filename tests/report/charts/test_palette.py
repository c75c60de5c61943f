from itertools import combinations

import numpy as np
import pytest
from matplotlib import rcParams
from matplotlib.colors import to_rgb

from schedlab.policies import BATCH, EDGE, LEARNED
from schedlab.report.charts.palette import MARKERS, palette
from schedlab.report.charts.render import styled


@pytest.mark.parametrize("policies", [[*EDGE, *LEARNED, "mine"], [*BATCH, "tuned", "mine"]])
def test_no_two_policies_of_a_simulator_look_alike(policies):
    assert all(one != other for one, other in combinations(map(palette(policies).get, policies), 2))


def test_a_policy_keeps_its_look_whatever_it_is_compared_with():
    few, more = palette(["mine", "udc", "heft"]), palette(["heft", "other", "peft", "udc"])
    assert (few["heft"], few["udc"]) == (more["heft"], more["udc"])
    assert len({few[name].color for name in ("mine", "udc", "heft")}) == 3


@pytest.mark.parametrize(
    "vision",
    [
        np.eye(3),
        # Protanopia and deuteranopia on linear RGB: Machado, Oliveira and Fernandes (2009).
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ],
)
def test_colours_stay_apart_for_colour_blind_readers(vision):
    with styled():
        srgb = np.transpose([to_rgb(colour) for colour in rcParams["axes.prop_cycle"].by_key()["color"]])
    assert srgb.shape == (3, len(MARKERS))
    seen = (vision @ np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)).clip(0, 1)
    xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]) @ seen  # white is 1
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) >= 15
