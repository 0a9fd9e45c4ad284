"""Choosing sites by their ranks."""

import pytest

from ingest.errors import InputError
from ingest.kinds.registry import kind_of
from ingest.kinds.sites.request import SitesRequest
from ingest.models import Dataset, DirectoryPart, Shard, SiteChoice
from studies.versions import changes, current_builds
from tests.support.cdx import add_sites, ingest_sites
from tests.support.chosen_sites import selection
from tests.support.domain_graphs import NEWEST, OLDER, OLDEST, publish_ranks
from tests.support.in_process import build_of, keyed, rows, work_on
from tests.support.packs import pack_of, unzipped
from tests.support.pages import text_of
from tests.support.ranks import add_ranks

pytestmark = pytest.mark.usefixtures("own_ranks", "own_directory")

BEST = ["long.org", "gstatic.com", "site7.de", "www.gov.uk", "example.org", "site2.de", "ox.ac.uk", "site5.de"]


@pytest.fixture
def ranked(stand_in, places):
    publish_ranks(stand_in, BEST, release=OLDER)  # the nearest to the crawl
    publish_ranks(stand_in, BEST[::-1], release=NEWEST)


def chosen(dataset):
    work_on(dataset, [DirectoryPart, SiteChoice])
    return list(dataset.sites.order_by("pk").values_list("domain", flat=True))


@pytest.mark.parametrize(
    ("asked", "sites", "is_short"),
    [
        ({}, BEST[:3], False),
        ({"release": "latest"}, BEST[:-4:-1], False),
        ({"suffix": "de"}, ["site7.de", "site2.de", "site5.de"], False),
        ({"suffix": "uk"}, ["www.gov.uk", "ox.ac.uk"], True),
        ({"language": "de"}, ["site7.de", "example.org", "site2.de"], False),
        ({"language": "de", "suffix": "org"}, ["example.org"], True),
        ({"domains": ["site5.de", "site9.de", "cs.ox.ac.uk", "long.org"]}, ["long.org", "site5.de"], True),
        ({"domains": ["site5.de", "site7.de", "long.org"], "language": "de"}, ["site7.de", "site5.de"], True),
    ],
    ids=str,
)
def test_the_best_that_pass_the_filters_are_chosen(ranked, stand_in, name, asked, sites, is_short):
    dataset = add_sites(name, top=3, **asked)
    assert chosen(dataset) == sites
    assert (f"only {len(sites)} match" in kind_of(dataset).status(current_builds).remark) == is_short
    assert any("cc-index-table" in request.path for request in stand_in.requests) == ("language" in asked)


@pytest.mark.slow
def test_it_brings_its_ranks_and_says_how_it_was_chosen(ranked, name, visitor):
    ingest_sites(name, top=10, detector="cld2")
    assert keyed(name, "sites", "site", "rank") == {site: BEST.index(site) + 1 for site in BEST}
    assert keyed(name, "sites", "site", "rank", which="unread") == {"gstatic.com": 2}
    assert [row["site"] for row in rows(name, "sites", only="pages:3")] == ["long.org", "site7.de", *BEST[4:7]]
    assert selection(name)["gstatic.com"] == ("not in this crawl", 0)
    manifest = build_of(name).manifest
    assert manifest.provenance.source.endswith(f"8 domains that rank best in {OLDER}, whose top 8 hold no more")
    assert not manifest.is_sample
    said = text_of(visitor.get(f"/d/{name}/domains/site7.de/"))
    assert ("has no PageRank here" in said, "it is number 3 by harmonic centrality" in said) == (True, True)
    assert f"--top 10 --release {OLDER}" in unzipped(pack_of(name))["README.txt"].decode()


def test_it_can_take_more_by_the_same_ranks_and_no_other_choice(ranked, name):
    dataset = add_sites(name, top=2)
    assert chosen(dataset) == BEST[:2]
    add_ranks(dataset, NEWEST)
    assert chosen(add_sites(name, top=4, release="latest")) == BEST[:4]
    changes.renew(dataset)
    assert (chosen(dataset), Dataset.objects.get(name=name).ranks_id) == (BEST[:4], NEWEST)
    for other in ({"sites": 5}, {"top": 5, "release": NEWEST}):
        with pytest.raises(InputError, match=f"are the best ranked in {OLDER}. Any other choice needs another name"):
            add_sites(name, **other)
    chosen(add_sites(f"{name}-drawn", suffix="de", sites=2))
    with pytest.raises(InputError, match="are drawn at random"):
        add_sites(f"{name}-drawn", suffix="de", top=3)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"top": 0}, "Choose from 1 to"),
        ({"top": 10**7}, "Choose from 1 to"),
        ({"top": 3, "sites": 3}, "but not both"),
        ({"suffix": "de", "release": NEWEST}, "A release only ranks sites"),
        ({"top": 3, "release": "cc-main-1999"}, "Web graph not found"),
        ({"top": 3, "release": OLDEST}, "does not serve its file of domain ranks"),
    ],
    ids=str,
)
def test_a_bad_request_makes_nothing(ranked, name, asked, said):
    with pytest.raises(InputError, match=said):
        add_sites(name, **asked)
    assert not Dataset.objects.filter(name=name).exists()


def test_a_choice_that_finds_none_says_so_and_may_change(ranked, name):
    assert chosen(add_sites(name, top=3, language="ru")) == []
    reason = SiteChoice.objects.get(dataset__name=name).reason
    assert reason == f"No domain among the top 8 of {OLDER} has pages in Russian."
    assert chosen(add_sites(name, language="ru")) == ["huge.org"]


def test_a_series_has_the_same_sites_and_ranks_in_each_crawl(crawls, stand_in, name):
    publish_ranks(stand_in, ["site1.de", "site4.de", "site3.de", "site6.de"], release=OLDER)
    publish_ranks(stand_in, ["site6.de"], release=OLDEST)  # the nearest to the first crawl
    for top, sites in ((2, ["site1.de", "site4.de"]), (3, ["site1.de", "site4.de", "site3.de"])):
        datasets = changes.submit_all(SitesRequest("2021..2023", top=top, detector="cld2"), changes.asking_for(name))
        assert [chosen(dataset) for dataset in reversed(datasets)] == [sites] * 3
    assert [work_on(dataset, [Shard]).ranks_id for dataset in datasets] == [OLDER] * 3
    assert [one.sites.get(domain="site1.de").outcome for one in datasets] == ["read", *["not in this crawl"] * 2]


def test_the_form_shows_the_cost_before_it_fetches_and_then_says_that_there_are_fewer(ranked, stand_in, name, staff):
    url, form = "/admin/ingest/dataset/add-sites/", {"name": name, "crawl": "latest", "suffix": "uk", "top": 5}
    said = text_of(staff.get(url, form), "body")
    assert "from each of up to 5 best-ranked sites" in said
    assert "The ranks are the top million of the release nearest to CC-MAIN-2025-43" in said
    assert not any("domain-ranks" in request.path for request in stand_in.requests)
    progress = staff.post(url, form)["Location"]
    assert chosen(Dataset.objects.get(name=name)) == ["www.gov.uk", "ox.ac.uk"]
    assert f"Of the top 8 domains of {OLDER}, only 2 match, so there are fewer" in text_of(staff.get(progress), "body")
