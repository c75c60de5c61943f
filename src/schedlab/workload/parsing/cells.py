"""Numbers, times and labels as people and spreadsheets write them."""

import warnings
from collections.abc import Callable
from contextlib import suppress

import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from schedlab.base.errors import InputError

Fault = Callable[[int, str], InputError]  # the error for a problem in the row of that index

_DURATION = r"^(?:(?P<d>[0-9]+)(?:-| days?,? ))?(?:(?P<h>[0-9]+):)?(?P<m>[0-9]+):(?P<s>[0-9]+(?:\.[0-9]+)?)$"


def _grouping(decimal: str) -> str:
    """What may stand between thousands."""
    return "[ '\u2019\xa0\u202f" + ("," if decimal == "." else ".") + "]"


def _number_pattern(decimal: str) -> str:
    grouped = "[1-9][0-9]{0,2}(?:" + _grouping(decimal) + "[0-9]{3})+"
    return f"[-+]?(?:{grouped}|[0-9]*)(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?"


def decimal_mark(columns: list[pd.Series], delimiter: str, fault: Fault) -> str:
    """The decimal mark of a file's numbers. One that could as well group thousands is an error."""
    cells = pd.concat(columns)
    if delimiter != ";" and not cells.str.contains(",", regex=False).any():
        return "."
    marked = cells[cells.str.contains("[.,]")]
    by_point, by_comma = (marked.str.fullmatch(_number_pattern(mark)) for mark in ".,")
    if (by_point & ~by_comma).any():
        return "."
    if (by_comma & ~by_point).any():
        return ","
    # Where commas part the cells, a point is a decimal point; semicolons suggest a country where it is not.
    doubtful = marked[by_point & (marked.str.contains(",") | (delimiter == ";"))]
    if len(doubtful):
        problem = "which may be a fraction or thousands. Save numbers with commas between cells, as 1234.5."
        raise fault(doubtful.index[0], f"has the number {doubtful.iloc[0]}, {problem}")
    return "."


def numbers(cells: pd.Series, decimal: str = ".") -> pd.Series:
    """Floats, and NaN for whatever is not a number."""
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            return _floats(cells)
    cells = cells.where(cells.str.fullmatch(_number_pattern(decimal)) & cells.str.contains("^[^eE]*[0-9]"))
    return _floats(cells.str.replace(_grouping(decimal), "", regex=True).str.replace(",", "."))


def durations(cells: pd.Series) -> pd.Series:
    """Seconds from `[[days-]hours:]minutes:seconds`, and NaN for anything else."""
    parts = extract(cells, _DURATION).apply(_floats)
    return parts["d"].fillna(0) * 86400 + parts["h"].fillna(0) * 3600 + parts["m"] * 60 + parts["s"]


def extract(cells: pd.Series, pattern: str) -> pd.DataFrame:
    """The named groups of a pattern, missing where empty. Arrow's own type keeps the loop out of Python."""
    return cells.astype(pd.ArrowDtype(pa.string())).str.extract(pattern).replace("", None)


def dates(cells: pd.Series, fault: Fault) -> pd.Series:
    """Seconds since the earliest date, and NaN for anything else. Day and month must not be in doubt."""
    readings = [pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")]
    if readings[0].isna().all():
        with warnings.catch_warnings(action="ignore"):  # pandas warns when only the other order fits
            example = cells.dropna().iloc[0]
            dotted = "." in example[:3]  # nobody writes the month first with dots
            orders = [False] if example[:4].isdigit() else [True] if dotted else [False, True]
            formats = {guess_datetime_format(example, dayfirst) for dayfirst in orders}
        readings += [
            pd.to_datetime(cells, format=f, utc=True, errors="coerce") for f in sorted(formats - {None})
        ]
    *_, second, best = sorted(readings[:1] + readings, key=pd.Series.count)
    if 0 < second.count() == best.count() and not second.equals(best):
        row = (second != best).idxmax()
        problem = "where day and month could be either way round. Write dates as 2024-01-31 13:00:00."
        raise fault(row, f"has {cells.name} {cells[row]}, {problem}")
    return (best - best.min()).dt.total_seconds()


def other_unit_of_time(times: pd.Series) -> str | None:
    """What these moments are, if they look like dates written as numbers rather than like seconds."""
    first, last = times.min(), times.max()
    if first == last:  # no gap can be misread
        return None
    if first > 1e11:  # in seconds, thousands of years
        return "milliseconds or a finer unit, or a date without separators"
    if 19_900_101 <= first < last <= 20_501_231 and times.mod(100).between(1, 31).all():
        return "a date without separators"
    from_1990_to_2050 = 32_874 <= first < last <= 55_153 and last - first < 3660
    if from_1990_to_2050 and (times.mod(1).any() or times.sort_values().diff().median() <= 1):
        return "a date saved as a spreadsheet's serial number of days"
    return None


def labels(cells: pd.Series) -> pd.Series:
    """Integers where every cell is one, so that `7` and `7.0` agree. Otherwise text: `007` stays."""
    if not cells.dropna().str.fullmatch("(0|-?[1-9][0-9]{0,17})([.,]0)?").all():
        return cells
    integers = cells.str.removesuffix(".0").str.removesuffix(",0").astype("int64[pyarrow]")
    return integers.astype("Int64" if cells.hasnans else "int64")


def _floats(cells: pd.Series) -> pd.Series:
    return cells.astype("double[pyarrow]").astype("float64")
