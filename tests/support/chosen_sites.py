"""A small web to choose sites from, and what a dataset has read of it."""

import pytest

from ingest.models import DirectoryPart, Shard, SiteChoice
from tests.support.cdx import add_sites, publish_crawl, small_web
from tests.support.in_process import keyed, rows, work_on

GERMAN_SITES = [f"site{number}.de" for number in range(30)]


@pytest.fixture
def places(stand_in):
    return publish_crawl(stand_in, small_web())


def urls(name):
    return [row["url"] for row in rows(name, "pages")]


def selection(name):
    return keyed(name, "selection", "domain", "state pages")


def read_only(name, **choice):
    """The outcomes, with no build."""
    dataset = work_on(add_sites(name, **choice), [DirectoryPart, SiteChoice, Shard])
    return {site.domain: (site.outcome, site.pages) for site in dataset.sites.all()}
