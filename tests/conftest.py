import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    folder = os.environ.get("ATLAS_TEST_DATA")
    if not folder:
        pytest.skip("ATLAS_TEST_DATA does not name the reference data")
    return Path(folder).resolve()
