"""Measures that do not depend on the sample's size, in two datasets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from studies.comparison.basis import Comparing, TwoBuilds, two_builds
from studies.comparison.changes import change_caveats
from studies.comparison.differences import differences
from studies.comparison.libraries import (
    compared_libraries,
    cut_to_tags_caveats,
    is_too_small,
    require_libraries,
)
from studies.comparison.naming import labels
from studies.comparison.pairs import compared_pairs
from studies.crawl.needs import HAS_LANGUAGES
from studies.languages import paper
from studies.languages.coverage import coverage_caveat
from studies.languages.limits import THIN_ZERO_LINKS
from studies.languages.tables import SOURCE, TARGET
from studies.scripts.tables.columns import LIBRARY
from studies.tables.declaration import NOT_IN_DATA, Column, Table, Unit
from studies.tables.description import describe_source
from studies.tables.formatting import counted, points, signed
from studies.tables.intervals import interval_columns
from studies.tables.presentation import Doubt, Presentation

_THIN_IN_EITHER = Doubt("thin", "thin evidence in one dataset or both")
_HEADING_SUFFIXES = {"pairs": " links", "pages": " pages", "share": "", "share_low": ", low", "share_high": ", high"}


def _caveats(both: TwoBuilds) -> list[str]:
    return [f"Compared with {describe_source(both.second)}", *differences(both.build, both.second)]


def _language_caveats(both: TwoBuilds, _: Comparing) -> list[str]:
    coverages = [f"{build.name}: {coverage_caveat(build)}" for build in (both.build, both.second)]
    return [*_caveats(both), *coverages, *change_caveats(both, of_links=True)]


def _library_caveats(both: TwoBuilds, _: Comparing) -> list[str]:
    return [*_caveats(both), *cut_to_tags_caveats(both.builds()), *change_caveats(both)] + [
        f"{build.name} has only {counted(build.facts['crawled_domains'], 'domain')}, so each of its shares is "
        "thin, a zero too."
        for build in filter(is_too_small, both.builds())
    ]


def _side_by_side(
    both: TwoBuilds, doubts: Callable[[Mapping[str, Any]], list[Doubt]], caveats: Sequence[str] = ()
) -> Presentation:
    """Exports say "other" where a page can say which."""
    ours, theirs = labels(both.builds())
    headings = {
        f"{prefix}{column}": f"{label}{suffix}"
        for prefix, label in (("", ours), ("other_", theirs))
        for column, suffix in _HEADING_SUFFIXES.items()
    }
    formats = {"change": points, "change_low": signed, "change_high": signed}
    return Presentation(doubts, formats, f"A change runs from {ours} to {theirs}.", caveats, headings)


def _present_pairs(both: TwoBuilds, _: Comparing) -> Presentation:
    with_the_paper = paper.is_the_papers(both.build) or paper.is_the_papers(both.second)

    def doubts(row: Mapping[str, Any]) -> list[Doubt]:
        reasons = {_THIN_IN_EITHER: row["thin"], paper.CHARSET_ERROR: with_the_paper and paper.is_suspect(row)}
        return [doubt for doubt, applies in reasons.items() if applies]

    return _side_by_side(both, doubts, [paper.CAVEAT] if with_the_paper else [])


def _present_libraries(both: TwoBuilds, _: Comparing) -> Presentation:
    for build in (builds := both.builds()):
        require_libraries(build)
    return _side_by_side(both, lambda row: [_THIN_IN_EITHER] * any(map(is_too_small, builds)))


def _interval_columns(*columns: Column) -> list[Column]:
    return [replace(bound, blank="–") for column in columns for bound in interval_columns(column, need=None)]


_CHANGE = Column(
    "change", Unit.NUMBER, "The share in the other dataset less the share in this one, in percentage points.", blank="–"
)
_INTERVALS = _interval_columns(
    Column("share", Unit.PERCENT, ""), Column("other_share", Unit.PERCENT, "", label="other share"), _CHANGE
)

PAIR_COMPARISON = Table(
    "compare-language-pairs",
    "Language pairs compared",
    "The shares of links between languages in two datasets, for the languages that both have. A language's regional "
    "forms count as one.",
    [
        replace(SOURCE, subject=None),
        replace(TARGET, subject=None),
        Column(
            "pairs",
            Unit.COUNT,
            "The links in this dataset. All links between the same two hosts count as one.",
            label="links",
        ),
        Column(
            "share",
            Unit.PERCENT,
            "Of the linking language's links to hosts of known language in this dataset, the share that goes to "
            "the linked language.",
        ),
        Column("other_pairs", Unit.COUNT, "The links in the other dataset.", label="other links"),
        Column(
            "other_share",
            Unit.PERCENT,
            "Of the linking language's links to hosts of known language in the other dataset, the share that goes "
            "to the linked language.",
            label="other share",
        ),
        _CHANGE,
        Column(
            "thin",
            Unit.FLAG,
            "Whether the evidence is thin in either dataset. A zero is thin if its language has fewer than "
            f"{THIN_ZERO_LINKS} links, or they are thin when taken together.",
            label="thin evidence",
        ),
        *_INTERVALS,
    ],
    "least(pairs, other_pairs) DESC, pairs + other_pairs DESC, source, target",
    lambda both, _: compared_pairs(both),
    Comparing,
    HAS_LANGUAGES,
    reads=["language_pairs", "pair_spreads"],
    costly=True,
    rests_on=two_builds,
    caveats=_language_caveats,
    present=_present_pairs,
)

LIBRARY_COMPARISON = Table(
    "compare-libraries",
    "Libraries compared",
    "The share of pages that load each library, in two datasets. Both are lower bounds from static HTML.",
    [
        replace(LIBRARY, subject=None),
        Column(
            "pages",
            Unit.COUNT,
            "The pages that load the library in this dataset. Empty if its rules do not know the library.",
            blank=NOT_IN_DATA,
        ),
        Column("share", Unit.PERCENT, "The share of this dataset's pages that load the library.", blank=NOT_IN_DATA),
        Column(
            "other_pages",
            Unit.COUNT,
            "The pages that load the library in the other dataset. Empty if its rules do not know the library.",
            blank=NOT_IN_DATA,
            label="other pages",
        ),
        Column(
            "other_share",
            Unit.PERCENT,
            "The share of the other dataset's pages that load the library.",
            blank=NOT_IN_DATA,
            label="other share",
        ),
        _CHANGE,
        *_INTERVALS,
    ],
    "coalesce(share, 0) + coalesce(other_share, 0) DESC, library",
    lambda both, _: compared_libraries(both),
    Comparing,
    reads=["libraries", "library_spreads", "grouped_pages"],
    costly=True,
    rests_on=two_builds,
    caveats=_library_caveats,
    present=_present_libraries,
)

TABLES = [PAIR_COMPARISON, LIBRARY_COMPARISON]
