"""What the pages of a random crawl load, by brute force."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from tests.support.random_crawls import NO_SCRIPTS, WIDGETS, domain_of


class Load(NamedTuple):
    how: str
    script: str
    host: str  # empty if there is no script
    external: bool
    library: str | None
    version: str | None = None
    checked: bool | None = None
    protocol: str | None = None
    scheme: str | None = None
    path: str | None = None
    file: str | None = None


# Each library's need, and the one that can stand in for that.
NEEDS = {
    "Next.js": ("React", "Preact"),
    "Gatsby": ("React", "Preact"),
    "Nuxt": ("Vue", None),
    "jQuery UI Touch Punch": ("jQuery UI", None),
    "jQuery UI": ("jQuery", None),
    "WooCommerce": ("WordPress", None),
    "Elementor": ("WordPress", None),
}


@cache
def loads(page):
    scripts = _scripts(page)
    marks = [
        Load("markup", evidence, "", False, library, version)
        for _, library, version, evidence in page.markup + page.generators
        if library
    ]
    seen = [_with_a_version_of(marks, one) for one in scripts] + [_with_a_version_of(scripts, one) for one in marks]
    names = {load.library for load in seen if load.library}
    needers = {need: name for name in sorted(names, reverse=True) for need in needs_of(name, names)}
    return seen + [Load("implied", f"needed by {needers[need]}", "", False, need) for need in needers.keys() - names]


def needs_of(library, seen=()):
    need, stand_in = NEEDS.get(library, (None, None))
    return [need, *needs_of(need, seen)] if need and stand_in not in seen else []


def _with_a_version_of(others, load):
    stated = [other.version for other in others if other.library == load.library and other.version]
    return load._replace(version=load.version or max(stated, default=None))


def _scripts(page):
    found = []
    ways = [("tag", page.scripts), ("deferred", page.deferred), ("tag", page.preloaded), ("inline", page.imported)]
    for number, (how, scripts) in enumerate(ways):
        for src, *facts in scripts:
            url = urlsplit(script := urljoin(page.url, src).partition("#")[0])
            protocol = "protocol-relative" if src.startswith("//") else urlsplit(src).scheme or "relative"
            file, external = url.path.rpartition("/")[2].lower(), domain_of(url.hostname) != page.domain
            script, scheme = (url.hostname + url.path, None) if how == "inline" else (script, url.scheme)
            protocol = protocol if number == 0 else None
            found.append(Load(how, script, url.hostname, external, *facts, protocol, scheme, url.path, file))
    inline = (address for address in page.widgets if address not in NO_SCRIPTS)
    return found + [
        Load("inline", address, address.partition("/")[0], True, WIDGETS.get(address)) for address in inline
    ]


def as_wat_shows(page):
    return replace(page, widgets=(), deferred=(), preloaded=(), imported=(), markup=(), generators=page.generators[-1:])


def tags(page):
    """Those with a src."""
    return [load for load in loads(page) if load.protocol]


def libraries(page):
    return {load.library for load in loads(page) if load.library}


def files(page):
    return {load.file for load in tags(page) if load.file}


OWNERS = {"google": "Google", "gstatic": "Google", "youtube": "Google", "jquery": "OpenJS Foundation", "unpkg": "unpkg"}


class Contact(NamedTuple):
    host: str
    what: str
    url: str

    @property
    def owner(self):
        return next((owner for word, owner in OWNERS.items() if domain_of(self.host).startswith(word)), None)


def contacts(page, from_wat=False):
    scripts = [load for load in loads(as_wat_shows(page) if from_wat else page) if load.external]
    named = [(what, urljoin(page.url, address)) for what, address in page.resources]
    found = [Contact(urlsplit(url).hostname, what, url) for what, url in named]
    found = [one for one in found if "." in one.host and domain_of(one.host) != page.domain]
    return found + [Contact(load.host, "script", load.script) for load in scripts]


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
