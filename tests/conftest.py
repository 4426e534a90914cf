import os
import shutil
import signal

import pytest

NEEDS = {"r": "Rscript", "browser": "geckodriver"}

# A shell starts background jobs with Ctrl-C ignored, and the tests that press it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    """Tests that need R or a browser are skipped without them, except in CI, where they fail."""
    for marker, program in NEEDS.items():
        if item.get_closest_marker(marker) and not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on PATH")
