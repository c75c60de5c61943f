"""Trees that keep jobs of like shape together, and so find the first that fits a hole without a scan.

A search passes over each subtree that holds nothing small enough, or nothing earlier than it has found.
"""

import numpy as np

from schedlab.base.compiled import routine, step
from schedlab.batch.queue.backfill_window import admits
from schedlab.batch.queue.treap import Forest, precedes


@routine
def search(forest: Forest, lane: int, hole: np.ndarray, stretch: float, found: int) -> int:
    """The first job of a tree that fits the hole and goes before `found`, or else `found`."""
    nodes, needs, least, roots, stack = forest
    stack[0], depth = roots[lane], 1
    while depth:
        depth -= 1
        job = stack[depth]
        node = nodes[job]
        if not (precedes(nodes[node.first], nodes[found]) and admits(hole, least[job], stretch)):
            continue
        if admits(hole, needs[node.first], stretch):
            found = node.first
            continue
        if precedes(node, nodes[found]) and admits(hole, needs[job], stretch):
            found = job
        left_leads = precedes(nodes[nodes[node.left].first], nodes[nodes[node.right].first])
        stack[depth], stack[depth + 1] = (node.right, node.left) if left_leads else (node.left, node.right)
        depth += 2
    return found


@step
def shape(needs: np.ndarray) -> float:
    """A place on a Z-order curve through the logarithms of the needs, so that like jobs are neighbours."""
    code = 0
    for dimension in range(len(needs)):
        logarithm = int(np.float32(needs[dimension] + 1).view(np.int32) >> 20) - (127 << 3)  # in eighths
        code += _SPREAD[len(needs), min(logarithm, 255)] << dimension
    return float(code)


# [dimensions, byte]: the bits of the byte, that far apart.
_SPREAD = np.array([[int(("0" * (gap - 1)).join(f"{byte:b}"), 2) for byte in range(256)] for gap in range(8)])
