"""The pages in a real browser, offline, at a phone's width and a desktop's."""

import pytest

from schedlab.report.comparison import comparison_page, write_comparison
from schedlab.report.study import write_study_report
from schedlab.study.compare import Scenarios, run_comparison

pytestmark = pytest.mark.slow

# For each chart: the labels that are too small, off their chart or on top of another.
BAD_LABELS = """
const meet = (a, b) =>
  a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
return [...document.querySelectorAll('.panels svg[role=img]')].flatMap(chart => {
  const frame = chart.getBoundingClientRect();
  const labels = [...chart.querySelectorAll('text')]
    .map(text => [text.textContent, text.getBoundingClientRect()])
    .filter(([, box]) => box.width);
  return labels
    .filter(([, box]) => box.height < 11 || box.left < frame.left - 4 || box.right > frame.right + 4
      || labels.some(([, other]) => other !== box && meet(box, other)))
    .map(([text]) => `${chart.ariaLabel}: ${text}`);
});
"""


@pytest.fixture(scope="module")
def browser(chromium):
    chromium.set_network_conditions(offline=True, latency=0, throughput=0)
    return chromium


@pytest.fixture(scope="module", params=["study", "large", "awkward"])
def page(request, results, trace, awkward, tmp_path_factory):
    """The HTML file alone, without the figures and tables that were written beside it."""
    folder = tmp_path_factory.mktemp("report")
    if request.param == "study":
        write_study_report(folder, results)
    else:
        large = Scenarios(load=1.1, workflows=20_000, seeds=2)
        comparison = (
            awkward if request.param == "awkward" else run_comparison(trace, "heft,greedy", scenarios=large)
        )
        write_comparison(folder, comparison, comparison_page(comparison))
    return (folder / "report.html").rename(tmp_path_factory.mktemp("alone") / "report.html")


@pytest.mark.parametrize("width", [360, 1280])
def test_a_page_fits_the_screen_leads_with_the_answer_and_can_be_read(browser, page, width):
    screen = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": width < 600}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get(page.as_uri())
    answer = browser.find_element("css selector", ".findings h2")
    assert answer.text and answer.rect["y"] + answer.rect["height"] < screen["height"]
    browser.execute_script("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    charts = browser.find_elements("css selector", ".panels svg[role=img]")
    assert len(charts) > 5 and min(chart.rect["width"] for chart in charts) > 60
    assert browser.execute_script(BAD_LABELS) == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.find_elements("css selector", "script, img, [onclick]") == []
    assert browser.get_log("browser") == []
