"""A colour and a marker for each policy, the same in every figure."""

from collections.abc import Iterable

from schedlab.policies import BATCH, EDGE, LEARNED
from schedlab.report.drawing.marks import MARKERS, Style

# Paul Tol's "muted" scheme for colour-blind readers, between four that stay apart from it for them too.
BLUE, BROWN, INDIGO, ROSE, TEAL, SAND, CYAN, WINE, GREEN, OLIVE, PURPLE, BLACK, GREY = COLOURS = (
    *("#3366ff", "#663300"),
    *("#332288", "#cc6677", "#44aa99", "#ddcc77", "#88ccee", "#882255", "#117733", "#999933", "#aa4499"),
    *("#000000", "#cccccc"),
)
# These keep their colours from one report to the next.
_USUAL = {
    "heft": CYAN,
    "peft": TEAL,
    "est": SAND,
    "greedy": OLIVE,
    "least_work": GREEN,
    "random": GREY,
    "ac": PURPLE,
    "dt": WINE,
    "udc": ROSE,
    "dos_plus": INDIGO,
    "least_work_plus": BLACK,
    "fcfs": SAND,
    "sjf": OLIVE,
    "easy": CYAN,
    "easy_sjbf": TEAL,
    "conservative": BROWN,
    "saf": GREEN,
    "multifactor": PURPLE,
    "predictor": WINE,
    "prioris": ROSE,
    "prioris_plus": INDIGO,
    "tuned": BLUE,
}
Palette = dict[str, Style]


def palette(*groups: Iterable[str]) -> Palette:
    """Each group holds the policies that may share a figure.

    Users' policies get the first free colours. Once those run out, a policy is dashed, in the colour of the
    one whose variant it is.
    """
    sets = [list(group) for group in groups]
    names = dict.fromkeys(name for group in sets for name in group)
    styles: Palette = {}
    for name in sorted(names, key=lambda name: (name not in _USUAL, name in BATCH | EDGE | LEARNED)):
        taken = [styles[other] for other in styles if any(name in each and other in each for each in sets)]
        free = [colour for colour in COLOURS if all(style.colour != colour for style in taken)]
        kin = max((other for other in _USUAL if name.startswith(f"{other}_")), key=len, default="")
        colour = _USUAL.get(name) or next(iter(free), _USUAL.get(kin, COLOURS[len(taken) % len(COLOURS)]))
        sharing = sum(style.colour == colour for style in taken)
        marker = list(MARKERS)[(COLOURS.index(colour) + sharing) % len(MARKERS)]
        styles[name] = Style(colour, marker, dashed=0 < sharing <= len(MARKERS))
    return styles
