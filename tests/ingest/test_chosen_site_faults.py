"""Chosen sites when a record, a block or a directory fails, or the work is stopped."""

from collections import Counter

import pytest

from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.kinds.sites.request import SitesRequest
from ingest.models import Dataset, DirectoryPart, SiteChoice
from studies.versions.schedule import is_awaiting_index
from tests.support.cdx import CLUSTER, INDEXES, add_sites, ingest_sites, requests_for_sites
from tests.support.chosen_sites import GERMAN_SITES, read_only, selection, urls
from tests.support.in_process import build_of, plan, work_on
from tests.support.stand_in import refuse
from tests.support.web_graphs import CATALOGUE, CRAWL

pytestmark = pytest.mark.usefixtures("own_directory")


@pytest.mark.slow
def test_a_bad_record_costs_only_itself_and_is_tried_again_when_asked(name, places, stand_in):
    whole = dict(stand_in.files)
    for url in ("https://site0.de/0", "https://site4.de/1"):
        path, offset, _ = places[url]
        stand_in.files[path] = stand_in.files[path][: offset + 30] + b"\0\1\2" + stand_in.files[path][offset + 33 :]
    listed = ["site0.de", "site1.de", "site4.de"]
    ingest_sites(name, domains=listed, pages_per_site=5)
    assert selection(name) == {"site0.de": ("failed", 0), "site1.de": ("read", 2), "site4.de": ("read", 4)}
    assert build_of(name).manifest.skipped == {"could not be fetched": 2}

    assert plan(name, SitesRequest(CRAWL, domains=listed)).sites_left == 3

    stand_in.files = {path: data for path, data in whole.items() if "/warc/CC" not in path}
    assert len(urls(ingest_sites(name, domains=listed))) == 6  # a worse reading replaces nothing
    stand_in.files = whole
    ingest_sites(name, domains=listed)
    assert selection(name) == {"site0.de": ("read", 1), "site1.de": ("read", 2), "site4.de": ("read", 5)}
    assert build_of(name).manifest.skipped == {}


def test_a_block_that_is_gone_fails_its_sites_and_does_not_call_them_absent(name, places, stand_in):
    del stand_in.files[f"{INDEXES}/cdx-00000.gz"]
    assert read_only(name, domains=["site0.de", "www.gov.uk"]) == {"site0.de": ("failed", 0), "www.gov.uk": ("read", 1)}


@pytest.mark.slow
@pytest.mark.parametrize("status", [500, 403])
def test_files_that_are_always_refused_cost_only_their_own_sites_and_records(name, places, stand_in, configure, status):
    configure(ATLAS_COOL_DOWN_SECONDS=0.0003)
    path, offset, _ = places["https://hmrc.gov.uk/tax"]

    def answer(handler):
        is_the_record = handler.path.endswith(path) and handler.headers["Range"].startswith(f"bytes={offset}-")
        return refuse(status)(handler) if is_the_record or "cdx-00000" in handler.path else handler.send_file()

    stand_in.outage = answer
    assert read_only(name, domains=["site0.de", "site14.de"]) == {"site0.de": ("failed", 0), "site14.de": ("failed", 0)}
    assert read_only(f"{name}-uk", suffix="gov.uk") == {"hmrc.gov.uk": ("failed", 0), "www.gov.uk": ("read", 1)}
    assert len(stand_in.requests) < 50


def test_an_ingestion_that_is_stopped_claims_only_the_sites_that_it_read(name, places):
    dataset = work_on(add_sites(name, domains=GERMAN_SITES), [SiteChoice])
    dataset.shards.filter(source="sites-00002").cancel()
    manifest = build_of(work_on(dataset)).manifest
    assert manifest.provenance.source.endswith("each of 25 domains, drawn with seed 0 from 30 on a list")
    assert manifest.is_sample
    assert Counter(state for state, _ in selection(name).values()) == {"read": 25, "not read yet": 5}

    add_sites(name, domains=[*GERMAN_SITES, "long.org"]).pause()
    assert not is_awaiting_index(Dataset.objects.get(name=name))  # or a slice of it would wait for ever


def test_403s_lose_no_record_and_repeat_no_request(name, places, stand_in):
    calm = read_only(f"{name}-calm", domains=GERMAN_SITES[:6])
    usual, stand_in.requests[:] = len(requests_for_sites(stand_in)), []
    for path in {request for request, _, _ in places.values() if "/warc/" in request}:
        stand_in.faults[path] = [refuse(403), refuse(403)]
    assert read_only(name, domains=GERMAN_SITES[:6]) == calm
    assert len(requests_for_sites(stand_in)) == usual + 6


def test_a_choice_that_finds_nothing_says_so_and_can_be_corrected(name, places, stand_in):
    whole, stand_in.files[CLUSTER] = stand_in.files[CLUSTER], b"<html>"
    assert work_on(add_sites(name, suffix="fr")).site_choice.reason.endswith("does not list a block in line 1.")
    stand_in.files[CLUSTER] = whole
    assert work_on(add_sites(name, suffix="fr")).site_choice.reason == f"{CRAWL} has no pages under .fr."
    assert len(read_only(name, suffix="gov.uk")) == 2


def test_a_choice_waits_for_its_directory_and_fails_if_that_is_stopped(name, places):
    dataset = add_sites(name, language="de")
    assert not SiteChoice.objects.due().filter(dataset=dataset).exists()
    dataset.drop_directory()
    assert "which is incomplete" in work_on(dataset).site_choice.reason
    attach_crawl_directory(dataset, CATALOGUE, CRAWL)
    dataset.retry_failed()
    assert work_on(dataset, [DirectoryPart, SiteChoice]).sites.count() == 31


def test_retrying_a_choice_retries_its_directory(name, places, stand_in):
    stand_in.faults[next(path for path in stand_in.files if path.endswith(".parquet"))] = [refuse(404)]
    dataset = work_on(add_sites(name, language="ru"))
    assert dataset.site_choice.state == "failed"
    dataset.retry_failed()
    assert work_on(dataset, [DirectoryPart, SiteChoice]).sites.count() == 1
