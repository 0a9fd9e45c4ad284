"""Random columnar indexes, and their census by brute force."""

from collections import Counter, defaultdict
from itertools import permutations
from random import Random

import pytest
from django.test import override_settings

from ingest.formats.hosts.urls import site_of_name
from ingest.kinds.census.request import CensusRequest
from tests.support.in_process import ask, work_on
from tests.support.services import serving_common_crawl
from tests.support.web_graphs import publish_index

CODES = {
    "eng": "en", "deu": "de", "fra": "fr", "spa": "es", "cat": "ca", "cym": "cy", "ukr": "uk", "rus": "ru", "ita": "it",
    "nld": "nl", "pol": "pl", "jpn": "ja", "lat": "la", "swe": "sv",
}  # fmt: skip
# The usual languages of each. They have one to three labels, a wildcard, and punycode.
SUFFIXES = {
    "com": "eng spa fra deu", "ua": "ukr rus eng", "gov.ua": "ukr eng", "cat": "cat spa eng", "es": "spa cat",
    "co.uk": "eng cym", "gov.uk": "cym eng", "xn--p1ai": "rus", "a.ck": "eng", "de": "deu eng",
}  # fmt: skip


def random_index(seed, domains=150):
    """Each page's host and languages, in no order, so that every host spans the parts."""
    random, pages = Random(seed), []

    def add(domain, counts, prefixes=("", "www.", "a.", "www.a.", "www.www.")):
        for code, count in counts.items():
            pages.extend(
                (random.choice(prefixes) + domain, random.choice([code, code, f"{code},eng"])) for _ in range(count)
            )
        pages.extend([(domain, None)] * random.choice([0, 0, 30]))

    for number in range(domains):
        suffix = random.choice(list(SUFFIXES))
        usual = SUFFIXES[suffix].split()
        codes = [*random.sample(usual, random.randint(1, len(usual))), random.choice(list(CODES))]
        add(
            f"s{number // 2}{'-shop' * (number % 2)}.{suffix}",
            {code: random.choice([1, 9, 10, 14, 40]) for code in codes},
        )
    add("just.cat", {"cat": 190, "lat": 10})
    add("nearly.cat", {"cat": 191, "lat": 10})
    add("twelve.com", dict.fromkeys(CODES, 9) | dict.fromkeys(list(CODES)[:12], 10))
    add("thirteen.ua", dict.fromkeys(list(CODES)[:13], 10) | {"eng": 400})
    add("blogspot.com", dict.fromkeys(CODES, 12), [f"blog{number}." for number in range(50)])
    add("facebook.com", {"eng": 20, "deu": 20})
    add("gov.uk", {"eng": 10, "cym": 10}, ["", "www."])
    for name in ("bücher.de", "xn--bcher-kva.de", "1.2.3.4", "localhost"):
        add(name, {"deu": 6}, [""])
    random.shuffle(pages)
    return pages


def take_census(name, stand_in, pages, crawl):
    publish_index(stand_in, pages, crawl)
    return work_on(ask(name, CensusRequest(crawl), public=True))


class BruteForce:
    def __init__(self, pages, suffix=""):
        self.pages = defaultdict(Counter)
        for name, codes in pages:
            if codes and (site := site_of_name(name)) and site.domain.endswith(f".{suffix}" if suffix else ""):
                self.pages[site.domain][CODES[codes[:3]]] += 1
        self.published, self.apart = {}, {}
        for domain, counts in self.pages.items():
            if len(enough := [code for code in counts if counts[code] >= 10]) > 12:
                self.apart[domain] = enough
            else:
                self.published[domain] = [code for code in enough if 20 * counts[code] >= counts.total()]

    def sizes(self):
        def having(code, domains, least=1):
            return sum(code in codes and len(codes) >= least for codes in domains.values())

        return {
            code: (pages, having(code, self.published), having(code, self.published, 2), having(code, self.apart))
            for code, pages in sum(self.pages.values(), Counter()).items()
        }

    def pairs(self):
        sizes, shared = self.sizes(), Counter(p for codes in self.published.values() for p in permutations(codes, 2))
        return {pair: (n, sizes[pair[0]][1], 100 * n / sizes[pair[0]][1]) for pair, n in shared.items()}

    def domains(self, which):
        return {
            (domain, code): (self.pages[domain][code], 100 * self.pages[domain][code] / self.pages[domain].total())
            for domain, codes in which.items()
            for code in codes
        }


CRAWLS = ["CC-MAIN-2019-13", "CC-MAIN-2020-16"]  # no other test reads their directories


@pytest.fixture(scope="session")
def censuses():
    """Of two crawls, and so a trend."""
    with serving_common_crawl() as (server, settings), override_settings(**settings):
        return [take_census(f"census-{n}", server, random_index(n), crawl).name for n, crawl in enumerate(CRAWLS)]


@pytest.fixture(scope="session")
def census(censuses):
    return censuses[0]
