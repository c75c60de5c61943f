import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

from schedlab.report.charts.palette import BOUND, palette
from schedlab.report.charts.plots import bars, dots, lines, steps
from schedlab.report.charts.render import styled

POLICIES = ["heft", "peft", "est", "greedy", "least_work", "least_work_plus", "ac", "dt", "udc", "dos_plus"]
X = np.arange(5)


def test_bars_start_at_zero_and_are_as_long_as_their_means(drawn):
    axes = drawn(bars("", {"a": pd.Series([90.0, 110]), "b": pd.Series([50.0])}), "ab")
    assert [(bar.get_x(), bar.get_width()) for bar in axes.patches] == [(0, 100), (0, 50)]
    assert axes.get_xlim()[0] == 0


@pytest.mark.parametrize(
    "panel",
    [
        steps("", dict.fromkeys(POLICIES, (X, X + 1.0)), "", [*"abcde"]),
        steps("", dict.fromkeys(POLICIES, (X, np.ones(5))), "", [*"abcde"]),
        lines("", dict.fromkeys(POLICIES, (np.arange(160), np.ones(160))), ""),
        dots("", [*"abcde"], dict.fromkeys(POLICIES[:4], X + 1.0)),
    ],
)
def test_every_policy_shows_even_where_all_have_the_same_values(panel, drawn):
    axes = drawn(panel)
    axes.set_axis_off()
    axes.figure.set_dpi(300)
    with styled():
        canvas = FigureCanvasAgg(axes.figure)
        canvas.draw()
        colours = [to_rgb(palette(POLICIES)[name].color) for name in panel.legend]
    pixels = np.asarray(canvas.buffer_rgba())[..., :3]
    areas = [(pixels == np.round(np.multiply(colour, 255))).all(axis=2).sum() for colour in colours]
    assert min(areas) > 200  # two markers or more


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([55, 56, 58, 60, 730], "log"),
        ([0, 0, 30, 900, 40_000], "symlog"),
        ([19_000, 20_000, 21_000, 22_000, 26_000], "linear"),
        ([0, 0, 0, 0, 0], "linear"),
        ([-5, 0, 1, 10, 1000], "linear"),
    ],
)
def test_a_wide_range_gets_a_logarithmic_axis_that_holds_every_value_under_plain_ticks(values, kind, drawn):
    axes = drawn(steps("", {"heft": (X, np.array(values, float))}, "", [*"abcde"]))
    low, high = axes.get_ylim()
    assert axes.get_yscale() == kind and low <= min(values) <= max(values) <= high
    labels = [label.get_text() for label in axes.get_yticklabels() if low <= label.get_position()[1] <= high]
    assert 2 <= len(set(labels)) == len(labels) <= 7 and "$" not in "".join(labels)


def test_grid_lines_part_the_steps_and_the_bound_is_not_shifted(drawn):
    axes = drawn(steps("", dict.fromkeys([*POLICIES, BOUND], (X, X + 1.0)), "", [*"abcde"]))
    assert list(axes.get_xticks(minor=True)) == [0.5, 1.5, 2.5, 3.5]
    assert all(tick.gridline.get_visible() for tick in axes.xaxis.get_minor_ticks())
    assert all(abs(line.get_xdata() - X).max() < 0.5 for line in axes.lines)
    assert list(axes.lines[-1].get_xdata()) == list(X)
