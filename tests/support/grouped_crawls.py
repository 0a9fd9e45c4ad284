"""Seeded crawls with a list of their sites, and the tables `sites` and `groups` counted from them by hand."""

from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

import pytest

from ingest.formats.criteria import is_under
from ingest.formats.site_lists import ListColumns
from tests.support.archives import gzipped, response
from tests.support.in_process import cut, keyed, rows
from tests.support.random_crawls import TEXTS
from tests.support.typed_crawls import LOOKS


class Load(NamedTuple):
    html: str
    library: str = ""
    category: str = ""
    host: str = ""
    owner: str = ""
    is_vulnerable: bool = False  # by the small advisories


def _script(src):
    return f'<script src="{src}"></script>'


LOADS = [
    Load(_script("/jquery-1.7.2.min.js"), "jQuery", "utility", is_vulnerable=True),
    Load(_script("/jquery-3.6.0.js"), "jQuery", "utility"),
    Load(_script("//cdn.scripts.net/swiper.js"), "Swiper", "interface", "cdn.scripts.net"),
    Load(_script("//scripts.net/main.js"), host="scripts.net"),
    Load(_script("//myscripts.net/main.js"), host="myscripts.net"),
    Load(
        _script("//www.google-analytics.com/ga.js"),
        "Google Analytics",
        "analytics",
        "www.google-analytics.com",
        "Google",
    ),
    Load(
        _script("//connect.facebook.net/en_US/fbevents.js"), "Meta Pixel", "advertising", "connect.facebook.net", "Meta"
    ),
    Load(
        '<link rel=stylesheet href="//fonts.googleapis.com/css?family=A">', host="fonts.googleapis.com", owner="Google"
    ),
    Load('<iframe src="//www.scripts.net/map"></iframe>', host="www.scripts.net"),
    Load('<a href="//www.google.com/"></a>'),
]
BY_LOOK = {"reference": [Load("", "MediaWiki", "site platform")]}  # by its generator tag
TESTS = {
    ("library", "jquery"): lambda load: load.library == "jQuery",
    ("library", "MediaWiki"): lambda load: load.library == "MediaWiki",
    ("library", "React"): lambda load: False,
    ("category", "tracking"): lambda load: load.category in ("analytics", "advertising"),
    ("category", "interface,analytics"): lambda load: load.category in ("interface", "analytics"),
    ("owner", "google"): lambda load: load.owner == "Google",
    ("host", "scripts.net"): lambda load: is_under(load.host, "scripts.net"),
    ("host", "cdn.scripts.net"): lambda load: load.host == "cdn.scripts.net",
    ("vulnerable", "1"): lambda load: load.is_vulnerable,
}
BANDS = {"top 1,000": 10**3, "top 10,000": 10**4, "top 100,000": 10**5, "top 1,000,000": 10**6}
QUESTIONS = [
    {},
    *(dict([one]) for one in TESTS),
    {"owner": "google", "host": "scripts.net"},
    {"library": "jquery", "category": "tracking", "owner": "google", "host": "scripts.net", "vulnerable": "1"},
]


class Page(NamedTuple):
    host: str
    look: str | None
    language: str
    loads: list


class World:
    def __init__(self, seed):
        random = Random(seed)
        domains = [f"body{number}.{random.choice(['com', 'de', 'fr', 'gov'])}" for number in range(50)]
        self.pages = []
        for host in (prefix + domain for domain in domains for prefix in ("", "one.", "deep.one.")):
            look, usual = random.choice(list(LOOKS)), random.choice(list(TEXTS))
            for _ in range(random.choice([0, 1, 1, 2, 3])):
                language = usual if random.random() < 0.7 else random.choice(list(TEXTS))
                loads = random.sample(LOADS, random.randrange(3)) + BY_LOOK.get(look, [])
                self.pages.append(Page(host, look, language, loads))
        entries = [*domains[:40], *(f"one.{one}" for one in domains[30:]), "gone.org", "lost.de"]
        countries = ["Germany", "France", "Côte d'Ivoire", None]
        self.list = {site: {"Name": f"Office {site}", "Country": random.choice(countries)} for site in entries}
        self.list["gone.org"]["Country"] = "Atlantis"

    def files(self):
        def record(number, page):
            path, head = LOOKS[page.look]
            html = f"{head}<body>{TEXTS[page.language]}{''.join(load.html for load in page.loads)}"
            return response(html, f"https://{page.host}{path}?{number}", date="2024-05-06T07:08:09Z")

        records = [record(*one) for one in enumerate(self.pages)]
        return {f"{number}.warc.gz": gzipped(records[number::2]) for number in range(2)}

    def slice(self, name, parent):
        columns = ListColumns(["Name", "Country"], {site: list(cells.values()) for site, cells in self.list.items()})
        return cut(name, parent, domains=sorted(self.list), columns=columns)

    def ranking(self):
        """The best first, among domains that no page has. It fills three bands, and leaves some sites out."""
        random, best = Random(1), [f"filler{number}.net" for number in range(10_020)]
        domains = sorted({*self.pages_by_site(is_listed=False), "gone.org"})
        places = [*range(985, 1015), *range(9995, 10_005)]
        for place, domain in zip(places, random.sample(domains, len(places)), strict=True):
            best[place] = domain
        return best

    def pages_by_site(self, is_listed):
        found = {site: [] for site in self.list} if is_listed else defaultdict(list)
        for page in self.pages:
            if not is_listed:
                found[".".join(page.host.split(".")[-2:])].append(page)
            elif above := [site for site in self.list if is_under(page.host, site)]:
                found[max(above, key=len)].append(page)
        return found

    def check(self, name, *, is_listed, best=()):
        """The dataset's sites and groups, for every grouping and question. It must have the small advisories."""
        types, by_site = keyed(name, "hosts", "host", "type"), self.pages_by_site(is_listed)
        sites = {
            site: _row(site, pages, types) | (self.list[site] if is_listed else {}) for site, pages in by_site.items()
        }
        for site in sites.keys() & set(best):
            sites[site]["rank"] = best.index(site) + 1
        for question in QUESTIONS:
            matching = {site for site, pages in by_site.items() if _meets(pages, question)}
            found = rows(name, "sites", **question)
            assert sorted(row["site"] for row in found) == sorted(matching), question
            for row in found:
                assert row == sites[row["site"]], (row, sites[row["site"]])
            for by in ("language", "suffix", "type", *["rank"] * bool(best), *["Name", "Country"] * is_listed):
                found = keyed(name, "groups", "group", "sites matching unread share", by=by.upper(), **question)
                assert found == _groups(sites, matching, by), (by, question)


def _row(site, pages, types):
    row = dict.fromkeys(["language", "type", "rank", "libraries", "third_parties", "vulnerable"])
    if pages:
        loads = [load for page in pages for load in page.loads]
        languages = Counter(page.language for page in pages if page.language != "und")
        kind, of_that_kind = Counter(types[page.host] for page in pages).most_common(1)[0]
        row |= {
            "language": max(sorted(languages), key=languages.get, default="und"),
            "type": kind if of_that_kind >= 0.6 * len(pages) else "und",
            "libraries": len({load.library for load in loads} - {""}),
            "third_parties": len({load.host for load in loads} - {""}),
            "vulnerable": any(load.is_vulnerable for load in loads),
        }
    return {"site": site, "pages": len(pages), **row}


def _meets(pages, question):
    return all(any(TESTS[one](load) for page in pages for load in page.loads) for one in question.items())


def band_of(rank):
    return next((band for band, last in BANDS.items() if rank and rank <= last), "the rest")


def _groups(sites, matching, by):
    members = defaultdict(list)
    for site, row in sites.items():
        if row["pages"] or by not in ("language", "type"):
            members[(row | {"suffix": site.rpartition(".")[2], "rank": band_of(row["rank"])})[by]].append(row)
    counts = {}
    for group, of_group in members.items():
        read = {row["site"] for row in of_group if row["pages"]}
        share = pytest.approx(100 * len(read & matching) / len(read)) if read else None
        counts[group] = (len(read), len(read & matching), len(of_group) - len(read), share)
    return counts
