"""Load and validate the library rules. docs/library-rules.md describes the format."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ingest.errors import InputError
from studies.builds.lists import Lists, TextFile, version_of
from studies.scripts.recognition.file_names import file_key

LIST_NAME = "library_rules"

CODE_CATEGORIES = (
    "Framework",
    "Utility",
    "Interface",
    "Animation",
    "Media",
    "Charts and maps",
    "Compatibility",
    "Site platform",
)
SERVICE_CATEGORIES = (
    "Analytics",
    "Tag manager",
    "Advertising",
    "Consent",
    "Social",
    "Marketing and support",
    "Monitoring",
    "Hosted service",
)
CATEGORIES = CODE_CATEGORIES + SERVICE_CATEGORIES

PACKAGE_NAME = r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*"

_FILE = r"[a-z][a-z0-9._-]*(?<!\.js)"
_HOST = r"[a-z0-9-]+(\.[a-z0-9-]+)+"
_EXAMPLE = r"((https?:/)?/\S*|<.*>)"  # a script's address, or some HTML

# For each list in a rule: what an entry must look like, and an entry to show in the error.
_ENTRY_FORMS = {
    "files": (_FILE, "jquery.cookie"),
    "folders": (r"[a-z0-9_.-]+(/[a-z0-9_.-]+)*", "_next/static"),
    # A file name starts with a word, or with * and some text, since the recogniser looks patterns up by those.
    "paths": (r"([a-z0-9_.*-]+/)*([a-z]++(?!\*)|\*[a-z0-9_.-])([a-z0-9_.*-]|\{digest\})*", "files/js/js_*.js"),
    "exact_paths": (r"(/([\w.-]+|\*))*/[\w.-]+", "/*/Loader.js"),
    "urls": (rf"{_HOST}(/[^\sA-Z]*)?", "example.com/widget.js"),
    "beacons": (rf"{_HOST}/[^\sA-Z]*", "example.com/hit"),
    "packages": (PACKAGE_NAME, "@scope/name"),
    "markers": (r".+", "[x-data]"),
    "generators": (r"[^\sA-Z]+( [^\sA-Z]+)*", "site kit by google"),
    "needs": (r"\S.*", "React unless Preact"),
    "whole": (_FILE, "jquery-ui"),
    "last_releases": (r"\d+\.\d+", "3.7"),
    "matches": (rf"{_EXAMPLE}( => \S+)?", "/js/jquery-1.7.js => 1.7"),
    "misses": (_EXAMPLE, "/js/jquery.cookie.js"),
}
_MATCHING = ("files", "folders", "paths", "exact_paths", "urls", "beacons", "packages", "markers", "generators")


@dataclass(frozen=True)
class Rule:
    name: str
    category: str
    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    exact_paths: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    beacons: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    generators: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()
    last_releases: tuple[str, ...] = ()
    matches: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()


class Implication(NamedTuple):
    """A page that loads the library loads the need too, unless one of the stand-ins is seen on it."""

    library: str
    need: Rule
    stand_ins: tuple[str, ...]


@dataclass(frozen=True)
class Rules:
    version: str
    # The operator's rules come last, and a later rule wins what two rules claim.
    libraries: tuple[Rule, ...]
    implications: tuple[Implication, ...]  # direct, and through other libraries


def rules_of(lists: Lists) -> Rules:
    return rules_in(lists[LIST_NAME].files)


@lru_cache(maxsize=4)
def rules_in(files: tuple[TextFile, ...]) -> Rules:
    """A later file's rules are added, or replace their namesakes."""
    by_name: dict[str, Rule] = {}
    for file in files:
        for rule in parse_rules(file):
            by_name.pop(rule.name.casefold(), None)
            by_name[rule.name.casefold()] = rule
    try:
        implications = _implications(by_name)
    except ValueError as error:
        raise InputError(f"{files[-1].name}, {error}.") from error
    return Rules(version_of("".join(file.text for file in files)), tuple(by_name.values()), implications)


def _implications(by_name: Mapping[str, Rule]) -> tuple[Implication, ...]:
    direct = {rule.name: [_implication(rule, need, by_name) for need in rule.needs] for rule in by_name.values()}
    graph = TopologicalSorter({name: [one.need.name for one in needs] for name, needs in direct.items()})
    try:
        needs_first = list(graph.static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        raise ValueError(f"rule {circle[0]!r}: its needs run in a circle, as {' needs '.join(circle)}") from None
    every: dict[str, dict[Implication, None]] = {}
    for name in needs_first:
        further = [
            Implication(name, far.need, tuple(sorted({*near.stand_ins, *far.stand_ins})))
            for near in direct[name]
            for far in every[near.need.name]
        ]
        every[name] = dict.fromkeys([*direct[name], *further])
    return tuple(one for of_one_library in every.values() for one in of_one_library)


def _implication(rule: Rule, entry: str, by_name: Mapping[str, Rule]) -> Implication:
    needed, unless, stand_ins = entry.partition(" unless ")
    names = [needed, *(stand_ins.split(" or ") if unless else ())]
    if unknown := [name for name in names if name.casefold() not in by_name]:
        raise ValueError(f"rule {rule.name!r}: {unknown[0]!r} in needs is the name of no rule")
    need, *others = (by_name[name.casefold()] for name in names)
    return Implication(rule.name, need, tuple(other.name for other in others))


def parse_rules(file: TextFile) -> Iterator[Rule]:
    try:
        tables = tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file.name} is not valid TOML: {error}.") from error
    owners: dict[tuple[str, str], str] = {}
    for name, table in tables.items():
        try:
            rule = _rule(name, table)
            _register_claims(rule, owners)
        except ValueError as error:
            raise InputError(f"{file.name}, rule {name!r}: {error}.") from error
        yield rule


def _rule(name: str, table: object) -> Rule:
    # Searches list names with commas.
    if not name or name != name.strip() or not name.isprintable() or "," in name or name[0] == "-":
        raise ValueError("a name must be printable and trimmed, with no comma and no leading '-'")
    if not isinstance(table, dict):
        raise ValueError('it must be a table, headed ["Name"]')
    if unknown := sorted(table.keys() - _ENTRY_FORMS.keys() - {"category"}):
        raise ValueError(f"{unknown[0]!r} is not one of category, {', '.join(_ENTRY_FORMS)}")
    if table.get("category") not in CATEGORIES:
        raise ValueError(f"category must be one of {', '.join(CATEGORIES)}")
    lists = {field: _entries(field, table.get(field, [])) for field in _ENTRY_FORMS}
    rule = Rule(name, table["category"], **lists)
    if not any(lists[field] for field in _MATCHING):
        raise ValueError("it needs files, folders, urls or packages, or else paths, beacons, markers or generators")
    return rule


def _entries(field: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise ValueError(f"{field} must be a list")
    form, example = _ENTRY_FORMS[field]
    for entry in value:
        if not isinstance(entry, str) or not re.fullmatch(form, entry, re.ASCII):
            raise ValueError(f"{entry!r} in {field} must be written like {example!r}")
        if field == "files" and not file_key(entry):
            raise ValueError(f"{entry!r} in files names a kind of build, not a library")
    return tuple(value)


def _register_claims(rule: Rule, owners: dict[tuple[str, str], str]) -> None:
    claims = {
        "name": (rule.name.casefold(),),
        "file": tuple(map(file_key, rule.files)),
        "folder": rule.folders,
        "path": rule.paths + rule.exact_paths,
        "URL": rule.urls + rule.beacons,
        "package": rule.packages,
        "marker": rule.markers,
        "generator": rule.generators,
    }
    for kind, values in claims.items():
        for value in values:
            owner = owners.setdefault((kind, value), rule.name)
            if owner != rule.name:
                raise ValueError(f"the {kind} {value!r} already belongs to rule {owner!r}")
