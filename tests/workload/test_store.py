from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

from schedlab.base.errors import InputError
from schedlab.workload import store
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import read
from schedlab.workload.table import Workload

ORIGIN = Origin("log.swf", "swf", True, {"no runtime": 2}, {"cut": 1}, {"cpu": 8}, ["A note."])


def example():
    columns = {"id": ["a", "b"], "submit": [0, 1.5], "runtime": [3, 4], "cpu": [1, 2]}
    extra = {"user": pd.array([7, None], "Int64"), "parents": [[], ["a"]], "parent_bytes": [[], [64]]}
    return Workload(ORIGIN.stamp(pd.DataFrame(columns | extra))).tidy_table()


def assert_is_example(table):
    assert pa.table(table).to_pydict() == pa.table(example()).to_pydict()
    assert table["user"].dtype == "Int64"
    assert Origin.of(table) == ORIGIN


def test_a_table_comes_back_with_its_origin(tmp_path):
    store.write_table(example(), tmp_path / "new/jobs.parquet")
    assert_is_example(read(tmp_path / "new/jobs.parquet"))


def test_a_table_stored_in_the_first_format_still_opens():
    assert_is_example(read(Path(__file__).parents[1] / "samples/workload_v1.parquet"))


def test_parquet_that_pandas_wrote_is_read(tmp_path):
    columns = {"ID": [1, 2], "submit": pd.to_datetime(["2024-01-01", "2024-01-02"]), "runtime": 1, "cpu": 1}
    pd.DataFrame(columns | {"parents": [None, [1]]}).set_index("ID").to_parquet(tmp_path / "jobs.parquet")
    table = read(tmp_path / "jobs.parquet")
    assert table["submit"].tolist() == [0, 86400]
    assert table["parents"].tolist() == [[], [1]]
    assert Origin.of(table).name == "jobs.parquet"


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setattr(store, "FORMAT_VERSION", store.FORMAT_VERSION + 1)
        store.write_table(example(), tmp_path / "jobs.parquet")
    with pytest.raises(InputError, match="Upgrade schedlab"):
        read(tmp_path / "jobs.parquet")


def test_too_many_cells_are_refused(tmp_path, monkeypatch):
    store.write_table(example(), tmp_path / "jobs.parquet")
    monkeypatch.setattr(store, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="over the limits"):
        read(tmp_path / "jobs.parquet")


def test_a_failed_write_leaves_the_old_file(saved, monkeypatch):
    def fill_the_disk(table, path, **options):
        path.write_text("half")
        raise OSError("No space left on device")

    path = saved("jobs.parquet", "old")
    monkeypatch.setattr(store.pq, "write_table", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        store.write_table(example(), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
