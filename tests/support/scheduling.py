"""Which tests `make quick` leaves out, and which go to the same process, so that what they share is made once."""

import pytest

_SLOW_FOLDERS = ("browser", "fleet", "spark")
# Each goes to one process, and they start first. Most share a site, or the datasets of `tests.support.datasets`.
# Fleet tests mostly wait, so one at a time runs beside the others from the start.
_GROUPED_FOLDERS = ("fleet", "explorer", "spark", "studies", "packs", "browser")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes over a second in all its cases, so `make quick` leaves it out")


@pytest.hookimpl(tryfirst=True)  # before `-m` and xdist look at the marks
def pytest_collection_modifyitems(config, items):
    def folder_of(item):
        return item.path.relative_to(config.rootpath / "tests").parts[0]

    if config.getoption("loadgroup", False):
        places = {folder: place for place, folder in enumerate(_GROUPED_FOLDERS)}
        items.sort(key=lambda item: places.get(folder_of(item), len(places)))
    for item in items:
        folder = folder_of(item)
        if folder in _SLOW_FOLDERS or "reference_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
        item.add_marker(pytest.mark.xdist_group(folder if folder in _GROUPED_FOLDERS else item.path.stem))
