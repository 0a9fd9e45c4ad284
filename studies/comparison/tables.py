"""Measures that do not depend on the sample's size, in two datasets."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from studies.comparison.differences import differences
from studies.comparison.pairs import compared_pairs
from studies.crawl.description import describe_source
from studies.index.errors import NotInDataError
from studies.index.manifest import Need
from studies.index.versions import Index, open_index
from studies.languages import paper
from studies.languages.filters import coverage_caveat
from studies.languages.limits import THIN_DOMAINS
from studies.languages.tables import SOURCE, TARGET
from studies.scripts.tables import LIBRARY
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.formatting import counted
from studies.tables.parameters import Parameters, integer_field, text_field
from studies.tables.presentation import Doubt, Presentation
from studies.tables.reading import fetch

_THIN_IN_EITHER = Doubt("thin", "thin evidence in one dataset or both")


class Comparing(Parameters):
    other = text_field("Compared with", "The name of the other dataset.", 64)
    other_v = integer_field("Its version", "Pins the other dataset's build, as v does this one's.", least=1)

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            if not self.get("other"):
                raise NotInDataError("A comparison needs a second dataset: name it with the parameter other.")
            self.second = open_index(self.get("other"), self.get("other_v"), sees_private=self.index.sees_private)
        return self.cleaned_data

    def pins(self) -> dict[str, str]:
        return super().pins() | ({"other_v": str(self.second.version)} if self.second.version else {})

    def can_be_pinned(self) -> bool:
        return super().can_be_pinned() and self.second.version is not None

    def is_permanent(self) -> bool:
        return self.index.pinned and self.second.pinned

    def is_public(self) -> bool:
        return self.index.dataset.public and self.second.dataset.public

    def caveats(self) -> list[str]:
        return [f"Compared with {describe_source(self.second)}", *differences(self.index, self.second)]


class ComparingLanguages(Comparing):
    def caveats(self) -> list[str]:
        return super().caveats() + [f"{index.dataset}: {coverage_caveat(index)}" for index in (self.index, self.second)]


class ComparingLibraries(Comparing):
    def caveats(self) -> list[str]:
        return super().caveats() + [
            f"{index.dataset} has only {counted(index.facts['crawled_domains'], 'domain')}, so each of its shares is "
            "thin, a zero too."
            for index in self.too_small()
        ]

    def too_small(self) -> list[Index]:
        crawls = [index for index in (self.index, self.second) if index.has(Need.PAGES)]
        return [index for index in crawls if index.facts["crawled_domains"] < THIN_DOMAINS]


def _present_pairs(comparing: Comparing) -> Presentation:
    with_the_paper = paper.is_the_papers(comparing.index) or paper.is_the_papers(comparing.second)

    def doubts(row: Mapping[str, Any]) -> list[Doubt]:
        reasons = {_THIN_IN_EITHER: row["thin"], paper.CHARSET_ERROR: with_the_paper and paper.is_suspect(row)}
        return [doubt for doubt, applies in reasons.items() if applies]

    return Presentation(doubts, caveats=[paper.CAVEAT] if with_the_paper else [])


def _present_libraries(comparing: ComparingLibraries) -> Presentation:
    return Presentation(lambda row: [_THIN_IN_EITHER] if comparing.too_small() else [])


def _libraries(comparing: Comparing) -> Query:
    comparing.second.require(Need.PAGES)
    comparing.second.require_products(LIBRARY_COMPARISON.reads)
    theirs = fetch(comparing.second, Query("SELECT library, pages FROM libraries ORDER BY ALL"))
    frames = {"theirs": pa.Table.from_pylist(theirs, pa.schema({"library": pa.string(), "pages": pa.int64()}))}
    sql = """
        SELECT *, 100 * pages / nullif($pages, 0) AS share, 100 * other_pages / nullif($other_pages, 0) AS other_share,
            other_share - share AS change
        FROM (
            SELECT library, coalesce(ours.pages, 0) AS pages, coalesce(theirs.pages, 0) AS other_pages
            FROM libraries ours FULL JOIN theirs USING (library)
        )
    """
    return Query(sql, {"pages": comparing.index.facts["pages"], "other_pages": comparing.second.facts["pages"]}, frames)


_CHANGE = Column("change", Unit.NUMBER, "other_share less share, in percentage points.")

PAIR_COMPARISON = Table(
    "compare-language-pairs",
    "Language pairs compared",
    "pair_share in two datasets, for the languages that both have. Regions count as one language.",
    [
        replace(SOURCE, subject=None),
        replace(TARGET, subject=None),
        Column("pairs", Unit.COUNT, "Host pairs in this dataset."),
        Column("share", Unit.PERCENT, "pair_share in this dataset."),
        Column("other_pairs", Unit.COUNT, "Host pairs in the other dataset."),
        Column("other_share", Unit.PERCENT, "pair_share in the other dataset."),
        _CHANGE,
        Column("thin", Unit.FLAG, "Whether it is thin in either dataset. A zero is as thin as its denominator."),
    ],
    "least(pairs, other_pairs) DESC, pairs + other_pairs DESC, source, target",
    lambda comparing: compared_pairs(comparing.index, comparing.second),
    ComparingLanguages,
    Need.LANGUAGES,
    reads=["language_pairs"],
    present=_present_pairs,
)

LIBRARY_COMPARISON = Table(
    "compare-libraries",
    "Libraries compared",
    "The share of pages that load each library, in two datasets. Both are lower bounds from static HTML.",
    [
        replace(LIBRARY, subject=None),
        Column("pages", Unit.COUNT, "Pages that load it in this dataset."),
        Column("share", Unit.PERCENT, "Their share of this dataset's pages."),
        Column("other_pages", Unit.COUNT, "Pages that load it in the other dataset."),
        Column("other_share", Unit.PERCENT, "Their share of the other dataset's pages."),
        _CHANGE,
    ],
    "share + other_share DESC, library",
    _libraries,
    ComparingLibraries,
    reads=["libraries"],
    present=_present_libraries,
)

TABLES = [PAIR_COMPARISON, LIBRARY_COMPARISON]
