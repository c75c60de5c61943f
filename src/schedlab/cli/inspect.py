"""`schedlab inspect`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from schedlab.report.words import number, printable
from schedlab.workload.readers.formats import read
from schedlab.workload.summary import summarize

_FIGURES = {
    "workflows": ("Workflows", ""),
    "tasks": ("Tasks", ""),
    "edges": ("Edges", ""),
    "total_runtime": ("Total runtime", " s"),
    "core_seconds": ("Total work", " core-seconds"),
    "submit_span": ("Submitted over", " s"),
    "mean_critical_path": ("Mean critical path", " s"),
    "edge_bytes": ("Data on edges", " bytes"),
    "mean_recorded_wait": ("Mean recorded wait", " s"),
}


def inspect_file(file: Path, format: str | None, cpus: int | None, as_json: bool) -> None:
    summary = summarize(read(file, format, cpus))
    print(json.dumps(summary, indent=2) if as_json else "\n".join(map(printable, _lines(summary))))


def _lines(summary: dict[str, Any]) -> Iterator[str]:
    yield f"{summary['name']}, read as {summary['format']}{' (synthetic)' if summary['synthetic'] else ''}"
    for key, (label, unit) in _FIGURES.items():
        if key in summary and (summary[key] or key == "edges"):
            yield f"  {label:20}{number(summary[key])}{unit}"
    for key, label in (("largest_demand", "Largest demand"), ("capacity", "Machine")):
        if summary[key]:
            yield f"  {label:20}{', '.join(f'{name} {number(size)}' for name, size in summary[key].items())}"
    for key, heading in (
        ("partitions", "Jobs by partition"),
        ("left_out", "Jobs or workflows left out"),
        ("repaired", "Tasks repaired"),
    ):
        if key in summary:
            yield f"{heading}:{'' if summary[key] else ' none'}"
            yield from (f"  {count:>9,}  {name or '(none)'}" for name, count in summary[key].items())
    yield from summary["notes"]
