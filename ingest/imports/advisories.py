"""retire.js's lists of vulnerable versions and of compromised script hosts."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from django.db import transaction
from django.utils import timezone

from ingest.errors import InputError, MissingFileError
from ingest.formats.hosts.urls import site_of_name
from ingest.models import AdvisoryList
from ingest.sources.source import Source

CREDIT = "retire.js (https://github.com/RetireJS/retire.js, Apache-2.0)"
MAX_FILE_BYTES = 10 * 2**20
VERSIONS_FILE, HOSTS_FILE = "jsrepository-v5.json", "jsrepository-backdoored.json"

_NO_LIBRARIES = ("retire-example", "dont check")
_END_OF_LIFE = "CWE-1104"  # no flaw: the series is no longer maintained
_PATTERN_HOST = re.compile(r"\^?https?\??://(?:\[[^]]*][+*]\\?\.)?((?:[a-z0-9-]|\\?\.)+)/")

_Version = Annotated[str, msgspec.Meta(pattern=r"^[0-9]", max_length=60)]
_Severity = Literal["none", "low", "medium", "high", "critical"]


class _Vulnerability(msgspec.Struct, rename={"start": "atOrAbove"}):
    below: _Version
    severity: _Severity
    info: list[str]
    identifiers: dict[str, str | list[str]] = {}
    cwe: list[str] = []
    start: _Version | None = None
    excludes: list[str] = []


class _Library(msgspec.Struct):
    vulnerabilities: list[_Vulnerability]
    npmname: str = ""


class _Incident(msgspec.Struct):
    summary: str
    severity: _Severity
    extractors: list[str]
    info: list[str]


def import_advisories(source: Source, patience: float) -> list[AdvisoryList]:
    """Of a folder that has the two files, or of either one. With the versions come the hosts that lie beside them."""
    if source.location.endswith("/") or (source.is_local and Path(source.location).is_dir()):
        source = Source(f"{source.location.rstrip('/')}/{VERSIONS_FILE}")
    lists = [_read_list(source, patience)]
    folder, _, name = source.location.rpartition("/")
    if name == VERSIONS_FILE:
        with suppress(MissingFileError):
            lists.append(_read_list(Source(f"{folder}/{HOSTS_FILE}"), patience))
    with transaction.atomic():
        for one in lists:
            one.save()
    return lists


def describe_import(lists: list[AdvisoryList]) -> str:
    stored = " and ".join(f"{one.entries:,} {one.get_kind_display()}" for one in lists)
    return f"Stored {stored} from {CREDIT}, dated {lists[0].imported_on}. Reindex a dataset to use them."


def _read_list(source: Source, patience: float) -> AdvisoryList:
    contents: dict[str, Any]
    try:
        found = json.loads(source.read(MAX_FILE_BYTES, patience))
        if isinstance(found, dict) and all(isinstance(value, list) for value in found.values()):
            kind, contents = AdvisoryList.Kind.HOSTS, _hosts(msgspec.convert(found, dict[str, list[_Incident]]))
            entries = len(contents)
        else:
            kind, contents = AdvisoryList.Kind.VERSIONS, _ranges(msgspec.convert(found, dict[str, _Library]))
            entries = len({entry["id"] for ranges in contents.values() for entry in ranges})
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source.name} is not retire.js's {VERSIONS_FILE} or {HOSTS_FILE}: {error}.") from None
    if not entries:
        raise InputError(f"{source.name} lists nothing, so nothing was imported.")
    return AdvisoryList(kind, source.name, timezone.now().date(), entries, json.dumps(contents, sort_keys=True))


def _ranges(libraries: dict[str, _Library]) -> dict[str, list[dict[str, Any]]]:
    """By package. One with no range is kept, since it was looked at."""
    ranges: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for name, library in libraries.items():
        if name not in _NO_LIBRARIES:
            flaws = [one for one in library.vulnerabilities if _END_OF_LIFE not in one.cwe]
            ranges[(library.npmname or name).lower()] += [_range(name, flaw) for flaw in flaws]
    return ranges


def _range(library: str, flaw: _Vulnerability) -> dict[str, Any]:
    named = {
        kind: value if isinstance(value, str) else next(iter(value), "") for kind, value in flaw.identifiers.items()
    }
    own = next((f"{kind} {named[kind]}" for kind in ("retid", "issue", "bug", "PR") if named.get(kind)), None)
    name = named.get("CVE") or named.get("githubID") or f"{library} {own or f'below {flaw.below}'}"
    link = _link(sorted(flaw.info, key=lambda url: name not in url))
    summary = " ".join(named.get("summary", "").split())[:300]
    return {
        "id": name,
        "severity": flaw.severity,
        "link": link,
        "summary": summary,
        "start": flaw.start,
        "below": flaw.below,
        "excludes": [version.lower() for version in flaw.excludes],
    }


def _hosts(incidents: dict[str, list[_Incident]]) -> dict[str, dict[str, str | None]]:
    """Its patterns name https alone, and not always the subdomains that pages use. So only their hosts are kept."""
    hosts = {}
    for incident in (incident for each in incidents.values() for incident in each):
        for pattern in incident.extractors:
            if not ((found := _PATTERN_HOST.match(pattern)) and (site := site_of_name(found[1].replace("\\", "")))):
                raise ValueError(f"no host can be read from {pattern[:80]!r}")
            hosts[site.host] = {
                "summary": incident.summary,
                "severity": incident.severity,
                "link": _link(incident.info),
            }
    return hosts


def _link(addresses: list[str]) -> str | None:
    """Pages make it a link, so it must be a web address."""
    return next((address for address in addresses if address.startswith(("http://", "https://"))), None)
