"""Arrays of records, in which both simulators keep their state."""

import numpy as np


def record_type(*fields: tuple[str, str]) -> np.dtype:
    """A record type from each field's name and NumPy type: "f8" a float, "i8" an integer, "?" a flag."""
    return np.dtype(list(fields), align=True)


def filled(dtype: np.dtype, shape: int | tuple[int, int], **fields: object) -> np.ndarray:
    """Records that are zero but for `fields`."""
    records = np.zeros(shape, dtype)
    for name, values in fields.items():
        records[name] = values
    return records
