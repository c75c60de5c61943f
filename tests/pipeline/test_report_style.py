from pathlib import Path

from schedlab.pipeline.workflow import report_style


def test_the_report_depends_on_the_users_style_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    styles = [report_style()]
    for size in (9, 10):
        Path("matplotlibrc").write_text(f"font.size: {size}")
        styles.append(report_style())
    assert len(set(map(tuple, styles))) == 3 and None not in styles[0]
