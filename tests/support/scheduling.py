"""Which tests `make quick` leaves out, and which go to the same process, so that what they share is made once."""

import pytest

_SLOW_FOLDERS = ("browser", "fleet", "spark")
_SHARING_FOLDERS = ("browser", "explorer", "studies")  # a site, or the datasets of `tests.support.datasets`


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes over a second in all its cases, so `make quick` leaves it out")


@pytest.hookimpl(tryfirst=True)  # before `-m` and xdist look at the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        file = item.path.relative_to(config.rootpath / "tests")
        folder = file.parts[0]
        if folder in _SLOW_FOLDERS or "reference_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
        if folder != "fleet":  # those are dealt last and singly, so that the processes end together
            item.add_marker(pytest.mark.xdist_group(folder if folder in _SHARING_FOLDERS else file.stem))
