"""Finds a treap's first job that fits a window, without a scan.

A search passes over each subtree that holds nothing small enough, or nothing earlier than it has found. It
is quick where the treap is sorted by `z_order`, which keeps jobs of like needs together.
"""

import numpy as np

from schedlab.base.compiled import routine, step
from schedlab.batch.queue.backfill_window import admits
from schedlab.batch.queue.layout import Treaps, precedes
from schedlab.engine.z_order import SPREAD


@routine
def search(treaps: Treaps, subqueue: int, window: np.ndarray, stretch: float, found: int) -> int:
    """The treap's first job that is not held, fits the window and goes before `found`; or else `found`."""
    nodes, needs, least, roots, stack = treaps
    stack[0], depth = roots[subqueue], 1
    while depth:
        depth -= 1
        job = stack[depth]
        node = nodes[job]
        if not (precedes(nodes[node.first], nodes[found]) and admits(window, least[job], stretch)):
            continue
        if admits(window, needs[node.first], stretch):
            found = node.first
            continue
        if precedes(node, nodes[found]) and admits(window, needs[job], stretch) and not node.is_held:
            found = job
        left_leads = precedes(nodes[nodes[node.left].first], nodes[nodes[node.right].first])
        stack[depth], stack[depth + 1] = (node.right, node.left) if left_leads else (node.left, node.right)
        depth += 2
    return found


@step
def z_order(needs: np.ndarray) -> float:
    """A job's position on a Z-order curve through the logarithms of its needs."""
    code = 0
    for dimension in range(len(needs)):
        # A float's exponent and the first three bits of its fraction are its logarithm, in eighths.
        logarithm = int(np.float32(needs[dimension] + 1).view(np.int32) >> 20) - (127 << 3)
        code += SPREAD[len(needs), min(logarithm, 255)] << dimension
    return float(code)
