"""Choosing a release that has domain files."""

import pytest

from ingest.commoncrawl.catalogue import Catalogue
from ingest.commoncrawl.domain_graphs import choose_release
from ingest.errors import InputError, OutOfPatienceError
from ingest.models import Server
from tests.support.domain_graphs import NEWEST, OLDER, OLDEST, RELEASES, domain_path, forbid, publish_domain_graph
from tests.support.stand_in import refuse

CATALOGUE = Catalogue(patience=1)


@pytest.fixture
def server(stand_in):
    for release in RELEASES:
        publish_domain_graph(stand_in, ["a.com", "b.org"], [("a.com", "b.org")], release=release)
    return stand_in


def remove(server, release, file):
    del server.files[domain_path(release, file)]


@pytest.mark.parametrize(
    ("near", "nearest"), [(None, NEWEST), ("2012", OLDEST), ("2025-08", OLDER), ("2026-01-20", NEWEST)]
)
def test_the_nearest_release_is_chosen(server, near, nearest):
    release, notices = choose_release(CATALOGUE, "latest", near=near)
    assert (release.id, notices) == (nearest, [])


@pytest.mark.parametrize("lose", [remove, forbid])
def test_a_release_without_a_file_is_passed_over_unless_it_is_named(server, lose):
    lose(server, NEWEST, "edges")
    lack = f"Common Crawl lists {NEWEST}, but does not serve its file of domain edges"
    release, notices = choose_release(CATALOGUE, "latest")
    assert (release.id, notices) == (OLDER, [f"{lack}, so {OLDER} is used."])
    assert choose_release(CATALOGUE, "latest", ["ranks"]).release.id == NEWEST
    with pytest.raises(InputError, match=lack):
        choose_release(CATALOGUE, NEWEST)
    assert not Server.in_trouble()


def test_a_block_is_not_taken_for_a_missing_file(server):
    CATALOGUE.releases()
    server.outage = refuse(403)
    with pytest.raises(OutOfPatienceError, match="busy"):
        choose_release(Catalogue(patience=0.1), "latest")


def test_nor_is_a_block_that_ends_at_once(server):
    server.faults[domain_path(NEWEST, "vertices")] = [refuse(403)]
    assert choose_release(CATALOGUE, "latest").release.id == NEWEST
