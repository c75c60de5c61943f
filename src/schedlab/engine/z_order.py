"""Z-order curves: sorted by their interleaved bits, points that are alike in every dimension lie together."""

import numpy as np

# [dimensions, byte]: the bits of the byte, that far apart. Shifted by its own dimension, each coordinate
# then falls into the gaps that the others leave.
SPREAD = np.array([[int(("0" * (gap - 1)).join(f"{byte:b}"), 2) for byte in range(256)] for gap in range(8)])
