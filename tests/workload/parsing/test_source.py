import gzip
import io
import tarfile
import tracemalloc

import pytest

from schedlab.base.errors import InputError
from schedlab.workload.parsing.source import MAX_BYTES, MIB, map_bytes, read_bytes


def archive(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_packed_files_are_read_without_writing_anything(saved, tmp_path):
    paths = [
        saved("in/a.csv.GZ", gzip.compress(b"rows")),
        saved("in/b.tar.gz", archive({"._b.csv": b"attributes", "../b.csv": b"rows"})),
    ]
    assert [read_bytes(path) for path in paths] == [b"rows", b"rows"]
    assert sorted(filter(lambda path: path.is_file(), tmp_path.rglob("*"))) == paths


def test_a_large_file_is_mapped(saved):
    content = b"row\n" * (5 * MIB)
    mapped = map_bytes(saved("large.csv", content))
    assert not isinstance(mapped, bytes)
    assert mapped[:] == content


BAD = [
    ("a.csv", b"", "is empty"),
    ("a.csv.gz", gzip.compress(b" \n"), "is empty"),
    ("a.csv.gz", gzip.compress(b"rows" * 100)[:-6], "is cut short or damaged"),
    ("a.csv.gz", b"<html>Not found</html>", "is cut short or damaged"),
    ("a.tar.gz", archive({"a.csv": b"rows"})[:-10], "is cut short or damaged"),
    ("a.tar.gz", archive({"a.csv": b"rows", "b.csv": b"rows"}), "must hold just one"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=range(len(BAD)))
def test_a_damaged_file_is_named(saved, name, content, message):
    with pytest.raises(InputError, match=f"^{name}: {message}"):
        read_bytes(saved(name, content))


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="more than 2,000 MiB"):
        map_bytes(tmp_path / "huge.csv")


def test_too_many_lines_are_refused(saved):
    with pytest.raises(InputError, match="more than 30,000,000 lines"):
        map_bytes(saved("lines.csv", b"a" + b"\n" * 30_000_001))


def test_a_gzip_bomb_is_refused_in_little_memory(saved):
    bomb = saved("bomb.csv.gz", gzip.compress(bytes(MIB)) * 20_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="packed more than 200-fold"):
            read_bytes(bomb)
        assert tracemalloc.get_traced_memory()[1] < 64 * MIB
    finally:
        tracemalloc.stop()
