"""Where a workload table came from. It travels in the table's `attrs`."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Self

import pandas as pd


@dataclass(frozen=True)
class Origin:
    name: str = "workload"  # of the file, for messages and captions
    format: str = "table"
    synthetic: bool = False
    left_out: dict[str, int] = field(default_factory=dict)  # reason to count of jobs or workflows
    repaired: dict[str, int] = field(default_factory=dict)  # reason to count of tasks
    capacity: dict[str, float] = field(default_factory=dict)  # of the machine that the file describes
    notes: list[str] = field(default_factory=list)  # what a reader of the results must know

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_text(self.name))

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        return cls(**table.attrs.get("schedlab", {}))

    def stamp(self, table: pd.DataFrame) -> pd.DataFrame:
        """Record this origin in the table, and return the table."""
        table.attrs["schedlab"] = asdict(self)
        return table

    @property
    def label(self) -> str:
        """The trace's name wherever results are shown."""
        return f"{self.name} (synthetic)" if self.synthetic and "synthetic" not in self.name else self.name


def with_notes(table: pd.DataFrame, notes: Iterable[str]) -> pd.DataFrame:
    """The table with these notes too: itself if none is new, and otherwise a copy."""
    origin = Origin.of(table)
    new = [note for note in dict.fromkeys(notes) if note not in origin.notes]
    return replace(origin, notes=origin.notes + new).stamp(table.copy(deep=False)) if new else table


def as_text(file_name: object) -> str:
    """A file's name may hold bytes that are not UTF-8, which no table or page can."""
    return str(file_name).encode(errors="replace").decode()
