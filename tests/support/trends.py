"""Datasets of several years."""

import pytest

from tests.support.in_process import ingest, write_files
from tests.support.random_crawls import as_warc, random_crawl

# Their names are not in the order of their dates.
YEARS = {"spring": "2015-04-01", "autumn": "2020-10-01", "frost": "2025-01-01"}


def dated_file(pages, day, folder):
    return write_files(folder, {f"{day}.warc.gz": as_warc(pages, f"{day}T12:00:00Z")})[0]


def harvest(name, day, pages, folder):
    return ingest(name, [dated_file(pages, day, folder)])


@pytest.fixture(scope="session")
def years(tmp_path_factory):
    """By the dataset's name, from the oldest, its pages. The first is small, so that it lacks what the others have."""
    crawls = {name: random_crawl(seed, 1, 200 if seed else 5) for seed, name in enumerate(YEARS)}
    for name, pages in crawls.items():
        harvest(name, YEARS[name], pages, tmp_path_factory.mktemp("years"))
    return crawls
