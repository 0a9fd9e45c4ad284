"""The platform list and the asset list: hosts whose language is `mul`, whatever their pages say."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_name
from ingest.recipes.relations import GRAPH_EDGES, PAGE_TABLES
from studies.builds.lists import Lists, RecipeList, TextFile, version_of


class ListedHost(NamedTuple):
    host: str
    domain: str
    with_subdomains: bool


def hosts_on(which: RecipeList, lists: Lists) -> list[ListedHost]:
    return _hosts_in(lists[which.name].files)


def _version(files: Iterable[TextFile]) -> str:
    return version_of(repr([tuple(entry) for entry in _hosts_in(files)]))


_FOLDER = Path(__file__).parent
PLATFORM_LIST = RecipeList(
    "platform_list",
    (_FOLDER / "platforms.txt",),
    "ATLAS_PLATFORM_LIST",
    _version,
    used_with=(PAGE_TABLES, GRAPH_EDGES),
    labels_hosts=True,
)
ASSET_LIST = RecipeList("asset_list", (_FOLDER / "assets.txt",), "ATLAS_ASSET_LIST", _version, used_with=(GRAPH_EDGES,))
LISTS = [PLATFORM_LIST, ASSET_LIST]


def _hosts_in(files: Iterable[TextFile]) -> list[ListedHost]:
    return sorted({entry for file in files for entry in _parse(file)})


def _parse(file: TextFile) -> Iterator[ListedHost]:
    for number, line in enumerate(file.text.splitlines(), start=1):
        if entry := line.partition("#")[0].strip():
            if "/" in entry or (site := site_of_name(entry.removeprefix("*."))) is None:
                raise InputError(f"{file.name}, line {number}: {entry[:80]!r} is not a host or a *.domain.")
            if entry.startswith("*.") and site.host.count(".") > entry.count(".") - 1:
                raise InputError(f"{file.name}, line {number}: {entry[:80]!r} covers a public suffix, not a domain.")
            yield ListedHost(site.host, site.domain, entry.startswith("*."))
