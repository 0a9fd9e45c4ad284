"""Hosts, domains and references, by the WHATWG URL rules and the ICANN public suffixes."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import can_ada
import tldextract

from ingest.reading.page import Script, Site

SUFFIX_LIST_VERSION = f"tldextract {tldextract.__version__}"
MAX_HOST_LENGTH = 253  # the most that DNS can resolve

_WEB_SCHEMES = ("http:", "https:")
_DNS_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+")  # a URL may also hold typos such as "a,b.com"
_split_name = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

# Nearly every href is one of two shapes whose host shows without parsing the whole URL:
# a plain absolute one (group 1 is its host), or one that cannot leave the base's host.
_PLAIN_ABSOLUTE = r"(?:https?:)?//([\w.-]+)(?:[/?#]|\Z)"
_PLAIN_RELATIVE = r"/[\w.%~-]|[\w.-]+/|[\w.-]*(?:[?#]|\Z)"
_match_plain_href = re.compile(f"{_PLAIN_ABSOLUTE}|{_PLAIN_RELATIVE}", re.ASCII).match


def parse_url(reference: str, base: can_ada.URL | None = None) -> can_ada.URL | None:
    try:
        return base + reference if base else can_ada.parse(reference)
    except ValueError:
        return None


@lru_cache(maxsize=2**16)
def _site_of_hostname(hostname: str) -> Site | None:
    name = hostname.removesuffix(".")
    if len(name) > MAX_HOST_LENGTH or not _DNS_NAME.fullmatch(name):
        return None
    host = name.removeprefix("www.")
    if domain := _domain_of(host):
        return Site(host, domain)
    # In www.gov.uk, "www" is the registered label: without it only a suffix is left.
    return Site(name, name) if _domain_of(name) else None


def _domain_of(name: str) -> str:
    labels = name.rsplit(".", 2)
    if len(labels) > 1 and labels[-1] in _undivided_suffixes():
        return f"{labels[-2]}.{labels[-1]}"
    return _split_name(name).top_domain_under_public_suffix


@cache
def _undivided_suffixes() -> frozenset[str]:
    """Such as "com", which ends no longer suffix. Most hosts have one, and need no search of the list."""
    suffixes = _split_name.tlds
    return frozenset(suffixes) - {suffix.rpartition(".")[2] for suffix in suffixes if "." in suffix}


def _site_of(url: can_ada.URL | None) -> Site | None:
    return _site_of_hostname(url.hostname) if url and url.protocol in _WEB_SCHEMES else None


def site_of_url(url: str) -> Site | None:
    return _site_of(parse_url(url))


@lru_cache(maxsize=2**16)
def site_of_name(name: str) -> Site | None:
    """The site of a host name as people write it: any letter case, Unicode or punycode."""
    return site_of_url(f"http://{name}/")


def site_of_typed(text: str) -> Site | None:
    """The site of a host name or a whole URL."""
    return site_of_url(text) if "://" in text else site_of_name(text)


def ascii_url(url: str) -> str:
    """The same address as a browser would send it, which every spreadsheet reads alike."""
    return can_ada.parse(url).href


def base_url(page_url: str, base_href: str | None) -> can_ada.URL:
    page = can_ada.parse(page_url)
    base = parse_url(base_href, page) if base_href else None
    # Browsers ignore a base with either of these schemes.
    return base if base and base.protocol not in ("data:", "javascript:") else page


def resolve_links(hrefs: Iterable[str], base: can_ada.URL, own_domain: str) -> tuple[list[Site], int]:
    """The sites on other domains that the hrefs lead to, and how many distinct hrefs are invalid."""
    base_site = _site_of(base)
    if base_site and base_site.domain == own_domain:
        internal = ("#", f"{base.origin}/")
        hrefs = [href for href in hrefs if not href.startswith(internal)]
    sites = set()
    invalid = 0
    for href in set(hrefs):
        if base_site and (plain := _match_plain_href(href)):
            site = site_of_name(plain[1]) if plain[1] else base_site
        elif (url := parse_url(href, base)) is None:
            site = None
        elif url.protocol in _WEB_SCHEMES:
            site = _site_of_hostname(url.hostname)
        else:
            continue
        if site is None:
            invalid += 1
        elif site.domain != own_domain:
            sites.add(site)
    return sorted(sites), invalid


def resolve_scripts(tags: Iterable[tuple[str, str | None]], base: can_ada.URL) -> list[Script]:
    """The http(s) scripts among (src, integrity) pairs, each once, in page order."""
    scripts = []
    for src, integrity in dict.fromkeys(tags):
        url = parse_url(src, base) if src.strip() else None
        if url and url.protocol in _WEB_SCHEMES:
            hostname = url.hostname
            site = _site_of_hostname(hostname)
            domain = site.domain if site else None
            scripts.append(Script(src, url.href, hostname.removesuffix("."), domain, integrity or None))
    return scripts
