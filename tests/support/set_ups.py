"""The two set-ups that everything must work on."""

import pytest

from tests.support.installation import Installation

# Short enough that a test need not wait long for a lease to lapse.
QUICK = {"ATLAS_LEASE_SECONDS": 10, "ATLAS_COOL_DOWN_SECONDS": 0.05}


@pytest.fixture
def embedded(tmp_path, stand_in):
    with Installation(tmp_path / "home", ATLAS_CC_URL=stand_in.url, **QUICK) as installation:
        yield installation


@pytest.fixture
def fleet(tmp_path, stand_in, redis_server, new_postgres_database):
    services = {"ATLAS_BROKER_URL": redis_server.url, "ATLAS_DATABASE_URL": new_postgres_database()}
    with Installation(tmp_path / "home", ATLAS_CC_URL=stand_in.url, **services, **QUICK) as installation:
        yield installation


@pytest.fixture(params=["embedded", "fleet"])
def atlas(request):
    return request.getfixturevalue(request.param)
