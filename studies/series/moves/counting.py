"""The queries on moves. One counts all that a page shows, and the other lists the sites."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from django.utils.functional import cached_property

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.series.basis import Comparing, Series, in_order, open_comparison
from studies.series.moves.sight import Sight
from studies.tables.declaration import Query, Row
from studies.tables.filters import Condition, equal_to_given
from studies.tables.reading import fetch_once

READS = ("pages", "page_layouts", "layouts", "loads", "subsites", "libraries", "known_libraries", "challenges")

_STEPS = Path(__file__).with_name("moved.sql").read_text(encoding="utf-8")
_SESSION = r"(?:jsessionid|phpsessid|sid)=\w{32}|(?:aspsessionid\w{8}|cfid|cftoken)=.*"

_TOTALS = f"""{_STEPS}
    SELECT 'moves' AS what, * FROM (
        SELECT library, count(*) FILTER (move = 'kept') AS kept, count(*) FILTER (move = 'added') AS added,
            count(*) FILTER (move = 'dropped') AS dropped
        FROM moved GROUP BY library
    ) LEFT JOIN (SELECT library, arg_max(category, is_newer) AS category FROM categories GROUP BY 1) USING (library)
    UNION ALL BY NAME
    SELECT 'switches' AS what, dropped AS library, added AS successor, min(category) AS category, count(*) AS sites
    FROM switched GROUP BY dropped, added
    UNION ALL BY NAME
    SELECT 'reach' AS what, count(DISTINCT site) AS sites, count(*) AS urls,
        (SELECT count(DISTINCT key) FROM captures) - count(*) AS challenged,
        (SELECT count(DISTINCT site) FROM moved WHERE move <> 'kept') AS changed,
        (SELECT count(DISTINCT coalesce(subsite, domain))
            FROM (SELECT site AS host, domain FROM older_layouts) LEFT JOIN older_subsites USING (host)) AS older_sites,
        (SELECT count(DISTINCT coalesce(subsite, domain))
            FROM (SELECT site AS host, domain FROM newer_layouts) LEFT JOIN newer_subsites USING (host)) AS newer_sites
    FROM compared_urls
    ORDER BY ALL
"""
# The evidence is from the newer build, unless the library was dropped.
_SITES = """,
    partners AS (
        SELECT site, library, list(partner ORDER BY partner) AS partners FROM (
            SELECT site, dropped AS library, added AS partner FROM switched
            UNION ALL
            SELECT site, added, dropped FROM switched
        ) GROUP BY site, library
    ),
    chosen AS MATERIALIZED (FROM moved LEFT JOIN partners USING (site, library) WHERE {condition}),
    best AS MATERIALIZED (
        SELECT site, library, is_newer, unnest(min({{'is_implied': is_implied, 'page': page, 'shown': shown}}))
        FROM found JOIN chosen USING (site, library) WHERE is_newer = (move <> 'dropped')
        GROUP BY site, library, is_newer
    ),
    scripts AS (
        SELECT library, is_newer, page, min(script) AS script
        FROM visible SEMI JOIN best USING (library, is_newer, page)
        ANTI JOIN read_otherwise USING (site, script, library)
        -- These follow from the join. Said here, they keep the other scripts from being read.
        WHERE ($about = '' OR library = $about) AND ($moving = '' OR is_newer = ($moving <> 'dropped'))
        GROUP BY ALL
    ),
    shown AS (
        SELECT site, library, is_newer, page, is_implied, if(is_implied, 'needed by ' || shown, script) AS script
        FROM best LEFT JOIN scripts USING (library, is_newer, page)
    ),
    pairs AS MATERIALIZED (
        SELECT shown.site, library, is_implied, script, shown.page,
            min(same.page) FILTER (NOT same.is_newer AND (shown.is_newer OR same.page = shown.page)) AS older_page,
            min(same.page) FILTER (same.is_newer AND (NOT shown.is_newer OR same.page = shown.page)) AS newer_page
        FROM shown JOIN captures USING (is_newer, page) JOIN answered AS same USING (key) GROUP BY ALL
    )
    SELECT name AS site, library, move, array_to_string(partners, ', ') AS switched_with, is_implied AS implied,
        script AS evidence, if(move = 'dropped', before.url, after.url) AS page,
        before.captured AS captured_before, after.captured AS captured_after
    FROM chosen JOIN pairs USING (site, library)
    JOIN (SELECT DISTINCT hash(site) AS site, site AS name FROM compared_urls) USING (site)
    JOIN older_pages AS before ON before.page = older_page JOIN newer_pages AS after ON after.page = newer_page
"""


class Reach(NamedTuple):
    """How much of the two datasets could be compared."""

    sites: int
    urls: int
    challenged: int  # more URLs that both hold, where one has only a bot challenge
    changed: int  # of the sites, those with any move
    older_sites: int
    newer_sites: int


@dataclass(frozen=True)
class Moves(Series):
    """Its `points` are the older and the newer, whichever is its `build`."""

    @cached_property
    def sight(self) -> Sight:
        return Sight(*self.points)

    @property
    def reach(self) -> Reach:
        (row,) = self._totals("reach")
        return Reach(*(row[name] for name in Reach._fields))

    def libraries(self) -> list[Row]:
        return self._totals("moves")

    def switches(self) -> list[Row]:
        return [row | {"dropped": row["library"], "added": row["successor"]} for row in self._totals("switches")]

    def sites(self, library: str, move: str, partner: str) -> Query:
        """Each may be empty, for any."""
        kept = equal_to_given(library=library, move=move)
        if partner:
            kept &= Condition("list_contains(partners, $partner)", {"partner": partner})
        return self._query(_STEPS + _SITES.format(condition=kept.sql), about=library, moving=move, **kept.arguments)

    def _totals(self, what: str) -> list[Row]:
        return [row for row in self._all_totals if row["what"] == what]

    @cached_property
    def _all_totals(self) -> list[Row]:
        return fetch_once(self.points[0].build, self._query(_TOTALS, about=""))

    def _query(self, sql: str, **arguments: object) -> Query:
        sight, (older, newer) = self.sight, self.points
        needs = pa.schema(dict.fromkeys(("library", "need", "stand_ins"), pa.string()))
        return Query(
            sql,
            {"facts": sight.facts, "rules_differ": sight.rules_differ, "session": _SESSION, **arguments},
            {
                "shared_libraries": pa.table({"library": pa.array(sight.libraries, pa.string())}),
                "shared_needs": pa.Table.from_pylist(sight.needs, needs),
            },
            beside={"older": older.build, "newer": newer.build},
        )


def require(build: OpenBuild) -> None:
    build.require(HAS_PAGES)
    build.require_products(READS)


def open_moves(build: OpenBuild, comparing: Comparing) -> Moves:
    both = open_comparison(build, comparing, require)
    points = in_order(both.builds())
    return Moves(both.build, both.others, [points[0], points[-1]], both.pins_of_others)
