"""Name the libraries and services behind script URLs.

A build asks about tens of millions of paths and most are misses, so each kind of evidence sits behind
one set look-up.
"""

import re
from collections.abc import Iterable
from string import digits
from typing import NamedTuple
from urllib.parse import unquote

from studies.scripts.file_names import file_key, stem_of
from studies.scripts.packages import PACKAGE_CDNS, Package, packages_in
from studies.scripts.rules import SERVICE_CATEGORIES, Rule, Rules
from studies.scripts.versions import VERSION, version_in_folders, version_in_query, version_in_stem

OTHER_PACKAGE = "Other package"

_FIRST_WORD = re.compile(r"[a-z]+")
# Concatenating servers list their files in the query: /??a.js,b.js and /min/?f=a.js,b.js.
_COMBINED_FILES = re.compile(r"(?:^\?|(?:^|&)(?:f|files)=)([^&?]+)")


class Match(NamedTuple):
    library: str
    category: str
    version: str | None


class _UrlPattern(NamedTuple):
    path: re.Pattern[str]
    rule: Rule


class Recogniser:
    def __init__(self, rules: Rules) -> None:
        libraries = rules.libraries
        self._by_file = {file_key(stem): rule for rule in libraries for stem in rule.files}
        self._file_key_starts = {key[:end] for key in self._by_file for end in range(1, len(key) + 1)}
        self._by_folder = {f"/{folder}/": rule for rule in libraries for folder in rule.folders}
        self._folders_by_last_name: dict[str, list[str]] = {}
        for folder in self._by_folder:
            self._folders_by_last_name.setdefault(folder.split("/")[-2], []).append(folder)
        # A rule also claims the package of its own name, so that no two libraries differ only by case.
        self._by_package = {rule.name.casefold(): rule for rule in libraries}
        self._by_package |= {package: rule for rule in libraries for package in rule.packages}
        self._by_host = _url_patterns_by_host(libraries)
        self._own_keys = {
            rule.name: {file_key(name) for name in (rule.name.lower(), *rule.files, *rule.packages)}
            for rule in libraries
        }
        # For a host under none of these suffixes, script("", path, query) gives the same answer.
        self.deciding_hosts = frozenset(self._by_host) | frozenset(PACKAGE_CDNS)

    def script(self, host: str, path: str, query: str) -> tuple[Match, ...]:
        """What a script URL loads. The host outranks the file name, which outranks the folders."""
        path = path.lower()
        for suffix in self.deciding_suffixes(host) if host else ():
            if matches := self._match_host(suffix, path):
                return matches
        if match := self._match_path(path, query):
            return (match,)
        return self._match_combined_files(query) if ".js" in query else ()

    def inline(self, text: str) -> tuple[Match, ...]:
        """The service that inline code loads, given one host-and-path string from that code."""
        host, _, rest = text.lower().partition("/")
        path = f"/{rest}"
        # Inline code also mentions privacy policies and profiles, so a service's host alone proves nothing.
        if not path.endswith(".js") and not self._is_listed_path(host, path):
            return ()
        return tuple(match for match in self.script(host, path, "") if match.category in SERVICE_CATEGORIES)

    def deciding_suffixes(self, host: str) -> list[str]:
        suffixes = []
        while "." in host:
            if host in self.deciding_hosts:
                suffixes.append(host)
            host = host.partition(".")[2]
        return suffixes

    def _is_listed_path(self, host: str, path: str) -> bool:
        return any(
            pattern.path.pattern and pattern.path.match(path)
            for suffix in self.deciding_suffixes(host)
            for pattern in self._by_host.get(suffix, ())
        )

    def _match_host(self, suffix: str, path: str) -> tuple[Match, ...]:
        for pattern, rule in self._by_host.get(suffix, ()):
            if found := pattern.match(path):
                return (Match(rule.name, rule.category, found[1] if pattern.groups else None),)
        if suffix in PACKAGE_CDNS:
            return _one_per_library(map(self._match_package, packages_in(suffix, path)))
        return ()

    def _match_package(self, package: Package) -> Match:
        if rule := self._by_package.get(package.name):
            return Match(rule.name, rule.category, package.version)
        return Match(package.name, OTHER_PACKAGE, package.version)

    def _match_path(self, path: str, query: str) -> Match | None:
        folders = path.split("/")
        file_name = folders.pop()
        first_word = _FIRST_WORD.match(file_name)
        if first_word and first_word[0] in self._file_key_starts:
            stem = stem_of(file_name)
            if stem and (rule := self._rule_for_stem(stem)):
                return self._versioned(rule, version_in_stem(stem), path, query)
        enclosing = [
            folder for name in folders for folder in self._folders_by_last_name.get(name, ()) if folder in path
        ]
        if not enclosing:
            return None
        innermost = max(enclosing, key=lambda folder: (path.rfind(folder) + len(folder), len(folder)))
        return self._versioned(self._by_folder[innermost], None, path, query)

    def _rule_for_stem(self, stem: str) -> Rule | None:
        key = file_key(stem)
        # Digits may be part of the name (select2) or a version without dots (jquery142, bootstrap5).
        return self._by_file.get(key) or self._by_file.get(key.rstrip(digits))

    def _versioned(self, rule: Rule, stem_version: str | None, path: str, query: str) -> Match:
        version = (
            stem_version
            or version_in_folders(path.split("/")[:-1], self._own_keys[rule.name])
            or version_in_query(path, query, rule.last_releases)
        )
        return Match(rule.name, rule.category, version)

    def _match_combined_files(self, query: str) -> tuple[Match, ...]:
        listed = _COMBINED_FILES.search(query)
        paths = unquote(listed[1]).lower().split(",") if listed else []
        return _one_per_library(filter(None, (self._match_path(f"/{path}", "") for path in paths)))


def _url_patterns_by_host(libraries: Iterable[Rule]) -> dict[str, list[_UrlPattern]]:
    by_url = {url: rule for rule in libraries for url in rule.urls}
    by_host: dict[str, list[_UrlPattern]] = {}
    # Longest first, so that the most specific pattern of a host wins.
    for url in sorted(by_url, key=len, reverse=True):
        host, slash, rest = url.partition("/")
        path = re.escape(slash + rest).replace(r"\*", "[^/]*").replace(r"\{version\}", f"({VERSION})")
        by_host.setdefault(host, []).append(_UrlPattern(re.compile(path), by_url[url]))
    return by_host


def _one_per_library(matches: Iterable[Match]) -> tuple[Match, ...]:
    return tuple({match.library: match for match in matches}.values())
