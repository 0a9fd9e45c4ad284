"""How both views colour a study's sites. Colours are chosen as they are shown, not when stored."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ingest.formats.type_names import ESTIMATE, SITE_TYPES, UNKNOWN
from studies.builds.reader import OpenBuild
from studies.builds.runs import Run
from studies.charts.colours import OTHER, PALETTE
from studies.graph.limits import NETWORK_COMMUNITIES
from studies.graph.networks.membership import name_community
from studies.site_types.typed_rows import has_types
from studies.tables.declaration import Query, Row
from studies.tables.reading import fetch_once

_OF_LEVEL = {
    "domain": "SELECT domain AS site, type FROM domains WHERE list_contains($sites, domain)",
    "host": "SELECT host AS site, type FROM hosts WHERE list_contains($sites, host)",
}


class Group(NamedTuple):
    """A line of the legend."""

    label: str
    colour: str


@dataclass(frozen=True)
class Colouring:
    """Sites grouped by one of their fields. Another way to colour them is another function that returns this."""

    sites: list[Row]
    field: str
    labels: Mapping[Hashable, str]  # by the field's value; the first ones get the colours
    rest: str
    in_words: str  # for the caption
    warning: str = ""

    def _groups(self) -> dict[Hashable, Group]:
        pairs = zip(self.labels.items(), PALETTE, strict=False)
        return {value: Group(label, colour) for (value, label), colour in pairs}

    def coloured_sites(self) -> list[Row]:
        """Each with its `colour`, and with `leads` if it is the first of a group that has one."""
        groups, firsts = self._groups(), {site[self.field]: site for site in reversed(self.sites)}
        return [
            site | {"colour": groups[value].colour, "leads": firsts[value] is site}
            if (value := site[self.field]) in groups
            else site | {"colour": OTHER, "leads": False}
            for site in self.sites
        ]

    def legend(self) -> list[Group]:
        groups, drawn = self._groups(), {site[self.field] for site in self.sites}
        rest = [Group(self.rest, OTHER)] if drawn - groups.keys() else []
        return [*(group for value, group in groups.items() if value in drawn), *rest]


def by_community(sites: list[Row]) -> Colouring:
    """Communities are numbered by size, so the lowest numbers get the colours."""
    labels: dict[Hashable, str] = {}
    for number in sorted({site["community"] for site in sites}):
        drawn = [site for site in sites if site["community"] == number]
        labels[number] = drawn[0].get("community_name") or name_community([site["site"] for site in drawn], []).text
    in_words = (
        "Each of their communities has a colour."
        if len(labels) <= NETWORK_COMMUNITIES
        else f"Of their {len(labels)} communities, the {NETWORK_COMMUNITIES} largest have a colour each, and the rest "
        "are grey."
    )
    return Colouring(sites, "community", labels, "Smaller communities", in_words)


def typed_sites(build: OpenBuild, run: Run) -> list[Row]:
    """The types are those of the build, so no run stores them. `type` is None if the build has none."""
    types = {}
    if has_types(build) and run.drawn_sites:
        query = Query(_OF_LEVEL[run.level], {"sites": [site["site"] for site in run.drawn_sites]})
        types = {row["site"]: row["type"] for row in fetch_once(build, query)}
    return [site | {"type": types.get(site["site"])} for site in run.drawn_sites]


def by_type(sites: list[Row]) -> Colouring:
    """A type has the same colour in every study."""
    labels: dict[Hashable, str] = {name: name for name in SITE_TYPES if name != UNKNOWN}
    typed = sum(site["type"] in labels for site in sites)
    in_words = (
        f"The colours are site types, known for {typed:,} of {len(sites):,}. The rest are grey: a site that was not "
        "crawled has a type only if its suffix gives one."
    )
    return Colouring(sites, "type", labels, "unknown", in_words, ESTIMATE)
