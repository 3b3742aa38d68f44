import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sources():
    """The local mirror of the real data."""
    if not os.environ.get("DIALECT_NORM_SOURCES"):
        pytest.skip("needs the real data: set DIALECT_NORM_SOURCES to a local mirror")
    return Path(os.environ["DIALECT_NORM_SOURCES"])
