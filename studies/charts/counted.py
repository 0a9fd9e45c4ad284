"""Something counted by pages and by domains: a searchable table and its bar chart, from one declaration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.utils.functional import cached_property

from studies.builds.needs import HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Row, Subject, Table, Unit
from studies.tables.fields import choice_field
from studies.tables.filters import Search
from studies.tables.formatting import first_of, percent, sentences
from studies.tables.intervals import bounds_sql, interval_columns, interval_of
from studies.tables.selection import Selection

MAX_BARS = 15

DOMAINS = Column("domains", Unit.COUNT, "The domains with at least one page that uses it.")

_PAGES = Column("pages", Unit.COUNT, "The pages that use it, each counted once.")
_PAGE_SHARE = Column(
    "page_share", Unit.PERCENT, "Of the pages that are counted, the share that uses it.", label="share of pages"
)
_DOMAIN_SHARE = Column(
    "domain_share",
    Unit.PERCENT,
    "Of the domains that are counted, the share with a page that uses it.",
    label="share of domains",
)

_WITH_INTERVALS = f"""
    SELECT *, {bounds_sql("page_share", "page_size")}, {bounds_sql("domain_share", "domain_size")} FROM (
        SELECT *,
            effective_size(pages, $all_pages, part_squares, products, whole_squares) AS page_size,
            effective_size(domains, $all_domains, domains, domains, $all_domains) AS domain_size
        FROM ({{rows}})
    )
"""
WHOLE_SQUARES = "(SELECT sum(whole_squares) AS whole_squares FROM grouped_pages)"


class Counts(NamedTuple):
    rows: Query
    pages: int  # what their shares are of, as are `domains`
    domains: int

    def with_shares(self, *, intervals: bool) -> Query:
        """For intervals, the rows need `part_squares`, `products` and `whole_squares`."""
        shares = "100 * pages / $all_pages AS page_share, 100 * domains / $all_domains AS domain_share"
        sql = f"SELECT *, {shares} FROM ({self.rows.sql})"
        return Query(
            _WITH_INTERVALS.format(rows=sql) if intervals else sql,
            {**self.rows.arguments, "all_pages": self.pages, "all_domains": self.domains},
        )


def among_names(search: Search) -> str:
    """To end a title."""
    return f", among names with “{search.q}”" if search.q else ""


@dataclass(frozen=True)
class CountOptions(Search):
    by: str = choice_field("Count by", "What the bars count.", [("pages", "Pages"), ("domains", "Domains")])


@dataclass(frozen=True, kw_only=True)
class CountedTable:
    """The table `a-name` and the chart `top-a-name`, from the product `a_name`.

    The product has one row for each value of `key`, with `pages`, `domains` and the columns in `more`.
    """

    name: str
    title: str
    description: str
    key: Column
    chart_title: str
    chart_note: str = ""
    pages: Column = _PAGES
    domains: Column = DOMAINS
    more: Sequence[Column] = ()
    later: Sequence[Column] = ()  # those that came after its intervals, since new columns go at the end
    need: Need = HAS_PAGES
    made_from: Sequence[str] = ()
    caveats: Callable[[Basis, Any], Sequence[str]] = lambda basis, parameters: ()
    spreads: str = ""  # for intervals: a product with the `part_squares` and `products` of each row
    parameters: type[Search] = Search
    options: type[CountOptions] = CountOptions

    @cached_property
    def table(self) -> Table[Any]:
        intervals = [*interval_columns(_PAGE_SHARE), *interval_columns(_DOMAIN_SHARE)] if self.spreads else []
        return Table(
            self.name,
            self.title,
            self.description,
            [self.key, self.pages, self.domains, _PAGE_SHARE, _DOMAIN_SHARE, *self.more, *intervals, *self.later],
            order=f"pages DESC, {self.key.name}",
            query=self._query,
            parameters=self.parameters,
            need=self.need,
            reads=self.products,
            made_from=self.made_from,
            costly=self.is_costly,
            shortcut=self._first_rows,
            caveats=self.caveats,
        )

    @cached_property
    def chart(self) -> Chart[Any]:
        description = f"{self.chart_title}, by pages or by domains."
        return Chart(f"top-{self.name}", description, self.table, self._draw, self.options)

    @property
    def products(self) -> list[str]:
        return [self.name.replace("-", "_"), *([self.spreads, "grouped_pages"] if self.spreads else [])]

    @property
    def rows_sql(self) -> str:
        return f"FROM {self.products[0]}" + (f" NATURAL JOIN {self.spreads}, {WHOLE_SQUARES}" if self.spreads else "")

    # A subclass with more parameters overrides the next six.

    def counts(self, build: OpenBuild, search: Any) -> Counts:
        return Counts(Query(self.rows_sql), build.facts["pages"], build.facts["crawled_domains"])

    def leading(self, build: OpenBuild, search: Any, by: str) -> Counts | None:
        """The rows with the most pages, or the most domains, if there is a quicker way to those."""
        return None

    def is_costly(self, search: Any) -> bool:
        return False

    def subject(self, row: Row, search: Any) -> Subject | None:
        return self.key.subject_of(row)

    def titled(self, search: Any) -> str:
        return self.chart_title + among_names(search)

    def describe(self, by: str, search: Any) -> str:
        return f"The number of {by} that use each, and their share of all {by}."

    def _query(self, basis: Basis, search: Search) -> Query:
        return self._searched(self.counts(basis.build, search), search)

    def _first_rows(self, basis: Basis, search: Search, sort: str) -> Query | None:
        by = {"": "pages", "-pages": "pages", "-domains": "domains"}.get(sort)
        counts = by and self.leading(basis.build, search, by)
        return self._searched(counts, search) if counts else None

    def _searched(self, counts: Counts, search: Search) -> Query:
        found = search.matching(self.key.name).applied_to(f"({counts.rows.sql})")
        rows = Query(found.sql, {**counts.rows.arguments, **found.arguments})
        query = counts._replace(rows=rows).with_shares(intervals=bool(self.spreads))
        # The engines put an empty key in different places.
        is_as_stored = counts.rows.sql == f"FROM {self.products[0]}" and not self.key.blank
        return replace(query, follows=(self.products[0], self.table.order)) if is_as_stored else query

    def _draw(self, selection: Selection[CountOptions]) -> Drawing:
        options = selection.parameters
        by, share = options.by, _PAGE_SHARE if options.by == "pages" else _DOMAIN_SHARE
        entries = [
            Bar(
                selection.readable(row, self.key.name),
                row[by],
                f"{row[by]:,} ({percent(row[share.name])})",
                self.subject(row, options),
                interval=interval_of(row, share.name),
            )
            for row in selection.rows(MAX_BARS, sort=f"-{by}")
        ]
        note = sentences(
            self.describe(by, options),
            self.chart_note,
            first_of(len(entries), selection.count_if_needed(len(entries), f"-{by}")),
        )
        return bars(self.titled(options), note, entries, getattr(self.counts(selection.build, options), by))
