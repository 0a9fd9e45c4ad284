"""How many of the links the language pairs rest on."""

from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.languages.filters import OfPairs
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
        FROM ({pairs}) JOIN languages ON language = source ORDER BY language
    )
"""


def coverage_caveat(build: OpenBuild) -> str:
    if not build.has(HAS_LINKS):
        return "Coverage: not in this data. The counts were imported, so the pages behind them cannot be checked."
    if not (links := build.facts["host_links"]):
        return f"Coverage: the {'sample' if build.has(HAS_PAGES) else 'graph'} has no links between domains."
    return _coverage("host pairs", *(100 * build.facts[fact] / links for fact in ("links_to_known", "links_to_mixed")))


def coverage_caveats(basis: Basis, filters: OfPairs) -> list[str]:
    """Where the filters name a language, it is the coverage of the linking languages that they leave."""
    build, conditions = basis.build, filters.conditions(basis.build)
    if not (conditions.keys() & _NAMING_LANGUAGES and build.has(HAS_LINKS)):
        return [coverage_caveat(build)]
    pairs = (conditions.get("source") or filters.condition(build)).applied_to("language_pairs")
    mixed_share = "mixed_share" if "mixed_share" in build.manifest.columns["languages"] else "NULL"
    (row,) = fetch_once(build, Query(_OF_SOURCES.format(pairs=pairs.sql, mixed_share=mixed_share), pairs.arguments))
    if not (codes := row["codes"]):
        return []
    sources = filters.name_of(codes[0]) if len(codes) == 1 else f"these {counted(len(codes), 'linking language')}"
    return [_coverage(f"host pairs from {sources}", row["known"], row["mixed"])]


def _coverage(links: str, known: float, mixed: float | None) -> str:
    multilingual = "" if mixed is None else f"; {percent(mixed)} lead to multilingual hosts"
    return f"Coverage: {percent(known)} of {links} lead to a host of known language{multilingual}."
