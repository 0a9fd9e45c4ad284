"""How many of the links the language pairs rest on."""

from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.languages.filters import OfPairs
from studies.languages.linking import Way
from studies.tables.basis import Basis
from studies.tables.declaration import Query
from studies.tables.formatting import counted, percent
from studies.tables.reading import fetch_once

_NAMING_LANGUAGES = {"source", "target", "focus", "exclude", "involving"}

# A language's links to known languages are its coverage of all its links, which gives the number of those.
_OF_SOURCES = """
    SELECT list(language) AS codes, weighted_avg(coverage, links) AS known, weighted_avg(mixed_share, links) AS mixed
    FROM (
        SELECT DISTINCT language, coverage, {mixed_share} AS mixed_share, round(100 * source_pairs / coverage) AS links
        FROM ({pairs}) JOIN {languages} ON language = source ORDER BY language
    )
"""


def coverage_of(build: OpenBuild, way: Way) -> tuple[float, float] | None:
    """Of all links, if it has any, the shares that lead to hosts of known language and to multilingual ones."""
    links, known, mixed = (
        build.facts.get(way.of(fact), 0) for fact in ("host_links", "links_to_known", "links_to_mixed")
    )
    return (100 * known / links, 100 * mixed / links) if links else None


def coverage_caveat(build: OpenBuild, way: Way = Way.HOSTS) -> str:
    if not build.has(HAS_LINKS):
        return "Coverage: not in this data. The counts were imported, so the pages behind them cannot be checked."
    if not (shares := coverage_of(build, way)):
        return f"Coverage: the {'sample' if build.has(HAS_PAGES) else 'graph'} has no links between domains."
    return _coverage("host pairs", *shares)


def coverage_caveats(basis: Basis, filters: OfPairs) -> list[str]:
    """With the way of counting, where there is more than one."""
    return [*[filters.way.in_words] * basis.build.has(HAS_PAGES), *_coverage_of_sources(basis.build, filters)]


def _coverage_of_sources(build: OpenBuild, filters: OfPairs) -> list[str]:
    """Where the filters name a language, it is the coverage of the linking languages that they leave."""
    way, conditions = filters.way, filters.conditions(build)
    if not (conditions.keys() & _NAMING_LANGUAGES and build.has(HAS_LINKS)):
        return [coverage_caveat(build, way)]
    pairs = (conditions.get("source") or filters.condition(build)).applied_to(way.of("language_pairs"))
    mixed_share = "mixed_share" if "mixed_share" in build.manifest.columns["languages"] else "NULL"
    sql = _OF_SOURCES.format(pairs=pairs.sql, languages=way.of("languages"), mixed_share=mixed_share)
    (row,) = fetch_once(build, Query(sql, pairs.arguments))
    if not (codes := row["codes"]):
        return []
    sources = filters.name_of(codes[0]) if len(codes) == 1 else f"these {counted(len(codes), 'linking language')}"
    return [_coverage(f"host pairs from {sources}", row["known"], row["mixed"])]


def _coverage(links: str, known: float, mixed: float | None) -> str:
    multilingual = "" if mixed is None else f"; {percent(mixed)} lead to multilingual hosts"
    return f"Coverage: {percent(known)} of {links} lead to a host of known language{multilingual}."
