"""The casts that compiled code uses. To the type checker each gives an `int`."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

# Numba compiles a function again for each type of argument, which this prevents.
signed = cast(Callable[[Any], int], np.int64)
# Numba tests each signed index for being negative, which this spares a hot loop.
unsigned = cast(Callable[[Any], int], np.uint64)
