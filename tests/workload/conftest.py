import pytest

from schedlab.workload.readers.formats import read


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file of that name, and give its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read_as(saved):
    """Read text or bytes as a file of that name."""
    return lambda name, content, **options: read(saved(name, content), **options)
