import pytest

from tests.widgets.lab import WINDOW, open_lab
from tests.widgets.page import SETUP


@pytest.fixture(scope="package")
def shared_lab():
    with open_lab() as opened:
        opened.run(SETUP)
        yield opened


@pytest.fixture
def lab(shared_lab):
    yield shared_lab
    shared_lab.browser.set_window_size(*WINDOW)
