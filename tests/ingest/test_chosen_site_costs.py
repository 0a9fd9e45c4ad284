"""The requests and bytes that chosen sites are said to cost, and do cost."""

import gzip
from collections import Counter

import langcodes
import pytest
from warcio.archiveiterator import ArchiveIterator

from ingest.formats.hosts.urls import ascii_url, site_of_url
from ingest.kinds.sites.request import SitesRequest
from tests.support.cdx import CLUSTER, Fetch, ingest_sites, publish_crawl, requests_for_sites
from tests.support.chosen_sites import selection, urls
from tests.support.in_process import build_of, plan, rows
from tests.support.web_graphs import CRAWL

pytestmark = pytest.mark.usefixtures("own_directory")


def test_the_cost_is_said_before_anything_starts(name, places, configure):
    configure(ATLAS_REQUEST_INTERVAL=0.55)
    said = " ".join(plan(name, SitesRequest(CRAWL, language="cy")).cost()).replace("\xa0", " ")
    assert "Up to 3 pages in Welsh from each of up to 1,000 sites" in said
    assert "about 4,000 requests, 363.3 MB and 37 minutes" in said
    assert ("list of index blocks" in said, "two columns of 2 index files" in said) == (True, True)


def real_fetches(reference_data, languages):
    for file in sorted((reference_data / "web-sample").iterdir()):
        data = file.read_bytes()
        with file.open("rb") as stream:
            for record in (records := ArchiveIterator(stream)):
                url = record.rec_headers.get("WARC-Target-URI", "")
                url = url if url.isascii() else ascii_url(url)
                if record.rec_type == "response" and url in languages:
                    start, code = records.get_record_offset(), languages[url]
                    whole = gzip.decompress(data[start : start + records.get_record_length()])
                    yield Fetch(url, whole, "" if code == "und" else langcodes.get(code).to_alpha3())


def test_real_pages_cost_no_more_than_promised(name, stand_in, reference_data, web_sample):
    languages = {row["url"]: row["language"] for row in rows(web_sample, "pages")}
    publish_crawl(stand_in, list(real_fetches(reference_data, languages)), block_lines=300, file_blocks=3)
    ingest_sites(name, language="de", sites=60)
    german = Counter(site_of_url(url).domain for url, language in languages.items() if language == "de")
    assert len(chosen := selection(name)) == 60
    assert chosen == {domain: ("read", min(3, german[domain])) for domain in chosen}
    assert all(languages[row["url"]] == row["language"] == "de" for row in rows(name, "pages"))
    assert f"from {len(german):,} with such pages" in build_of(name).manifest.provenance.source

    requests = requests_for_sites(stand_in)
    look_ups = [request.range.removeprefix("bytes=").split("-") for request in requests if "/cdx-" in request.path]
    assert len(requests) == len(look_ups) + len(urls(name))
    assert len(look_ups) <= 1.5 * 60
    two_blocks = 2 * max(int(line.split(b"\t")[3]) for line in stand_in.files[CLUSTER].splitlines())
    assert max(int(last) + 1 - int(first) for first, last in look_ups) <= two_blocks
    assert len(stand_in.requests_for(CLUSTER)) == 1
