"""Which tests go to the same process, so that what they share is made once."""

import pytest

# Both read the datasets of `tests.support.datasets`.
_READERS_OF_DATASETS = ("explorer", "studies")


@pytest.hookimpl(tryfirst=True)  # before xdist looks at the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        file = item.path.relative_to(config.rootpath / "tests")
        if file.parts[0] == "browser":
            item.add_marker(pytest.mark.xdist_group("browser"))
        elif file.parts[0] in _READERS_OF_DATASETS:
            item.add_marker(pytest.mark.xdist_group("datasets"))
        elif file.parts[0] != "fleet":  # those are dealt last and singly, so that the processes end together
            item.add_marker(pytest.mark.xdist_group(file.stem))
