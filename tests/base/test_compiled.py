import os
import shutil
import subprocess
import sys
from pathlib import Path

import schedlab

CALLER = """
from schedlab.base.compiled import kernel
from schedlab.callee import answer

@kernel
def ask():
    return answer()
"""
ASK = "from schedlab.caller import ask; print(ask(), sum(ask.stats.cache_hits.values()))"


def test_the_cache_survives_a_comment_but_not_a_change_to_a_callee_in_another_file(tmp_path):
    package = tmp_path / "schedlab"
    shutil.copytree(Path(schedlab.__file__).with_name("base"), package / "base")
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)

    def ask(body):
        (package / "callee.py").write_text(
            f"from schedlab.base.compiled import step\n@step\ndef answer():\n {body}"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", ASK]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert ask("return 1") == ["1", "0"]
    assert ask("return 1  # one") == ["1", "1"]
    assert ask("return 2") == ["2", "0"]
