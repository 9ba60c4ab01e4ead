import pytest

from desktop.wording.catalog import set_language
from tests.desktop.window.driver import Driver


@pytest.fixture
def launch(qtbot, tmp_path):
    drivers = []

    def start(home, demo=None, runtime=None):
        drivers.append(Driver(qtbot, home, tmp_path / "window.ini", demo, runtime))
        return drivers[-1]

    set_language("en")
    yield start
    for driver in drivers:
        driver.finish()
    set_language("en")


@pytest.fixture
def desk(launch, office):
    """The drafter's window. `office` has its own connection, and stands for another process."""
    return launch(office.workspace.home, runtime=office.workspace.runtime).sign_in("drafter")
