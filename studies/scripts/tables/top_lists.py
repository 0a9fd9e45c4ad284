"""A top list of scripts, which a reader can narrow to some pages, and whose counts of domains lead to their rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from studies.builds.reader import OpenBuild
from studies.charts.counted import DOMAINS, CountedTable, CountOptions, Counts
from studies.scripts.tables.categories import category_field, describe_categories, of_categories
from studies.scripts.tables.caveats import script_caveats
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.large_builds import is_large
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Row, Subject, Unit
from studies.tables.filters import Condition, Search
from studies.tables.formatting import listed, sentences
from studies.tables.reading import fetch_once

PAGES = Column("pages", Unit.COUNT, "The pages that load it, each counted once.")

_OF_MILLIONS = ("file", "url")  # the keys of the lists that are too long to store for each language
_CANDIDATES = 300
_LEAST_PART = 0.1  # of all pages; in a smaller one, too few of the candidates would be sure of their place


@dataclass(frozen=True)
class ListFilters(PageChoice, Search):
    foremost = ("q", "language", "by")

    category: tuple[str, ...] = ()  # only a list of libraries has a field for it


@dataclass(frozen=True)
class ListOptions(CountOptions, ListFilters):
    pass


@dataclass(frozen=True)
class CategoryFilters(ListFilters):
    category: tuple[str, ...] = category_field()


@dataclass(frozen=True)
class CategoryOptions(CountOptions, CategoryFilters):
    pass


def sites(**filters: str) -> Subject:
    """The rows of site-scripts that pass these filters."""
    return ("sites", *(part for pair in filters.items() for part in pair))


def domains_leading_to(rows: Callable[[Row], Subject]) -> Column:
    return replace(DOMAINS, evidence=rows)


@dataclass(frozen=True, kw_only=True)
class TopList(CountedTable):
    pages: Column = PAGES
    parameters: type[ListFilters] = ListFilters
    options: type[CountOptions] = ListOptions
    caveats: Callable[[Basis, Any], Sequence[str]] = script_caveats

    def counts(self, build: OpenBuild, filters: ListFilters) -> Counts:
        rows = super().counts(build, filters).rows
        rows = filters.counted_again(build, self.products, rows) if filters.is_narrowed else rows
        if filters.category:
            kept = of_categories(filters.category)
            rows = Query(f"FROM ({rows.sql}) WHERE {kept.sql}", {**rows.arguments, **kept.arguments})
        return Counts(rows, *filters.totals(build))

    def leading(self, build: OpenBuild, filters: ListFilters, by: str) -> Counts | None:
        """No name has more among some pages than among all, so only those that lead among all need counting."""
        key, product = self.key.name, self.products[0]
        if key not in _OF_MILLIONS or filters.q or not (filters.is_narrowed and is_large(build)):
            return None
        totals = filters.totals(build)
        if totals.pages < _LEAST_PART * build.facts["pages"]:
            return None
        in_order = Query(f"SELECT {key}, {by} FROM {product} ORDER BY {by} DESC, {key} LIMIT {_CANDIDATES + 1}")
        if len(first := fetch_once(build, in_order)) <= _CANDIDATES:
            return None
        *candidates, next_one = first
        only = Condition(f"{key} IN (SELECT unnest($candidates))", {"candidates": [row[key] for row in candidates]})
        sure = Query(f"{self.rows_sql} WHERE {by} > {next_one[by]:d}")
        return Counts(filters.counted_again(build, self.products, sure, only), *totals)

    def is_costly(self, filters: ListFilters) -> bool:
        return filters.is_narrowed

    def subject(self, row: Row, filters: ListFilters) -> Subject | None:
        """A name's own page is about all pages, and would show other figures than a narrowed list."""
        own = None if filters.is_narrowed else self.key.subject_of(row)
        return own or self.domains.subject_of(row)

    def titled(self, filters: ListFilters) -> str:
        return super().titled(filters) + (f": {describe_categories(filters.category)}" if filters.category else "")

    def describe(self, by: str, filters: ListFilters) -> str:
        categories = filters.category
        whole = filters.describe("pages" if by == "pages" else "domains with pages") if filters.is_narrowed else by
        return sentences(
            f"The number of {by} that were seen to use each, and their share of all {whole}.",
            f"Only the categor{'ies' if categories[1:] else 'y'} {listed(categories)}." if categories else "",
        )
