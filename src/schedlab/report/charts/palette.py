"""A colour and a marker for each policy, the same in every figure."""

from collections.abc import Collection
from typing import NamedTuple

from schedlab.policies import BATCH, EDGE
from schedlab.report.claims.papers import DOS

MARKERS = "os^Dv><PX*phd"  # one for each colour of `column.mplstyle`
MUTED = "#7a8391"
BOUND, CAPACITY, RECORDED = "lower bound", "total capacity", "recorded in the log"
# These keep their places in the colour cycle from one report to the next.
_USUAL = {
    **{"heft": 0, DOS: 1, "dt": 2, "est": 3, "peft": 4, "ac": 5, "greedy": 6, "least_work": 7},
    **{"dos_plus": 8, "least_work_plus": 11, "random": 12},
    **{"easy": 0, "prioris": 1, "predictor": 2, "fcfs": 3, "easy_sjbf": 4, "multifactor": 5, "sjf": 6},
    **{"saf": 7, "prioris_plus": 8, "tuned": 9, "conservative": 10},
}
_SPARE_FIRST = (9, 10, *range(9), 11, 12)


class Style(NamedTuple):
    """Under Matplotlib's names. Marker and dashes tell a series apart where colour does not."""

    color: str
    marker: str = ""
    linestyle: str = "-"


Palette = dict[str, Style]
REFERENCES = {BOUND: Style(MUTED, "", "--"), CAPACITY: Style(MUTED, "", "--"), RECORDED: Style(MUTED)}


def palette(*groups: Collection[str]) -> Palette:
    """Each group holds the policies that may share a figure.

    Users' policies get the first free colours. Once those run out, a policy shares the least used one, with
    dashes and another marker.
    """
    names = {name for group in groups for name in group} - {*REFERENCES}
    places, styles = dict[str, int](), dict(REFERENCES)
    for name in sorted(names, key=lambda name: (name not in _USUAL, name in BATCH | EDGE, name)):
        taken = [places[other] for other in places if any(name in each and other in each for each in groups)]
        place = places[name] = _USUAL.get(name, min(_SPARE_FIRST, key=taken.count))
        sharing = taken.count(place)
        styles[name] = Style(f"C{place}", MARKERS[(place + sharing) % len(MARKERS)], "--" if sharing else "-")
    return styles
