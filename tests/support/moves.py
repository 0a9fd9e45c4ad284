"""Two years of the same sites, some of which have changed their libraries."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import pytest

from tests.support.in_process import ingest, write_files
from tests.support.random_crawls import KnownPage, as_warc, random_crawl, with_frameworks

CHALLENGES = [
    ["/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1?ray=1", "/js/jquery.js"],
    ["/_Incapsula_Resource?SWJIYLWA=0a1b"],
]


class Capture(NamedTuple):
    key: tuple  # the same for the addresses of one page
    page: KnownPage
    is_challenge: bool = False


def captures(seed, year):
    """Each year has most of the addresses, spelled in its own way, and has changed some of their pages."""
    random, found = Random(f"{seed} {year}"), []
    first, later = (with_frameworks(random_crawl(one, 1, 150), one) for one in (seed, seed + year))
    for number, (page, other) in enumerate(zip(first, later, strict=True)):
        for _ in range(random.choice([0, 1, 1, 1, 1, 2])):
            path = random.choice([f"é{number}", f"%C3%A9{number}/", f"%c3%a9{number}"])
            query = random.choice(["?a=1&b=2", "?b=2&a=1", f"?A=1&PHPSESSID={'0f' * 16}&b=2"]) * (number % 3 == 0)
            variant = random.choice(["", "", "", "", "", "", "/x"])
            start = random.choice(["http://{}", "https://www.{}", "https://{}:443"]).format(page.host)
            made = replace(
                other if random.random() < 0.4 else page, host=page.host, url=f"{start}{variant}/{path}{query}"
            )
            if is_challenge := random.random() < 0.1:
                scripts = tuple((src, None, None, False) for src in random.choice(CHALLENGES))
                made = KnownPage(0, made.url, page.host, "und", (), scripts, ())
            found.append(Capture((page.host, variant, number), made, is_challenge))
    return found


def read_year(name, found, year, folder):
    data = as_warc([one.page for one in found], f"{year}-06-01T12:00:00Z")
    return ingest(name, write_files(folder, {f"{name}.warc.gz": data}))


@pytest.fixture(scope="session")
def moved(tmp_path_factory):
    """The older has the later name."""
    found = {"then": captures(0, 2015), "now": captures(0, 2024)}
    for (name, its), year in zip(found.items(), (2015, 2024), strict=True):
        read_year(name, its, year, tmp_path_factory.mktemp("moves"))
    return found["then"], found["now"]
