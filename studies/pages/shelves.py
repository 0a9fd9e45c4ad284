"""Each table belongs under one page, which lists it. Tables that differ only by a switch look like one."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from studies.builds.reader import OpenBuild
from studies.folders import FOLDERS, declared_by
from studies.pages.addresses import address, own_values
from studies.pages.declaration import Family, Tab, all_pages
from studies.pages.rows import Link
from studies.tables.declaration import AnyTable

OVERVIEW = "dataset"  # which lists those whose study has no tab in a build


class _Place(NamedTuple):
    table: AnyTable
    tabs: tuple[Tab, ...]  # of its study
    route: str  # if it is not on the first of those that a build has


class Choice(NamedTuple):
    """One position of a switch."""

    label: str
    url: str
    is_current: bool


@cache
def _places() -> dict[str, _Place]:
    places = {}
    for folder in FOLDERS:
        study, pages = declared_by(folder, "study"), declared_by(folder, "pages")
        routes = {table.name: route for route, tables in pages.tables.items() for table in tables} if pages else {}
        for table in () if study.spans_datasets else study.all_tables:
            places[table.name] = _Place(table, tuple(pages.tabs) if pages else (), routes.get(table.name, ""))
    return places


def tab_of(build: OpenBuild, table: AnyTable) -> str:
    """Its route. Empty for a table of several datasets."""
    place = _places().get(table.name)
    return next((tab.route for tab in place.tabs if build.has(tab.need)), OVERVIEW) if place else ""


def tables_under(build: OpenBuild, route: str) -> list[Link]:
    tables = [one.table for one in _places().values() if (one.route or tab_of(build, one.table)) == route]
    firsts = {title_of(table): table for table in reversed(tables) if table.is_in(build)}
    return [Link(title, address(build, "table", table.name)) for title, table in reversed(firsts.items())]


def title_of(table: AnyTable) -> str:
    return family.title if (family := _family_of(table)) else table.title


def switches(build: OpenBuild, table: AnyTable, values: Mapping[str, str]) -> list[list[Choice]]:
    """To the table's kin. Only those with the same parameters keep the reader's values."""
    if not (family := _family_of(table)):
        return []
    own = next(labels for labels, member in family.members.items() if member is table)

    def choice(labels: tuple[str, ...], switch: int) -> Choice:
        member = family.members[labels]
        kept = own_values(values, table.parameters) if member.parameters is table.parameters else {}
        return Choice(labels[switch], address(build, "table", member.name, values=kept), labels == own)

    return [
        [
            choice(labels, switch)
            for labels, member in family.members.items()
            if labels == (*own[:switch], labels[switch], *own[switch + 1 :]) and member.is_in(build)
        ]
        for switch in range(len(own))
    ]


def _family_of(table: AnyTable) -> Family | None:
    families = (family for pages in all_pages() for family in pages.families)
    return next((one for one in families if any(member is table for member in one.members.values())), None)
