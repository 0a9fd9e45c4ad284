"""Name the libraries and services behind script URLs.

A build asks about tens of millions of paths and most are misses, so each kind of evidence sits behind
one set look-up.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from string import digits
from typing import NamedTuple

from studies.scripts.recognition.file_names import PREFIX_WORDS, file_key, key_of_copy, listed_files, stem_of
from studies.scripts.recognition.packages import FILE_CDNS, PACKAGE_CDNS, Package, is_bare_script, packages_in
from studies.scripts.recognition.rules import SERVICE_CATEGORIES, Rule, Rules
from studies.scripts.recognition.versions import (
    VERSION_OR_SERIES,
    version_in_folders,
    version_in_query,
    version_in_stem,
)

OTHER_PACKAGE = "Other package"

_FIRST_WORD = re.compile(r"(?:\d+[_,-])?([a-z]+)")  # after any number that orders files: 10-bootstrap.js
_COMMON_FOLDERS = frozenset(
    {"js", "assets", "static", "vendor", "plugins", "themes", "media", "files", "cache", "jquery"}
)
# A folder that is not where sites keep their own copies of libraries.
_UNUSUAL_FOLDER = (
    r"(?!(?i:[^/]*(?:script|bootstrap|theme|template)[^/]*|js|assets?|static|vendors?|libs?|dist|src|public|content"
    r"|includes?|resources?|plugins?|bundles?|common|files|media)/)[^/]+"
)
_DIGEST = "[a-z0-9_-]{43}"  # SHA-256 in base 64
_NOT_SCRIPTS = (".css", ".gif", ".png", ".jpg", ".jpeg", ".svg", ".webp", ".ico", ".html", ".htm", ".json", ".map")
_PACKAGE_HOSTS = tuple(PACKAGE_CDNS)
# Comments credit projects by their pages (github.com/ded/script.js), and a plugin's folder in a relative path
# (jquery.form/4/form.js) only looks like a host.
_SERVES_NO_SCRIPTS = re.compile(
    r"(?:www\.)?(?:github|gitlab|npmjs|cdnjs|jsdelivr)\.com|bitbucket\.org|\w+\.wikipedia\.org"
    r"|jquery\.(?!com$).+|.+\.js"
)


class Match(NamedTuple):
    library: str
    category: str
    version: str | None
    is_part: bool = False  # of the library, so a flaw of its version may be in another file


class Mention(NamedTuple):
    matches: tuple[Match, ...]  # what it loads
    is_script: bool  # known or not


_NO_CODE = Mention((), is_script=False)


class _Pattern(NamedTuple):
    path: re.Pattern[str]
    rule: Rule
    is_beacon: bool = False


class Recogniser:
    def __init__(self, rules: Rules) -> None:
        libraries = rules.libraries
        self._by_file = {file_key(stem): rule for rule in libraries for stem in rule.files}
        self._paths_by_first_word, self._paths_by_inner_text = _path_patterns(libraries)
        self._exact_paths = [_exact_pattern(path, rule) for rule in reversed(libraries) for path in rule.exact_paths]
        self._exact_names = tuple(path.rpartition("/")[2] for rule in libraries for path in rule.exact_paths)
        self._whole_keys = {rule.name: set(map(file_key, rule.whole)) for rule in libraries}
        self._file_key_starts = {key[:end] for key in self._by_file for end in range(1, len(key) + 1)}
        self._file_key_starts |= PREFIX_WORDS
        self._by_folder = {f"/{folder}/": rule for rule in libraries for folder in rule.folders}
        self._folders_by_name: dict[str, list[str]] = {}
        for folder in self._by_folder:
            self._folders_by_name.setdefault(_telling_name(folder), []).append(folder)
        self._telling_names = frozenset(self._folders_by_name)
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
        self._library_hosts = self.deciding_hosts | FILE_CDNS

    def script(self, host: str, path: str, query: str) -> tuple[Match, ...]:
        """What a script URL loads. The host outranks the file name, which outranks the folders."""
        written, path = path, path.lower()
        if host and (matches := self._match_host(host, path, query)):
            return matches
        if written.endswith(self._exact_names) and (rule := _rule_for_path(self._exact_paths, written)):
            return (self._versioned(rule, None, path, query),)
        if (".js," in path or ".js+" in path) and (matches := self._match_listed_files(path)):
            return matches
        if match := self._match_path(path, query):
            return (match,)
        return self._match_listed_files(query) if query and (".js" in query or query[0] == "?") else ()

    def inline(self, text: str) -> Mention:
        """What one host-and-path string from inline code is."""
        host, path = _host_and_path(text)
        is_file = _is_script_file(host, path)
        listed = None if is_file else self._listed_path(host, path)
        # Inline code also mentions privacy policies and profiles, so a service's host alone proves nothing.
        if not is_file and not listed:
            return _NO_CODE
        # A library's file name on any other host is too often a comment, or a setting that nothing reads.
        names_code = is_file and any(suffix in self._library_hosts for suffix in suffixes(host))
        matches = (one for one in self.script(host, path, "") if names_code or one.category in SERVICE_CATEGORIES)
        return Mention(tuple(matches), is_script=not (listed and listed.is_beacon))

    def deciding_suffixes(self, host: str) -> list[str]:
        return [suffix for suffix in suffixes(host) if suffix in self.deciding_hosts]

    def _listed_path(self, host: str, path: str) -> _Pattern | None:
        for suffix in self.deciding_suffixes(host):
            for listed in self._by_host.get(suffix, ()):
                if listed.path.pattern and listed.path.match(path):
                    return listed if listed.is_beacon or not path.endswith(_NOT_SCRIPTS) else None
        return None

    def _match_host(self, host: str, path: str, query: str) -> tuple[Match, ...]:
        for suffix in self.deciding_suffixes(host):
            address = f"{path}?{query.lower()}" if query else path
            for pattern, rule, _ in self._by_host.get(suffix, ()):
                if found := pattern.match(address):
                    # A platform's host, like its folders, also holds the libraries that its sites use.
                    if rule.category == "Site platform" and (
                        hosted := self._match_file(path.rpartition("/")[2], path, query)
                    ):
                        return (hosted,)
                    return (self._match(rule, found[1] if pattern.groups else None, path),)
            if suffix in PACKAGE_CDNS and (packages := packages_in(suffix, path)):
                return _one_per_library(self._match_package(package, path) for package in packages)
        return ()

    def _match_package(self, package: Package, path: str) -> Match:
        if rule := self._by_package.get(package.name):
            return self._match(rule, package.version, path)
        return Match(package.name, OTHER_PACKAGE, package.version)

    def _match_path(self, path: str, query: str) -> Match | None:
        names = path.split("/")
        if match := self._match_file(names.pop(), path, query):
            return match
        if self._telling_names.isdisjoint(names):
            return None
        enclosing = [folder for name in names for folder in self._folders_by_name.get(name, ()) if folder in path]
        if not enclosing:
            return None
        innermost = max(enclosing, key=lambda folder: (path.rfind(folder) + len(folder), len(folder)))
        return self._versioned(self._by_folder[innermost], None, path, query)

    def _match_file(self, file_name: str, path: str, query: str) -> Match | None:
        first_word = _FIRST_WORD.match(file_name)
        word = first_word[1] if first_word else ""
        if word in self._paths_by_first_word and (rule := _rule_for_path(self._paths_by_first_word[word], path)):
            return self._versioned(rule, None, path, query)
        if word in self._file_key_starts:
            stem = stem_of(file_name[file_name.find(word) :])
            if stem and (rule := self._rule_for_stem(stem)):
                return self._versioned(rule, version_in_stem(stem), path, query)
        for text, pattern in self._paths_by_inner_text:
            if text in file_name and pattern.path.search(path):
                return self._versioned(pattern.rule, None, path, query)
        return None

    def _rule_for_stem(self, stem: str) -> Rule | None:
        key = file_key(stem)
        # Digits may be part of the name (select2) or a version without dots (jquery142, bootstrap5).
        return self._by_file.get(key) or self._by_file.get(key.rstrip(digits)) or self._by_file.get(key_of_copy(stem))

    def _versioned(self, rule: Rule, stem_version: str | None, path: str, query: str) -> Match:
        version = (
            stem_version
            or version_in_folders(path.split("/")[:-1], self._own_keys[rule.name])
            or version_in_query(path, query, rule.last_releases)
        )
        return self._match(rule, version, path)

    def _match(self, rule: Rule, version: str | None, path: str) -> Match:
        return Match(rule.name, rule.category, version, bool(rule.whole) and self._is_part(rule, path))

    def _is_part(self, rule: Rule, path: str) -> bool:
        file_name = path.rpartition("/")[2]
        # With no file named, a CDN gives the package's main one.
        if not (stem := stem_of(file_name)) or "@" in file_name:
            return False
        keys = {file_key(stem).rstrip(digits), key_of_copy(stem)}
        return "custom" in stem or self._whole_keys[rule.name].isdisjoint(keys)

    def _match_listed_files(self, text: str) -> tuple[Match, ...]:
        return _one_per_library(filter(None, (self._match_path(f"/{path}", "") for path in listed_files(text))))


@lru_cache(maxsize=4)  # Several products of a build ask for one, and its patterns are slow to compile.
def recogniser_of(rules: Rules) -> Recogniser:
    return Recogniser(rules)


def _host_and_path(text: str) -> tuple[str, str]:
    # Code that goes through unescape() hides its query's "?", and so leaves it in the string.
    host, _, rest = text.lower().partition("%3f")[0].partition("/")
    return host.lstrip("*."), f"/{rest}"


def _is_script_file(host: str, path: str) -> bool:
    if path.endswith((".js", ".mjs")):
        return not _SERVES_NO_SCRIPTS.fullmatch(host)
    return (
        host.endswith(_PACKAGE_HOSTS)
        and not path.endswith(_NOT_SCRIPTS)
        and any(is_bare_script(suffix, path) for suffix in suffixes(host) if suffix in PACKAGE_CDNS)
    )


def suffixes(host: str) -> Iterator[str]:
    """The longest first."""
    while "." in host:
        yield host
        host = host.partition(".")[2]


def _telling_name(folder: str) -> str:
    """The name in a folder's path that the fewest other paths are likely to have."""
    return max(folder.strip("/").split("/"), key=lambda name: (name not in _COMMON_FOLDERS, len(name)))


def _wildcards(pattern: str) -> str:
    expression = re.escape(pattern).replace(r"\*", "[^/]*")
    return expression.replace(r"\{version\}", f"({VERSION_OR_SERIES})").replace(r"\{digest\}", _DIGEST)


def _exact_pattern(path: str, rule: Rule) -> _Pattern:
    return _Pattern(re.compile("^{}$".format(re.escape(path).replace(r"\*", _UNUSUAL_FOLDER))), rule)


def _url_patterns_by_host(libraries: Iterable[Rule]) -> dict[str, list[_Pattern]]:
    by_url = {url: rule for rule in libraries for url in rule.urls + rule.beacons}
    by_host: dict[str, list[_Pattern]] = {}
    # Longest first, so that the most specific pattern of a host wins.
    for url in sorted(by_url, key=len, reverse=True):
        host, slash, rest = url.partition("/")
        rule = by_url[url]
        pattern = _Pattern(re.compile(_wildcards(slash + rest)), rule, url in rule.beacons)
        by_host.setdefault(host, []).append(pattern)
    return by_host


def _path_patterns(libraries: Sequence[Rule]) -> tuple[dict[str, list[_Pattern]], list[tuple[str, _Pattern]]]:
    """By the first word of their file name or, where that starts with *, with the text that follows it."""
    by_first_word: dict[str, list[_Pattern]] = {}
    by_inner_text = []
    for rule in reversed(libraries):
        for path in rule.paths:
            file_name = path.rpartition("/")[2]
            pattern = _Pattern(re.compile(f"/{_wildcards(path)}$"), rule)
            if word := _FIRST_WORD.match(file_name):
                by_first_word.setdefault(word[1], []).append(pattern)
            else:
                by_inner_text.append((re.split(r"[*{]", file_name)[1], pattern))
    return by_first_word, by_inner_text


def _rule_for_path(patterns: Iterable[_Pattern], path: str) -> Rule | None:
    for pattern, rule, _ in patterns:
        if pattern.search(path):
            return rule
    return None


def _one_per_library(matches: Iterable[Match]) -> tuple[Match, ...]:
    """The whole of a library outranks a part of it."""
    by_library: dict[str, Match] = {}
    for match in matches:
        if not match.is_part or by_library.get(match.library, match).is_part:
            by_library[match.library] = match
    return tuple(by_library.values())
