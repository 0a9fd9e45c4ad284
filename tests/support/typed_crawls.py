"""A seeded crawl whose pages leave the model of site types no doubt."""

from random import Random
from typing import NamedTuple

import pytest

from tests.support.archives import gzipped, response
from tests.support.in_process import ingest, write_files
from tests.support.random_crawls import TEXTS

# A path and a head for a page of each type.
LOOKS = {
    "publication": ("/blog/2024/05/how-we-spent-the-long-summer", '<meta property="og:type" content="article">'),
    "shop": ("/shop/collections/boots/products/boot", '<meta property="og:type" content="product">'),
    "forum": ("/forum/viewtopic.php", '<meta name="generator" content="phpBB">'),
    "reference": ("/docs/wiki/Boot", '<meta name="generator" content="MediaWiki 1.39">'),
    "company": ("/services/solutions/pricing", '<meta property="og:type" content="website">'),
    None: ("/x", ""),
}
CRAWLED = {f"site{number}.com": None for number in range(24)} | {
    "nasa.gov": "government",
    "impots.gouv.fr": "government",
    "ox.ac.uk": "education",
    "go.com": None,
    "gov.de": None,
    "cheap.ac.me": None,
}
ONLY_LINKED = {
    "army.mil": "government",
    "www.gov.uk": "government",
    "soumu.go.jp": "government",
    "cra.gc.ca": "government",
    "saude.sp.gov.br": "government",
    "mof.gov.np": "government",
    "anu.edu.au": "education",
    "oak.kent.sch.uk": "education",
    "lausd.k12.ca.us": "education",
    "comune.go.it": None,
    "notgov.uk": None,
    "edu.com": None,
}
BY_SUFFIX = CRAWLED | ONLY_LINKED
SCRIPTS = {"/jquery.js": "jQuery", "/jquery-1.7.2.min.js": "jQuery", "/bootstrap.min.js": "Bootstrap"}


class TypedPage(NamedTuple):
    host: str
    domain: str
    type: str | None
    language: str
    linked: list
    scripts: list

    @property
    def libraries(self):
        return {*map(SCRIPTS.get, self.scripts), *["MediaWiki"] * (self.type == "reference")}  # by its generator tag

    def record(self):
        path, head = LOOKS[self.type]
        tags = [f"<a href=//{one}/></a>" for one in self.linked]
        tags += [f"<script src={src}></script>" for src in self.scripts]
        return response(f"{head}<body>{TEXTS[self.language]}{''.join(tags)}", f"https://{self.host}{path}")


def typed_crawl():
    random, pages = Random(21), []
    for domain in CRAWLED:
        for host in (domain, f"two.{domain}"):
            usual = random.choice(list(LOOKS))
            for _ in range(random.randint(1, 6)):
                kind = usual if random.random() < 0.6 else random.choice(list(LOOKS))
                language = random.choice(["en", "de"]) if kind in ("publication", "forum") else "en"
                linked, scripts = random.sample(list(BY_SUFFIX), 3), random.sample(list(SCRIPTS), random.randrange(3))
                pages.append(TypedPage(host, domain, kind, language, linked, scripts))
    return pages


PAGES = typed_crawl()


@pytest.fixture(scope="module")
def typed_files(tmp_path_factory):
    shards = {f"{number}.warc.gz": gzipped(page.record() for page in PAGES[number::2]) for number in range(2)}
    return write_files(tmp_path_factory.mktemp("typed"), shards)


@pytest.fixture(scope="module")
def typed(typed_files):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("studies.builds.engines.duckdb_engine.GROUP_PAGES", 150)  # so that it is counted in groups
        dataset = ingest("typed", typed_files)
    yield dataset
    dataset.delete()
