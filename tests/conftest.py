import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder with `data/` and `reference/`, which the repository may not hold."""
    if not os.environ.get("SCHEDLAB_REAL_DATA"):
        pytest.skip("set SCHEDLAB_REAL_DATA to test on real traces")
    return Path(os.environ["SCHEDLAB_REAL_DATA"]).resolve()
