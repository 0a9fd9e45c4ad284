"""Whose links were read. A host that is only linked to has a language too, and nothing is known of its own links."""

from ingest.formats.language.codes import MIXED, UNKNOWN, language_name
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.languages.filters import Ends, OfPairs
from studies.languages.linking import Way
from studies.tables.declaration import Query, Row
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_LINKING = "SELECT language FROM languages WHERE coverage IS NOT NULL"
_CRAWLED = "SELECT DISTINCT language FROM hosts WHERE pages > 0"  # those whose hosts link nowhere too
_OF_PAGES = "SELECT language FROM languages WHERE pages > 0"
_ALL = "SELECT language FROM languages"
_IMPORTED = "SELECT DISTINCT source AS language FROM language_pairs"


def read_languages(build: OpenBuild, way: Way) -> list[str]:
    """Those whose links to others are measured.

    Where pages were chosen by language, a few are on hosts of another. They say nothing of that one's own pages.
    """
    if way is Way.PAGES:
        sql = _OF_PAGES
    elif build.has(HAS_PAGES):
        sql = _CRAWLED if build.holds(["hosts"]) else _LINKING
    else:
        sql = _ALL if build.has(HAS_LINKS) else _IMPORTED
    codes = {row["language"] for row in fetch_once(build, Query(sql))} - {UNKNOWN, MIXED}
    chosen = build.manifest.chosen_language
    return sorted(codes & {chosen} if chosen else codes)


def unmeasured_sides(build: OpenBuild, way: Way) -> dict[str, list[str]]:
    """By the columns of `languages`, those for which no link could have been found."""
    origin, read = build.manifest.provenance, {*read_languages(build, way)}
    codes = sorted({row["language"] for row in fetch_once(build, Query(_ALL))} - {UNKNOWN, MIXED})
    # With no directory and no parent, only the hosts that were read have a language.
    knows_others = origin.directory or origin.slice or not build.has(HAS_PAGES) or len(read) > 1
    return {
        "incoming": [code for code in codes if read <= {code}],
        "outgoing": [code for code in codes if not (code in read and knows_others)],
    }


def as_measured(languages: Selection[OfPairs], rows: list[Row]) -> list[Row]:
    """Rows of `languages`, as sentences and charts may quote them."""
    sides = unmeasured_sides(languages.build, languages.parameters.way)
    return [row | {side: None for side, codes in sides.items() if row["language"] in codes} for row in rows]


def why_unmeasured(pairs: Selection[OfPairs]) -> str:
    """Empty unless From, or else To, asks for links that nothing was read for."""
    build, filters = pairs.build, pairs.parameters
    if not (isinstance(filters, Ends) and filters.product == "language_pairs" and filters.ends()):
        return ""
    asked, read = filters.source or filters.target, {*read_languages(build, filters.way)}
    codes = {*filters.covered(build, [asked])} - {UNKNOWN, MIXED}
    if filters.source and codes and not codes & read:
        return f"Links from {language_name(asked)} are not in this data: {_why(build, filters.way, 'in it')}."
    if not filters.source and len(codes) == 1 and read <= codes:
        reason = _why(build, filters.way, "in another language")
        return f"Links to {language_name(asked)} from other languages are not in this data: {reason}."
    return ""


def _why(build: OpenBuild, way: Way, in_which: str) -> str:
    if (chosen := build.manifest.chosen_language) and chosen in read_languages(build, way):
        return f"only pages in {language_name(chosen)} were read"
    if chosen and way is Way.PAGES:
        return f"its pages were chosen as {language_name(chosen)}, but the detector found none to be so"
    if chosen:
        return f"only pages in {language_name(chosen)} were read, and all of them are on hosts of other languages"
    if way is Way.PAGES:
        return f"no page {in_which} was read"
    return f"no host {in_which} was read" if build.has(HAS_PAGES) else f"it lists no linking host {in_which}"
