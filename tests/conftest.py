import os
import shutil

import pytest

NEEDS = {"r": "Rscript", "browser": "geckodriver"}


def pytest_runtest_setup(item):
    """Tests that need R or a browser are skipped without them, except in CI, where they fail."""
    for marker, program in NEEDS.items():
        if item.get_closest_marker(marker) and not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on PATH")
