"""Keeping to the pages of a language or a suffix. That sets the denominators too."""

from dataclasses import dataclass
from typing import NamedTuple

from ingest.formats.criteria import Criteria
from studies.builds.reader import OpenBuild
from studies.builds.sql_files import over_part_of_inputs
from studies.crawl.needs import HAS_TEXT
from studies.tables.declaration import Query
from studies.tables.fields import host_suffix_field, language_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.parameters import Parameters
from studies.tables.reading import fetch_once

NARROWING = ("layouts", "loads", "layout_sets", "part_sets")  # the products that a choice reads
# Where a build has one of these, a choice of a language or a top-level domain only adds some of its rows up.
BY_PART = [
    f"{name}_by_part"
    for name in (
        *("pages", "libraries", "script_hosts", "script_owners", "script_protocols", "widgets"),
        *("third_parties", "third_party_owners", "contact_kinds"),
    )
]
_ALL = Condition()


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
        """Its name in `part_sets`, if it is one language or one top-level domain."""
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
        if parts := self._stored_parts(build, "pages"):
            rows, domains = parts.applied_to("pages_by_part"), "coalesce(sum(domains), 0)"
        else:
            rows, domains = self.condition(build).applied_to("layouts"), "count(DISTINCT domain)"
        sql = f"SELECT coalesce(sum(pages), 0) AS pages, {domains} AS domains {rows.sql}"
        return Totals(**fetch_once(build, Query(sql, rows.arguments))[0])

    def counted_again(self, build: OpenBuild, products: list[str], rows: Query, only: Condition = _ALL) -> Query:
        """The rows, from products that their own SQL has counted among the chosen pages, and of `only` some loads."""
        if chosen := self._stored_parts(build, products[0]):
            given = {one: f"SELECT * REPLACE ('' AS language) FROM stored.{one} WHERE {chosen.sql}" for one in BY_PART}
            given["grouped_pages"] = given["pages_by_part"]
        else:
            chosen = self.condition(build)
            given = {
                "loads": f"FROM main.loads WHERE {(chosen & only).sql}",
                "layouts": f"FROM main.layouts WHERE {chosen.sql}",
                "contacts": f"FROM stored.contacts WHERE {self.condition(build, 'page_host').sql}",
                "crawled_domains": f"""
                    SELECT domain, '' AS domain_group, sum(pages) AS pages FROM main.layouts WHERE {chosen.sql}
                    GROUP BY domain
                """,
                "noted_hosts": "FROM host_notes",
            }
        arguments = {**chosen.arguments, **only.arguments, **rows.arguments}
        return Query(f"{over_part_of_inputs(products, given)} {rows.sql}", arguments)

    def _stored_parts(self, build: OpenBuild, product: str) -> Condition | None:
        build.require(HAS_TEXT if self.language else None)
        build.require_products(NARROWING)
        if "." in self.suffix or not build.holds(["pages_by_part", f"{product}_by_part"]):
            return None
        return Condition("language = $language", {"language": self.language}) & equal_to_given(tld=self.suffix)
