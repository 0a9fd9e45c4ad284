"""Libraries in several datasets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.builds.sql_files import over_part_of_inputs
from studies.charts.counted import WHOLE_SQUARES, Counts
from studies.languages.limits import THIN_DOMAINS
from studies.scripts.needs import HAS_LOADS
from studies.scripts.tables import counts
from studies.scripts.tables.caveats import LOWER_BOUNDS
from studies.scripts.tables.columns import LIBRARY
from studies.scripts.tables.parameters import OneLibrary
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.scripts.tables.version_series import of_version, series_field
from studies.series.basis import Series, Trending
from studies.series.topic import Measure, Nouns, Topic
from studies.tables.declaration import Column, Query, Row, Unit
from studies.tables.fields import Names, choice_field, text_field
from studies.tables.filters import Condition
from studies.tables.formatting import counted, listed
from studies.tables.intervals import has_intervals
from studies.tables.parameters import ParameterError
from studies.tables.presentation import THIN, Doubt
from studies.tables.reading import fetch_once

# A library that a dataset's rules do not know has no count there, which is not a count of zero.
_WITH_ZEROS = f"""
    SELECT library, coalesce(pages, 0) AS pages, coalesce(domains, 0) AS domains, part_squares, products, whole_squares
    FROM lines LEFT JOIN ({{counted}}) USING (library), {WHOLE_SQUARES}
    WHERE pages > 0 OR library IN (FROM countable)
"""
_FIGURES = """
    SELECT library, pages, domains, $is_thin AS thin,
        if($all_pages > 0, COLUMNS('_share$'), NULL), if($has_intervals, COLUMNS('_(low|high)$'), NULL)
    FROM ({shares})
"""

_WHOLE = "FROM libraries NATURAL JOIN library_spreads"

_OWN_TABLE = counts.LIBRARIES.table
_OF_PAGES = Measure(
    replace(_OWN_TABLE.column("page_share"), description="The share of the pages in {} seen to load the library."),
    Column("pages", Unit.COUNT, "The pages in {} that load the library."),
    "page",
    "share of pages",
)
_OF_DOMAINS = Measure(
    replace(
        _OWN_TABLE.column("domain_share"),
        description="The share of the domains in {} that load the library. It grows with the pages read from each.",
    ),
    Column("domains", Unit.COUNT, "The domains in {} with a page that loads the library."),
    "domain",
    "share of domains",
    is_of_domains=True,
)


@dataclass(frozen=True)
class LibraryTrending(Trending):
    library: str = text_field("Library", "Only this library, in any letter case.", names=Names.LIBRARIES)
    library_version: str = series_field()


@dataclass(frozen=True)
class LibraryOptions(LibraryTrending):
    by: str = choice_field("Count by", "What a library's share is of.", [("pages", "Pages"), ("domains", "Domains")])


class Libraries(Topic):
    own_table = _OWN_TABLE
    chart_name = "library"
    nouns = notable_nouns = Nouns("library", "libraries")
    keys = (LIBRARY,)
    measures = (_OF_PAGES, _OF_DOMAINS)
    filters, chart_options = LibraryTrending, LibraryOptions

    gap_means = "Empty if the dataset's rules do not know the library."
    thin_means = f"It is if the dataset has fewer than {THIN_DOMAINS} domains."
    narrowing_means = "Only version {} is counted. A page that states no version is in no series."
    is_thin_by_line = False
    compares_gaps = True

    standing = "round(sum(page_share) OVER (PARTITION BY library), 9)"  # a sum of floats depends on its order
    trend_order_means = "Those on the most pages come first."
    comparison_order = "coalesce(share, 0) + coalesce(other_share, 0) DESC"
    comparison_order_means = "Those with the highest sum of the two shares come first."

    of_whole = "true"

    def require(self, build: OpenBuild, filters: object = None) -> None:
        build.require(HAS_PAGES)
        if isinstance(filters, LibraryTrending) and filters.library_version:
            if not filters.library:
                raise ParameterError("The parameter library_version needs a library: name one with library.")
            build.require_products(["loads", "layouts"])
        build.require_products([*_OWN_TABLE.reads, "known_libraries", *["grouped_libraries"] * has_intervals(build)])

    def lines(self, series: Series, filters: LibraryTrending) -> list[Row]:
        if filters.library:
            return [{"library": name} for name in spellings(series, filters.library)]
        builds = series.answering_builds.values()
        return [row for one in builds for row in fetch_once(one, Query(f"SELECT library {_counted(series, one)}"))]

    def figures(self, series: Series, build: OpenBuild, filters: LibraryTrending) -> Query:
        version = filters.library_version
        rows = _of_a_version(series, build, version) if version else Query(_counted(series, build))
        rows = replace(rows, sql=_WITH_ZEROS.format(counted=rows.sql))
        shares = Counts(rows, build.facts["pages"], build.facts["crawled_domains"]).with_shares(intervals=True)
        return Query(
            _FIGURES.format(shares=shares.sql),
            {**shares.arguments, "is_thin": _is_too_small(build), "has_intervals": has_intervals(build)},
            {"countable": pa.table({"library": pa.array(_countable(series, build), pa.string())})},
        )

    def wholes(self, series: Series) -> str:
        return "SELECT true AS of_whole, domain_group, pages AS whole FROM grouped_pages"

    def parts(self, series: Series, build: OpenBuild) -> str:
        pages = "src_pages" if _is_cut_to_tags(series, build) else "pages"
        return f"SELECT library, domain_group, {pages} AS part FROM grouped_libraries"

    def caveats(self, series: Series) -> Iterator[str]:
        yield LOWER_BOUNDS
        builds = series.answering_builds
        if any(_is_cut_to_tags(series, build) for build in builds.values()):
            lacking = listed([label for label, build in builds.items() if not build.has(HAS_LOADS)])
            yield (
                f"Only script tags are counted on every side, with any generator tag and what those imply, since "
                f"nothing else was counted in {lacking}. A dataset's own table may also count deferred scripts and "
                "inline code."
            )
        for label, build in builds.items():
            if _is_too_small(build):
                domains = counted(build.facts["crawled_domains"], "domain")
                yield f"{label} has only {domains}, so each of its shares is thin, a zero too."

    def doubts(self, row: Mapping[str, Any], builds: Sequence[OpenBuild]) -> list[Doubt]:
        is_thin = row["thin"] if "thin" in row else any(map(_is_too_small, builds))
        return [THIN] if is_thin else []

    def name(self, row: Row, between: str = "→") -> str:
        return str(row["library"])

    def subject(self, filters: LibraryTrending, names: Sequence[str]) -> str:
        return names[0] if filters.library and names else ""

    def own_rows(self, row: Row, series: Series, filters: LibraryTrending) -> tuple[str, dict[str, str]]:
        if filters.library_version:
            return SITE_SCRIPTS.name, {"library": row["library"], "version": filters.library_version}
        return _OWN_TABLE.name, {"q": row["library"]}

    def narrowing(self, filters: LibraryTrending) -> str:
        return filters.library_version

    def measure(self, options: LibraryOptions) -> Measure:
        return _OF_PAGES if options.by == "pages" else _OF_DOMAINS


LIBRARIES = Libraries()


def _is_too_small(build: OpenBuild) -> bool:
    return build.facts["crawled_domains"] < THIN_DOMAINS


def _is_cut_to_tags(series: Series, build: OpenBuild) -> bool:
    """Script tags may be all that one of the others has."""
    return build.has(HAS_LOADS) and not all(one.has(HAS_LOADS) for one in series.answering_builds.values())


def _counted(series: Series, build: OpenBuild) -> str:
    return "FROM src_libraries" if _is_cut_to_tags(series, build) else _WHOLE


def _of_a_version(series: Series, build: OpenBuild, version: str) -> Query:
    """As `_counted`, by the products' own SQL over the loads of that version."""
    chosen = of_version(version) & Condition("library IN (FROM lines)")
    if _is_cut_to_tags(series, build):
        chosen &= Condition("fact IN ('scripts', 'traits')")
    given = {
        "loads": f"FROM stored_loads WHERE {chosen.sql}",
        "layouts": "FROM main.layouts",
        "crawled_domains": "SELECT domain, '' AS domain_group, sum(pages) AS pages FROM main.layouts GROUP BY domain",
    }
    steps = over_part_of_inputs(["libraries", "library_spreads"], given)
    return Query(f"WITH stored_loads AS NOT MATERIALIZED (FROM loads) FROM ({steps} {_WHOLE})", chosen.arguments)


def _countable(series: Series, build: OpenBuild) -> set[str]:
    """Those that it would have counted. A package has no rule, and shows only where a page loads it, so what another
    build found by the same rules counts too."""
    builds, known = series.answering_builds.values(), Query("SELECT library FROM known_libraries")
    rules = {one.folder: one.manifest.provenance.lists.get("library_rules") for one in builds}
    alike = [one for one in builds if rules[one.folder] == rules[build.folder]]
    return {row["library"] for one in alike for row in fetch_once(one, known)}


def spellings(series: Series, typed: str) -> list[str]:
    """A name is refused only if none of the datasets knows it."""
    found, refusals = [], []
    for build in series.answering_builds.values():
        try:
            found.append(OneLibrary.read({"library": typed}, build).library)
        except ParameterError as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[-1]
    return found
