"""What the pages of a random crawl load, by brute force."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from tests.support.random_crawls import NO_SCRIPTS, WIDGETS, domain_of


class Load(NamedTuple):
    how: str
    script: str
    host: str
    external: bool
    library: str | None
    version: str | None = None
    checked: bool | None = None
    protocol: str | None = None
    scheme: str | None = None
    path: str | None = None
    file: str | None = None


@cache
def loads(page):
    found = []
    for how, scripts in {"tag": page.scripts, "deferred": page.deferred}.items():
        for src, *facts in scripts:
            url = urlsplit(script := urljoin(page.url, src).partition("#")[0])
            protocol = "protocol-relative" if src.startswith("//") else urlsplit(src).scheme or "relative"
            file, external = url.path.rpartition("/")[2].lower(), domain_of(url.hostname) != page.domain
            found.append(Load(how, script, url.hostname, external, *facts, protocol, url.scheme, url.path, file))
    inline = (address for address in page.widgets if address not in NO_SCRIPTS)
    return found + [
        Load("inline", address, address.partition("/")[0], True, WIDGETS.get(address)) for address in inline
    ]


def tags(page):
    return [load for load in loads(page) if load.how == "tag"]


def libraries(page):
    return {load.library for load in loads(page) if load.library}


def files(page):
    return {load.file for load in tags(page) if load.file}


def tally(crawl, keys_of):
    """Pages and domains for each key."""
    pages = defaultdict(list)
    for page in crawl:
        for key in set(keys_of(page)):
            pages[key].append(page)
    return {key: (len(found), len({page.domain for page in found})) for key, found in pages.items()}


def page_choices(crawl):
    blog = next(page for page in crawl if page.host.startswith("blog."))
    return [
        {"language": "de"},
        {"suffix": "com"},
        {"language": "fr", "suffix": "org"},
        {"suffix": blog.domain},
        {"suffix": blog.host},
        {"language": "cy"},
    ]


def chosen(crawl, language=None, suffix=None):
    return [p for p in crawl if language in (None, p.language) and (not suffix or f".{p.host}".endswith(f".{suffix}"))]
