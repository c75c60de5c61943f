from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedlab.policies import BATCH, EDGE, LEARNED
from schedlab.report.charts.palette import COLOURS, palette
from schedlab.report.drawing.axis import Axis
from schedlab.report.drawing.charts import bars
from schedlab.report.drawing.marks import Box

MAGNITUDES = st.just(0.0) | st.floats(1e-6, 1e12)


@given(st.lists(MAGNITUDES | MAGNITUDES.map(lambda value: -value), min_size=1, max_size=5))
def test_an_axis_holds_its_values_under_a_few_distinct_ticks(values):
    for axis in (Axis.fitting(np.array(values)), Axis.around(np.array(values))):
        slack = 1e-6 * (axis.high - axis.low)
        assert axis.low - slack <= min(values) <= max(values) <= axis.high + slack
        assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 8
        assert np.isfinite(axis.at(values)).all()


def test_bars_start_at_zero_and_are_as_long_as_their_means():
    values = {"a": np.array([90.0, 110]), "b": np.array([50.0])}
    first, second = (mark for mark in bars("", values, palette(values)).marks if isinstance(mark, Box))
    assert first.left == second.left == 0
    assert first.right == pytest.approx(2 * second.right)


@pytest.mark.parametrize("policies", [[*EDGE, *LEARNED, "mine"], [*BATCH, "tuned", "mine"]])
def test_no_two_policies_of_a_simulator_look_alike(policies):
    assert all(one != other for one, other in combinations(palette(policies).values(), 2))


def test_a_policy_keeps_its_look_whatever_it_is_compared_with():
    few, more = palette(["mine", "udc", "heft"]), palette(["heft", "other", "peft", "udc"])
    assert (few["heft"], few["udc"]) == (more["heft"], more["udc"])
    assert len({style.colour for style in few.values()}) == 3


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
    srgb = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOURS]).T / 255
    seen = (vision @ np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)).clip(0, 1)
    xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]) @ seen  # white is 1
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) >= 15
