"""Keeping to the pages of a language or a suffix. That sets the denominators too."""

from dataclasses import dataclass
from typing import NamedTuple

from ingest.formats.criteria import Criteria
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_TEXT
from studies.tables.declaration import Query
from studies.tables.fields import host_suffix_field, language_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.parameters import Parameters
from studies.tables.reading import fetch_once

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

    def condition(self, build: OpenBuild, host: str = "site") -> Condition:
        """For any product with its pages' `language` and `tld`, and their host in the column `host`."""
        build.require(HAS_TEXT if self.language else None)
        build.require_products(NARROWING)
        chosen = equal_to_given(language=self.language, tld=self.suffix.rpartition(".")[2])
        if "." not in self.suffix:
            return chosen
        return chosen & Condition(f"{host} = $suffix OR ends_with({host}, '.' || $suffix)", {"suffix": self.suffix})

    def totals(self, build: OpenBuild) -> Totals:
        if not self.is_narrowed:
            return Totals(build.facts["pages"], build.facts["crawled_domains"])
        rows, domains = self.condition(build).applied_to("layouts"), "count(DISTINCT domain)"
        if self.part:
            rows, domains = equal_to_given(part=self.part).applied_to("part_totals"), "coalesce(sum(domains), 0)"
        sql = f"SELECT coalesce(sum(pages), 0) AS pages, {domains} AS domains {rows.sql}"
        return Totals(**fetch_once(build, Query(sql, rows.arguments))[0])
