"""The study's report."""

from pathlib import Path

from schedlab.report.results import StudyResults


def write_study_report(folder: Path, results: StudyResults) -> None:
    """Write `report.html` in the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = "".join(f"<h2>{name}</h2>{table.to_html()}" for name, table in results.tables.items())
    (folder / "report.html").write_text(f'<!doctype html><meta charset="utf-8">{tables}', encoding="utf-8")
