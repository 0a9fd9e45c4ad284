"""Libraries over time."""

from dataclasses import dataclass, replace

import pyarrow as pa

from studies.charts.counted import WHOLE_SQUARES, Counts
from studies.comparison.libraries import (
    countable_libraries,
    counted_alike,
    cut_to_tags_caveats,
    is_too_small,
    require_libraries,
)
from studies.comparison.trends import tables
from studies.comparison.trends.basis import Trend, Trending, open_trend
from studies.comparison.trends.methods import compare_methods, pages_per_domain_caveats
from studies.comparison.trends.points import Point
from studies.languages.limits import THIN_DOMAINS
from studies.scripts.tables.caveats import LOWER_BOUNDS
from studies.scripts.tables.columns import LIBRARY
from studies.scripts.tables.counts import LIBRARIES
from studies.scripts.tables.parameters import OneLibrary
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import Names, text_field
from studies.tables.intervals import bounds_sql, has_intervals
from studies.tables.parameters import ParameterError
from studies.tables.presentation import Presentation, thin_doubts

# A dataset's own table, and a zero for each other library that it would have counted.
_WITH_ZEROS = f"""
    WITH own AS ({{own_table}}),
    zero AS (
        SELECT 0 AS pages, 0 AS domains, 0::DOUBLE AS page_share, 0::DOUBLE AS domain_share,
            {bounds_sql("page_share", "page_size")}, {bounds_sql("domain_share", "domain_size")}
        FROM (
            SELECT effective_size(0, $all_pages, 0, 0, sum(whole_squares)) AS page_size,
                effective_size(0, $all_domains, 0, 0, $all_domains) AS domain_size
            FROM grouped_pages
        )
        WHERE $all_pages > 0
    )
    SELECT library, pages, domains, page_share, domain_share, $is_thin AS thin,
        if($has_intervals, COLUMNS('_(low|high)$'), NULL)
    FROM (
        FROM own
        UNION ALL BY NAME
        FROM zero, (SELECT library FROM countable EXCEPT SELECT library FROM own)
    )
"""
_OVER_TIME = """
    WITH lines AS (
        SELECT DISTINCT library FROM figures
        WHERE if(len($asked::VARCHAR[]) > 0, list_contains($asked::VARCHAR[], library), pages > 0)
    )
    SELECT *,
        round(sum(page_share) OVER (PARTITION BY library), 9) AS all_shares -- a sum of floats depends on its order
    FROM (FROM points, lines) LEFT JOIN figures USING (position, library)
"""


@dataclass(frozen=True)
class LibraryTrending(Trending):
    library: str = text_field("Library", "Only this library, in any letter case.", names=Names.LIBRARIES)


def _spellings(trend: Trend, typed: str) -> list[str]:
    """A name is refused only if none of the datasets knows it."""
    found, refusals = set(), []
    for point in trend.answering if typed else []:
        try:
            found.add(OneLibrary.read({"library": typed}, point.build).library)
        except ParameterError as refusal:
            refusals.append(refusal)
    if refusals and not found:
        raise refusals[-1]
    return sorted(found)


def _libraries_over_time(trend: Trend, chosen: LibraryTrending) -> Query:
    builds = [point.build for point in trend.answering]

    def figures(point: Point) -> Query:
        build = point.build
        counted = Query(f"FROM {counted_alike(build, builds)}, {WHOLE_SQUARES}")
        own = Counts(counted, build.facts["pages"], build.facts["crawled_domains"]).with_shares(intervals=True)
        return Query(
            _WITH_ZEROS.format(own_table=own.sql),
            {**own.arguments, "is_thin": is_too_small(build), "has_intervals": has_intervals(build)},
            {"countable": pa.table({"library": pa.array(countable_libraries(build, builds), pa.string())})},
        )

    asked = _spellings(trend, chosen.library)
    methods = compare_methods(trend.answering, of_domains=True)
    frames = {"points": tables.points_frame(trend, methods), "figures": tables.gather(trend, figures)}
    return Query(_OVER_TIME, {"asked": asked}, frames)


def _caveats(trend: Trend, _: LibraryTrending) -> list[str]:
    return [
        LOWER_BOUNDS,
        *cut_to_tags_caveats([point.build for point in trend.answering]),
        *pages_per_domain_caveats(trend.answering),
        *tables.trend_caveats(trend),
    ]


LIBRARY_TREND = Table(
    "trend-libraries",
    "Libraries over time",
    "Each dataset's shares of pages and of domains that load a library, from the oldest to the newest.",
    [
        tables.DATASET,
        tables.DATE,
        replace(LIBRARY, subject=None),
        *tables.share_columns(
            LIBRARIES.table.column("page_share"),
            "The share of pages that load the library. Empty if the dataset's rules do not know the library.",
        ),
        *tables.share_columns(
            LIBRARIES.table.column("domain_share"),
            "The share of domains that load the library. It grows with the pages read from each domain.",
        ),
        Column("pages", Unit.COUNT, "The pages that load the library.", blank="–"),
        Column("domains", Unit.COUNT, "The domains with a page that loads the library.", blank="–"),
        Column(
            "thin",
            Unit.FLAG,
            f"Whether the dataset has fewer than {THIN_DOMAINS} domains.",
            blank="–",
            label="thin evidence",
        ),
        tables.VERSION,
        tables.MADE_DIFFERENTLY,
    ],
    "all_shares DESC, library, position",
    _libraries_over_time,
    LibraryTrending,
    reads=[*LIBRARIES.table.reads, "known_libraries"],
    costly=True,
    rests_on=lambda build, chosen: open_trend(build, chosen, require_libraries),
    caveats=_caveats,
    present=lambda trend, chosen: Presentation(thin_doubts),
)
