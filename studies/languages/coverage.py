"""How many of the links the language pairs rest on."""

from studies.builds.manifest import Need
from studies.languages.filters import OfPairs
from studies.tables.basis import Basis
from studies.tables.declaration import Query
from studies.tables.formatting import counted, percent
from studies.tables.reading import fetch_once
from studies.versions.access import Index

_NAMING_LANGUAGES = {"source", "target", "focus", "exclude", "involving"}

# A language's links to known languages are its coverage of all its links, which gives the number of those.
_OF_SOURCES = """
    SELECT list(language) AS codes, weighted_avg(coverage, links) AS known, weighted_avg(mixed_share, links) AS mixed
    FROM (
        SELECT DISTINCT language, coverage, {mixed_share} AS mixed_share, round(100 * source_pairs / coverage) AS links
        FROM ({pairs}) JOIN languages ON language = source ORDER BY language
    )
"""


def coverage_caveat(index: Index) -> str:
    if not index.has(Need.LINKS):
        return "Coverage: not in this data. The counts were imported, so the pages behind them cannot be checked."
    if not (links := index.facts["host_links"]):
        return f"Coverage: the {'sample' if index.has(Need.PAGES) else 'graph'} has no links between domains."
    return _coverage("host pairs", *(100 * index.facts[fact] / links for fact in ("links_to_known", "links_to_mixed")))


def coverage_caveats(basis: Basis, filters: OfPairs) -> list[str]:
    """Where the filters name a language, it is the coverage of the linking languages that they leave."""
    index, conditions = basis.index, filters.conditions(basis.index)
    if not (conditions.keys() & _NAMING_LANGUAGES and index.has(Need.LINKS)):
        return [coverage_caveat(index)]
    pairs = (conditions.get("source") or filters.condition(index)).applied_to("language_pairs")
    mixed_share = "mixed_share" if "mixed_share" in index.manifest.columns["languages"] else "NULL"
    (row,) = fetch_once(index, Query(_OF_SOURCES.format(pairs=pairs.sql, mixed_share=mixed_share), pairs.arguments))
    if not (codes := row["codes"]):
        return []
    sources = filters.name_of(codes[0]) if len(codes) == 1 else f"these {counted(len(codes), 'linking language')}"
    return [_coverage(f"host pairs from {sources}", row["known"], row["mixed"])]


def _coverage(links: str, known: float, mixed: float | None) -> str:
    multilingual = "" if mixed is None else f"; {percent(mixed)} lead to multilingual hosts"
    return f"Coverage: {percent(known)} of {links} lead to a host of known language{multilingual}."
