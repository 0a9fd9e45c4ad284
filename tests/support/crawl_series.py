"""The same few sites in several of Common Crawl's crawls."""

import json

import pytest

from ingest.models import Dataset, Directory, StoredBlockList
from tests.support.archives import response
from tests.support.cdx import Fetch, publish_crawl
from tests.support.random_crawls import TEXTS

LASTS = {"CC-MAIN-2021-49": "2021-12-01", "CC-MAIN-2022-49": "2022-12-01", "CC-MAIN-2023-50": "2023-12-01"}
CRAWLS = {"CC-MAIN-2021-04": "2021-01-20", **LASTS, "CC-MAIN-2024-10": "2024-03-01"}


def list_crawls(stand_in, crawls):
    listed = [{"id": crawl, "name": "An Index"} for crawl in sorted(crawls, reverse=True)]
    stand_in.files["collinfo.json"] = json.dumps(listed).encode()


def sites_in(crawl):
    """Each crawl loses a site and gains one."""
    place = list(CRAWLS).index(crawl)
    return [f"site{number}.de" for number in range(place, place + 6)]


@pytest.fixture
def crawls(stand_in, name):
    """In each crawl, one more site has moved from jQuery to React. The last crawl is not listed yet."""
    for place, (crawl, day) in enumerate(CRAWLS.items()):
        fetches = []
        for site in sites_in(crawl):
            script = "react.production.min.js" if int(site[4]) < 2 * place else "jquery.min.js"
            body = f'<script src="/{script}"></script><p>{TEXTS["de"]}</p>'
            for url in (f"https://{site}/{path}" for path in ("", "a", "b", "c", "d")):
                fetches.append(Fetch(url, response(body, url, date=f"{day}T12:00:00Z"), "deu"))
        publish_crawl(stand_in, fetches, crawl=crawl)
        stand_in.publish({f"{n}.warc.gz": fetch.record for n, fetch in enumerate(fetches[:3])}, crawl=crawl)
    list_crawls(stand_in, list(CRAWLS)[:-1])
    yield
    for row in (*Dataset.objects.filter(name__startswith=name), *Directory.objects.filter(crawl__in=CRAWLS)):
        row.delete()
    StoredBlockList.objects.all().delete()
