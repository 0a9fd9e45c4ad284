"""Keeping to the pages of a language or a suffix. That sets the denominators too."""

from dataclasses import dataclass
from typing import NamedTuple

from ingest.formats.criteria import Criteria
from studies.builds.manifest import Need
from studies.tables.declaration import Query
from studies.tables.fields import host_suffix_field, language_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.parameters import Parameters
from studies.tables.reading import fetch_once
from studies.versions.access import Index

NARROWING = ("layouts", "loads", "layout_sets", "part_sets", "part_totals")  # the products that a choice reads


class Totals(NamedTuple):
    pages: int
    domains: int


@dataclass(frozen=True)
class PageChoice(Parameters):
    language: str = language_field("Page language", "Only pages in this language. Shares are then of those pages.")
    suffix: str = host_suffix_field(
        "Suffix", "Only pages whose host ends in this, such as .de or .gov.uk. Shares are then of those pages."
    )

    @property
    def is_narrowed(self) -> bool:
        return bool(self.language or self.suffix)

    def describe(self, pages: str = "pages") -> str:
        return Criteria(self.language, self.suffix).describe(pages)

    @property
    def part(self) -> str | None:
        """Its name in the products that are counted for each language and each top-level domain, if it is one."""
        if self.language and not self.suffix:
            return self.language
        return f".{self.suffix}" if self.suffix and not self.language and "." not in self.suffix else None

    def condition(self, index: Index) -> Condition:
        """For any product with a layout's `language`, `tld` and `site`."""
        index.require(Need.TEXT if self.language else None)
        index.require_products(NARROWING)
        chosen = equal_to_given(language=self.language, tld=self.suffix.rpartition(".")[2])
        if "." not in self.suffix:
            return chosen
        return chosen & Condition("site = $suffix OR ends_with(site, '.' || $suffix)", {"suffix": self.suffix})

    def totals(self, index: Index) -> Totals:
        if not self.is_narrowed:
            return Totals(index.facts["pages"], index.facts["crawled_domains"])
        rows, domains = self.condition(index).applied_to("layouts"), "count(DISTINCT domain)"
        if self.part:
            rows, domains = equal_to_given(part=self.part).applied_to("part_totals"), "coalesce(sum(domains), 0)"
        sql = f"SELECT coalesce(sum(pages), 0) AS pages, {domains} AS domains {rows.sql}"
        return Totals(**fetch_once(index, Query(sql, rows.arguments))[0])


def counts_loads(index: Index) -> bool:
    """The build counted every way of loading that its data shows. Those of format 1 counted tags alone."""
    return index.holds(["loads"])
