"""What was left out of a trace, or repaired in it."""

from collections.abc import Iterator

import pandas as pd

from schedlab.report.page import Block, Cell, Table
from schedlab.workload.origin import Origin


def left_out(origin: Origin, prefix: str = "") -> Iterator[Block]:
    counts = [("left out", *item) for item in origin.left_out.items()]
    counts += [("repaired", *item) for item in origin.repaired.items()]
    if counts:
        data = pd.DataFrame(counts, columns=["action", "reason", "count"]).assign(trace=origin.label)
        rows = [[Cell(reason), Cell(action), Cell(f"{count:,}")] for action, reason, count in counts]
        caption = "Jobs or workflows that are in no result, and tasks that were changed before they ran."
        header = ["Reason", "What was done", "Count"]
        yield Table(
            f"{prefix}left_out", "What was left out", caption, origin.label, (), header, rows, data, 2
        )
    else:
        yield f"Nothing in {origin.label} was left out or repaired."
