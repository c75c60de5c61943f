"""Casts for compiled code, where each is an `int` to the type checker."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

signed = cast(Callable[[Any], int], np.int64)  # a routine is compiled again for each type of argument
unsigned = cast(Callable[[Any], int], np.uint64)  # as an index it needs no test for counting from the end
