from pathlib import Path

import pytest

from schedlab.base.errors import InputError
from schedlab.cli.overrides import compare_settings
from schedlab.study.compare import Scenarios


def test_compare_takes_the_same_keys():
    scenarios, policies, platform, models = compare_settings(
        ["load=0.8", "seeds=[1,2]", "prioris.patience=60", "platform=small", "experiment=smoke"]
    )
    assert (scenarios, policies) == (Scenarios(load=0.8, seeds=[1, 2]), {"prioris": {"patience": 60}})
    assert platform.one_task_per_node and models == Path("data/smoke/models")
    with pytest.raises(InputError, match="unknown setting lod"):
        compare_settings(["lod=0.8"])
