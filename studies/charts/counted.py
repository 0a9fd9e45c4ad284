"""Something counted by pages and by domains: a searchable table and its bar chart, from one declaration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.index.manifest import Need, PageFact
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import choice_field
from studies.tables.filters import Search
from studies.tables.formatting import first_of, percent, sentences
from studies.tables.intervals import bounds_sql, interval_columns, interval_of
from studies.tables.selection import Selection

MAX_BARS = 15

DOMAINS = Column("domains", Unit.COUNT, "Domains with such a page.")

_PAGES = Column("pages", Unit.COUNT, "Pages that have it, each counted once.")
_PAGE_SHARE = Column("page_share", Unit.PERCENT, "pages over all pages of the dataset.")
_DOMAIN_SHARE = Column("domain_share", Unit.PERCENT, "domains over all crawled domains.")

_WITH_INTERVALS = f"""
    SELECT *, {bounds_sql("page_share", "page_size")}, {bounds_sql("domain_share", "domain_size")} FROM (
        SELECT *,
            effective_size(pages, $all_pages, part_squares, products, whole_squares) AS page_size,
            effective_size(domains, $all_domains, domains, domains, $all_domains) AS domain_size
        FROM ({{rows}}) NATURAL JOIN {{spreads}}, (SELECT sum(whole_squares) AS whole_squares FROM grouped_pages)
    )
"""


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
    more: Sequence[Column] = ()
    need: Need | PageFact = Need.PAGES
    caveats: Callable[[Basis], Sequence[str]] = lambda basis: ()
    spreads: str = ""  # for intervals: a product with the `part_squares` and `products` of each row

    @cached_property
    def table(self) -> Table[Search]:
        intervals = [*interval_columns(_PAGE_SHARE), *interval_columns(_DOMAIN_SHARE)] if self.spreads else []
        return Table(
            self.name,
            self.title,
            self.description,
            [self.key, self.pages, DOMAINS, _PAGE_SHARE, _DOMAIN_SHARE, *self.more, *intervals],
            order=f"pages DESC, {self.key.name}",
            query=self._query,
            parameters=Search,
            need=self.need,
            reads=[self._product, *([self.spreads, "grouped_pages"] if self.spreads else [])],
            caveats=self.caveats,
        )

    @cached_property
    def chart(self) -> Chart[CountOptions]:
        description = f"{self.chart_title}, by pages or by domains."
        return Chart(f"top-{self.name}", description, self.table, self._draw, CountOptions)

    @property
    def _product(self) -> str:
        return self.name.replace("-", "_")

    def _query(self, basis: Basis, search: Search) -> Query:
        found, facts = search.matching(self.key.name).applied_to(self._product), basis.index.facts
        shares = "100 * pages / $all_pages AS page_share, 100 * domains / $all_domains AS domain_share"
        sql = f"SELECT *, {shares} {found.sql}"
        return Query(
            _WITH_INTERVALS.format(rows=sql, spreads=self.spreads) if self.spreads else sql,
            {**found.arguments, "all_pages": facts["pages"], "all_domains": facts["crawled_domains"]},
        )

    def _draw(self, selection: Selection[CountOptions]) -> Drawing:
        by, search = selection.parameters.by, selection.parameters.q
        share = _PAGE_SHARE if by == "pages" else _DOMAIN_SHARE
        entries = [
            Bar(
                selection.readable(row, self.key.name),
                row[by],
                f"{row[by]:,} ({percent(row[share.name])})",
                self.key.subject_of(row),
                interval=interval_of(row, share.name),
            )
            for row in selection.rows(MAX_BARS, sort=f"-{by}")
        ]
        note = sentences(
            f"The number of {by}, and their share of all {by}.",
            self.chart_note,
            f"Only names with “{search}”." if search else "",
            first_of(len(entries), selection.count()),
        )
        whole = selection.index.facts["pages" if by == "pages" else "crawled_domains"]
        return bars(self.chart_title, note, entries, whole)
