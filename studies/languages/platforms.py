"""The platform list: hosts whose language is `mul`, whatever their sampled pages say."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.errors import InputError
from ingest.reading.urls import site_of_name
from studies.index.lists import ExtensibleList, Lists, TextFile


class Platform(NamedTuple):
    host: str
    domain: str
    with_subdomains: bool


def platforms_of(lists: Lists) -> list[Platform]:
    return _platforms_in(lists[PLATFORM_LIST.name].files)


def _version(files: Iterable[TextFile]) -> str:
    return hashlib.sha256(repr([tuple(entry) for entry in _platforms_in(files)]).encode()).hexdigest()[:12]


PLATFORM_LIST = ExtensibleList(
    "platform_list", Path(__file__).with_name("platforms.txt"), "ATLAS_PLATFORM_LIST", _version
)


def _platforms_in(files: Iterable[TextFile]) -> list[Platform]:
    return sorted({entry for file in files for entry in _parse(file)})


def _parse(file: TextFile) -> Iterator[Platform]:
    for number, line in enumerate(file.text.splitlines(), start=1):
        if entry := line.partition("#")[0].strip():
            if "/" in entry or (site := site_of_name(entry.removeprefix("*."))) is None:
                raise InputError(f"{file.name}, line {number}: {entry[:80]!r} is not a host or a *.domain.")
            yield Platform(site.host, site.domain, entry.startswith("*."))
