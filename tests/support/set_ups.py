"""The two set-ups that everything must work on. Each starts from a copy of a database that is migrated already."""

import shutil

import pytest

from tests.support.installation import Installation

_QUICK = {"ATLAS_COOL_DOWN_SECONDS": 0.05}
# What a deleted demo leaves behind, so that `start` does not fill it.
_WITHOUT_DEMO = "BuildCounter.objects.create(dataset_name='demo')"
_WITH_VEGA = "from explorer.exports.vega_bundle import bundle; bundle()"  # a second of a home's first `start`


def _migrate(folder, *steps, **variables):
    with Installation(folder / "home", **variables) as installation:
        installation.ok("shell", "--command", "; ".join([_WITHOUT_DEMO, *steps]))
    return installation.home


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    return _migrate(tmp_path_factory.mktemp("migrated"), _WITH_VEGA)


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory, postgres_server):
    """The name of a database to copy."""
    _migrate(tmp_path_factory.mktemp("migrated"), ATLAS_DATABASE_URL=(url := postgres_server.new_database()))
    return url.rpartition("/")[2]


@pytest.fixture
def embedded(tmp_path, stand_in, migrated_home):
    home = shutil.copytree(migrated_home, tmp_path / "home", dirs_exist_ok=True)
    with Installation(home, ATLAS_CC_URL=stand_in.url, **_QUICK) as installation:
        yield installation


@pytest.fixture
def fleet(tmp_path, stand_in, redis_server, postgres_server, migrated_postgres):
    database = postgres_server.new_database(migrated_postgres)
    services = {"ATLAS_BROKER_URL": redis_server.url, "ATLAS_DATABASE_URL": database}
    with Installation(tmp_path / "home", ATLAS_CC_URL=stand_in.url, **services, **_QUICK) as installation:
        yield installation


@pytest.fixture(params=["embedded", "fleet"])
def atlas(request):
    return request.getfixturevalue(request.param)
