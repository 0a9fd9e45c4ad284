import pytest

import crawl_atlas
from explorer.exports.pack import write_pack
from tests.support.in_process import build_of


@pytest.fixture(scope="session")
def demo_pack(demo, tmp_path_factory):
    with (path := tmp_path_factory.mktemp("pack") / "demo.atlas").open("wb") as file:
        write_pack(build_of(demo), file)
    return path


@pytest.fixture
def web(demo):
    return crawl_atlas.open(demo)
