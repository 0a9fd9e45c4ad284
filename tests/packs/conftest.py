import pytest

from tests.support.in_process import ingest, run_study, write_files
from tests.support.packs import pack_of
from tests.support.random_crawls import random_crawl, shard_files


@pytest.fixture(scope="session")
def packed(tmp_path_factory):
    """A small dataset with a study. Tests read it, and none changes it."""
    files = write_files(tmp_path_factory.mktemp("packed"), shard_files(random_crawl(seed=4, shards=2, pages=25)))
    run_study(dataset := ingest("packed", files, "cld2"))
    return dataset.name


@pytest.fixture(scope="session")
def pack(packed):
    return pack_of(packed, pages=True)
