from pathlib import Path

import pytest

from schedlab.base.user_code import code_behind, code_digest

FILES = {
    "policies/mine.py": "import numpy, beside\nfrom tools import deep\ndef f():\n    import on_path, lazy",
    "policies/beside.py": "import mine",
    "lazy.py": "this is not Python",
    "tools/__init__.py": "",
    "tools/deep.py": "from . import sibling\nfrom .other import name",
    "tools/sibling.py": "",
    "tools/other.py": "",
    "tools/unused.py": "",
    "elsewhere/on_path.py": "",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    return lambda reference: code_digest(*code_behind.__wrapped__(reference))


@pytest.mark.parametrize("name", FILES)
def test_every_module_of_the_users_that_a_policy_imports_is_watched(digest, name):
    before = digest("policies/mine.py:Mine")
    Path(name).write_text("CHANGED = 1")
    assert (digest("policies/mine.py:Mine") == before) == (name == "tools/unused.py")


def test_a_networks_target_is_watched_but_for_its_comments(digest):
    before = digest("tools.deep.Network")
    Path("tools/other.py").write_text("# a comment")
    assert digest("tools.deep.Network") == before
    Path("tools/other.py").write_text("CHANGED = 1")
    assert digest("tools.deep.Network") != before
