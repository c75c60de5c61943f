"""What a workload table holds, for `schedlab inspect`."""

from typing import Any

import numpy as np
import pandas as pd

from schedlab.workload.graph import remaining_critical_path
from schedlab.workload.table import RESOURCES, Workload


def summarize(table: pd.DataFrame) -> dict[str, Any]:
    """Counts, totals and the table's origin, as values that JSON can hold. Times are seconds."""
    workload = Workload(table)
    origin = workload.origin
    summary = {
        "name": origin.name,
        "format": origin.format,
        "synthetic": origin.synthetic,
        "workflows": len(workload.arrival),
        "tasks": len(workload),
        "edges": len(workload.graph.parent),
        "total_runtime": float(workload.runtime.sum()),
        "core_seconds": float((workload.runtime * workload.cpu).sum()),
        "submit_span": float(np.ptp(workload.submit)),
        "largest_demand": {
            name: float(workload.numbers(name, 0).max()) for name in RESOURCES if name in table
        },
    }
    if summary["edges"]:
        paths = np.zeros(len(workload.arrival))
        np.maximum.at(paths, workload.workflow, remaining_critical_path(workload.graph, workload.runtime))
        summary |= {
            "mean_critical_path": float(paths.mean()),
            "edge_bytes": float(workload.graph.bytes.sum()),
        }
    if "recorded_wait" in table and table["recorded_wait"].count():
        summary["mean_recorded_wait"] = float(table["recorded_wait"].mean())
    if "partition" in table:
        codes, names = workload.codes("partition")
        summary["partitions"] = dict(zip(names, np.bincount(codes).tolist(), strict=True))
    about = {"capacity": origin.capacity, "left_out": origin.left_out, "repaired": origin.repaired}
    return summary | about | {"notes": origin.notes}
