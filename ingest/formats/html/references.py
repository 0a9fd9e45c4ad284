"""A page's own address, its links and its scripts. Each limit is checked before the work that it bounds."""

import re
import string
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

import can_ada

from ingest.formats.hosts.urls import (
    MAX_HOST_LENGTH,
    WEB_SCHEMES,
    parse_url,
    site_of,
    site_of_host,
    site_of_name,
    without_credentials,
)
from ingest.formats.page import MAX_SCRIPT_CHARACTERS, MAX_SCRIPTS, MAX_URL_LENGTH, Script, Site, Skip, SkippedPageError

ScriptTag = tuple[str, str | None]  # src and integrity
Timing = Callable[[Iterable[Any]], Iterable[Any]]  # passes items on while the page has time left

_LONGEST_ESCAPE = len("%F0%9F%98%80")  # what resolving can make of one character

# Nearly every href is one of two shapes whose host shows without parsing the whole URL:
# a plain absolute one (group 1 is its host), or one that cannot leave the base's host.
_PLAIN_ABSOLUTE = rf"(?:https?:)?//([\w.-]{{1,{MAX_HOST_LENGTH}}}+)(?:[/?#]|\Z)"
_PLAIN_RELATIVE = r"/[\w.%~-]|[\w.-]++/|[\w.-]*+(?:[?#]|\Z)"
_match_plain_href = re.compile(f"{_PLAIN_ABSOLUTE}|{_PLAIN_RELATIVE}", re.ASCII).match
_STARTS_OF_PATHS = frozenset(["/", *(f"/{second}" for second in string.ascii_letters + string.digits + "?#_")])

# Real pages hold whole files in `data:` URLs. Those lead nowhere, so no limit counts them.
_has_other_scheme = re.compile(r"[\0- ]*+(?!https?:)[a-z][a-z0-9+.-]*+:", re.ASCII | re.IGNORECASE).match
_is_ignored_base = re.compile(r"[\0- ]*+(?:data|javascript):", re.ASCII | re.IGNORECASE).match


def site_of_page(url: str) -> Site:
    if (site := site_of(_resolve_within_limit(url))) is None:
        raise SkippedPageError(Skip.INVALID_URL)
    return site


def base_url(page_url: str, base_href: str | None) -> can_ada.URL:
    page = can_ada.parse(page_url)
    base = _resolve_within_limit(base_href, page) if base_href and not _is_ignored_base(base_href) else None
    # Browsers ignore a base with either of these schemes, also when a line break hides it.
    return base if base and base.protocol not in ("data:", "javascript:") else page


def resolve_links(
    distinct_hrefs: Iterable[str], base: can_ada.URL, own_domain: str, in_time: Timing = iter
) -> tuple[list[Site], int]:
    """The sites on other domains that the hrefs lead to, and how many of the hrefs are invalid or too long."""
    base_site = site_of(base)
    surely_short = (MAX_URL_LENGTH - len(base.href)) // _LONGEST_ESCAPE if base_site else -1
    if base_site and base_site.domain == own_domain:  # then most hrefs show by their start that they stay on it
        internal = (f"{base.origin}/", "#")
        distinct_hrefs = [
            href
            for href in distinct_hrefs
            if not (href.startswith(internal) or href[:2] in _STARTS_OF_PATHS) or len(href) > surely_short
        ]
    sites = set()
    invalid = 0
    for href in in_time(distinct_hrefs):
        if len(href) <= surely_short and (plain := _match_plain_href(href)):
            site = site_of_name(name) if (name := plain[1]) else base_site
        elif len(href) > MAX_URL_LENGTH:
            invalid += not _has_other_scheme(href)
            continue
        elif (url := parse_url(href, base)) and url.protocol not in WEB_SCHEMES:
            continue
        else:
            site = site_of(url) if url and len(url.href) <= MAX_URL_LENGTH else None
        if site is None:
            invalid += 1
        elif site.domain != own_domain:
            sites.add(site)
    return sorted(sites), invalid


def distinct_scripts(tags: Iterable[ScriptTag]) -> list[ScriptTag]:
    """The tags that may load something over http(s), each once, in page order."""
    wanted = [tag for tag in dict.fromkeys(tags) if tag[0].strip() and not _has_other_scheme(tag[0])]
    if len(wanted) > MAX_SCRIPTS:
        raise SkippedPageError(Skip.TOO_MANY_SCRIPTS)
    return wanted


def resolve_scripts(distinct_tags: Iterable[ScriptTag], base: can_ada.URL) -> list[Script]:
    scripts = []
    characters = 0
    for src, integrity in distinct_tags:
        url = _resolve_within_limit(src, base)
        resolved = url.href if url else ""
        characters += max(len(src), len(resolved)) + len(integrity or "")
        if characters > MAX_SCRIPT_CHARACTERS:
            raise SkippedPageError(Skip.TOO_MANY_SCRIPTS)
        if url and url.protocol in WEB_SCHEMES:
            host = url.hostname.removesuffix(".")
            site = site_of_host(host)
            addresses = without_credentials(src), without_credentials(resolved)
            scripts.append(Script(*addresses, host, site.domain if site else None, integrity or None))
    return scripts


def resolve_modules(tags: Iterable[ScriptTag], base: can_ada.URL) -> list[Script]:
    """An app may name thousands of its own parts, so past the limits the page stays and the rest of them go."""
    scripts: list[Script] = []
    room = MAX_SCRIPT_CHARACTERS
    with suppress(SkippedPageError):
        for tag in islice(dict.fromkeys(tags), MAX_SCRIPTS):
            for script in resolve_scripts(distinct_scripts([tag]), base):
                if (room := room - len(script.url) - len(script.integrity or "")) < 0:
                    return scripts
                scripts.append(script)
    return scripts


def _resolve_within_limit(reference: str, base: can_ada.URL | None = None) -> can_ada.URL | None:
    if len(reference) > MAX_URL_LENGTH or ((url := parse_url(reference, base)) and len(url.href) > MAX_URL_LENGTH):
        raise SkippedPageError(Skip.URL_TOO_LONG)
    return url
