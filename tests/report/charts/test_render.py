import re
from pathlib import Path

import numpy as np
import pytest

from schedlab.report.charts.plots import lines
from schedlab.report.page import Figure, Page
from schedlab.report.publish import publish

NAMES = ["heft", "_hidden", r"$\frac{1}$ & 50%", "调度"]


def written(folder, panels=2):
    """The PDF and the page of one figure."""
    panel = lines("Wait (s)", {name: (np.arange(3), np.arange(3) * len(name)) for name in NAMES}, "days")
    folder.mkdir(exist_ok=True)
    publish(folder, Page("", None, [], {"Part": [Figure("one", "", "", "t", NAMES, [panel] * panels)]}))
    return (folder / "figures/one.pdf").read_bytes(), (folder / "report.html").read_text(encoding="utf-8")


def inches(pdf):
    return np.array(re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf), float) / 72


@pytest.mark.parametrize(("panels", "sheets"), [(1, 1), (4, 1), (9, 3)])
def test_a_pdf_fits_a_column_with_text_of_eight_points_in_a_font_that_publishers_take(
    panels, sheets, tmp_path
):
    pdf, page = written(tmp_path, panels)
    assert inches(pdf)[:, 0].tolist() == [3.25] * sheets and inches(pdf)[:, 1].max() < 9
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert set(re.findall(r"<text [^>]*font-size: ([\d.]+)px", page)) == {"8"}
    assert page.count('aria-label="Wait (s)"') == panels


@pytest.mark.parametrize("where", ["matplotlibrc", "styles/paper.mplstyle"])
def test_a_users_style_overrides_ours_but_never_turns_names_into_markup(where, tmp_path, monkeypatch):
    style = tmp_path / where
    style.parent.mkdir(exist_ok=True)
    settings = (
        "figure.figsize: 5, 2",
        "font.size: 11",
        "font.family: serif",
        "text.usetex: True",
        "axes.grid: False",
    )
    style.write_text("\n".join([*settings, "axes.prop_cycle: cycler(color=['ff0001', '00ff02'])"]))
    monkeypatch.chdir(tmp_path)
    if style.parent != tmp_path:
        monkeypatch.setenv("MATPLOTLIBRC", str(style))
    pdf, page = written(tmp_path / "out")
    assert inches(pdf)[0, 0] == 5 and b"DejaVuSerif" in pdf
    assert (
        "font-size: 11px" in page
        and "stroke: #ff0001" in page
        and "#88ccee;" not in page.partition("<main")[2]
    )
    assert "stroke: #e3e6eb" not in page  # the grid
    assert r">$\frac{1}$ &amp; 50%</text>" in page


@pytest.mark.filterwarnings("error")
def test_any_name_is_in_the_legend_as_typed_without_a_warning(tmp_path, caplog):
    legend = re.search('aria-label="Legend">.*?</svg>', written(tmp_path)[1], re.DOTALL)[0]
    assert re.findall(">([^<]*)</text>", legend) == [name.replace("&", "&amp;") for name in NAMES]
    assert not caplog.records


def test_the_same_figure_gives_the_same_bytes(tmp_path):
    pdf, page = written(tmp_path / "first")
    assert (pdf, page) == written(tmp_path / "second")
    assert b"CreationDate" not in pdf


def test_the_pages_legend_names_the_lines_of_every_sheet(tmp_path):
    names = [*"abcde"]
    panels = [lines("Wait (s)", {name: (np.arange(3), np.arange(3))}, "days") for name in names]
    publish(tmp_path, Page("", None, [], {"Part": [Figure("one", "", "", "t", names, panels)]}))
    legend = re.search(
        'aria-label="Legend">.*?</svg>', (tmp_path / "report.html").read_text("utf-8"), re.DOTALL
    )[0]
    assert len(inches((tmp_path / "figures/one.pdf").read_bytes())) == 2
    assert re.findall(">([^<]*)</text>", legend) == names


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_error_of_the_system(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/one.pdf").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        written(tmp_path)
