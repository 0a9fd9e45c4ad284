"""Measures that do not depend on the sample's size, in two datasets."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from studies.crawl.description import describe_source
from studies.index import Index, NotInDataError, open_index
from studies.languages.filters import coverage_caveat
from studies.languages.tables import SOURCE, TARGET
from studies.manifest import Need
from studies.scripts.tables import LIBRARY
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.parameters import Parameters, integer_field, text_field
from studies.tables.reading import fetch

_SIZE_RATIO_WORTH_SAYING = 1.25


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


def differences(first: Index, second: Index) -> list[str]:
    one, two = first.manifest.provenance, second.manifest.provenance
    found = []
    if one.kind != two.kind:
        found.append(f"The formats differ: {first.dataset.get_kind_display()} and {second.dataset.get_kind_display()}.")
    if (one.detector, one.model_sha256) != (two.detector, two.model_sha256):
        found.append(
            f"The language detectors differ: {one.detector or 'not stated'} and {two.detector or 'not stated'}."
        )
    if first.has(Need.PAGES) and second.has(Need.PAGES):
        sizes = first.facts["pages"], second.facts["pages"]
        if max(sizes) > _SIZE_RATIO_WORTH_SAYING * min(sizes):
            found.append(f"The sample sizes differ: {sizes[0]:,} and {sizes[1]:,} pages.")
        if one.library_rules != two.library_rules:
            found.append("They were indexed with different library rules.")
    return found


def _other_rows(comparing: Comparing, need: Need, sql: str, columns: dict[str, pa.DataType]) -> dict[str, pa.Table]:
    comparing.second.require(need)
    return {"theirs": pa.Table.from_pylist(fetch(comparing.second, Query(sql)), pa.schema(columns))}


# Detectors know no regions, so an import's zh-CN and zh-TW are compared as one language.
_PAIRS_WITHOUT_REGIONS = """
    SELECT *, 100 * pairs / sum(pairs) OVER (PARTITION BY source) AS pair_share FROM (
        SELECT split_part(source, '-', 1) AS source, split_part(target, '-', 1) AS target,
            sum(pairs)::BIGINT AS pairs, bool_and(thin) AS thin
        FROM language_pairs GROUP BY 1, 2
    ) ORDER BY ALL
"""


def _pairs(comparing: Comparing) -> Query:
    types = {"source": pa.string(), "target": pa.string(), "pairs": pa.int64(), "pair_share": pa.float64()}
    frames = _other_rows(comparing, Need.LANGUAGES, _PAIRS_WITHOUT_REGIONS, types | {"thin": pa.bool_()})
    # A language that one dataset does not know has no share there, which is not a share of zero.
    sql = f"""
        WITH ours AS ({_PAIRS_WITHOUT_REGIONS})
        SELECT *, other_share - share AS change FROM (
            SELECT source, target, coalesce(ours.pairs, 0) AS pairs, coalesce(theirs.pairs, 0) AS other_pairs,
                coalesce(ours.pair_share, 0) AS share, coalesce(theirs.pair_share, 0) AS other_share,
                coalesce(ours.thin, false) OR coalesce(theirs.thin, false) AS thin
            FROM ours FULL JOIN theirs USING (source, target)
        )
        WHERE source IN (SELECT source FROM ours INTERSECT SELECT source FROM theirs)
            AND target IN (SELECT unnest([source, target]) FROM ours)
            AND target IN (SELECT unnest([source, target]) FROM theirs)
    """
    return Query(sql, frames=frames)


def _libraries(comparing: Comparing) -> Query:
    columns = {"library": pa.string(), "pages": pa.int64()}
    frames = _other_rows(comparing, Need.PAGES, "SELECT library, pages FROM libraries ORDER BY ALL", columns)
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
        Column("thin", Unit.FLAG, "Whether either dataset marks the pair as thin."),
    ],
    "least(pairs, other_pairs) DESC, pairs + other_pairs DESC, source, target",
    _pairs,
    ComparingLanguages,
    Need.LANGUAGES,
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
    Comparing,
)

TABLES = [PAIR_COMPARISON, LIBRARY_COMPARISON]
