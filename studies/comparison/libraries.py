"""The libraries of two datasets, side by side."""

from collections.abc import Sequence

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.comparison.basis import TwoBuilds
from studies.comparison.changes import with_intervals
from studies.comparison.naming import labels
from studies.languages.limits import THIN_DOMAINS
from studies.scripts.needs import HAS_LOADS
from studies.tables.declaration import Query
from studies.tables.formatting import listed
from studies.tables.intervals import has_intervals
from studies.tables.reading import fetch, fetch_columns, fetch_once

_WHOLES = "SELECT true AS of_whole, domain_group, pages AS whole FROM grouped_pages"

# A library that a dataset's rules do not know has no count there, which is not a count of zero.
_SIDE_BY_SIDE = """
    SELECT library, our_pages AS pages, other_pages,
        100 * our_pages / nullif($pages, 0) AS share,
        100 * other_pages / nullif($other_pages, 0) AS other_share,
        other_share - share AS change,
        effective_size(our_pages, $pages, our_squares, our_products, $squares) AS size,
        effective_size(other_pages, $other_pages, their_squares, their_products, $other_squares) AS other_size
    FROM (
        SELECT library,
            coalesce(ours.pages, if(list_contains($countable::VARCHAR[], library), 0, NULL)) AS our_pages,
            coalesce(theirs.pages, if(list_contains($other_countable::VARCHAR[], library), 0, NULL)) AS other_pages,
            ours.part_squares AS our_squares, ours.products AS our_products,
            theirs.part_squares AS their_squares, theirs.products AS their_products
        FROM ({counted}) AS ours FULL JOIN theirs USING (library)
    )
"""


def require_libraries(build: OpenBuild) -> None:
    build.require(HAS_PAGES)
    groups = ["grouped_libraries"] if has_intervals(build) else []
    build.require_products(["libraries", "library_spreads", "known_libraries", "grouped_pages", *groups])


def is_too_small(build: OpenBuild) -> bool:
    """Each of its libraries' shares is then thin, a zero too."""
    return build.has(HAS_PAGES) and build.facts["crawled_domains"] < THIN_DOMAINS


def countable_libraries(build: OpenBuild, among: Sequence[OpenBuild]) -> set[str]:
    """Those that it would have counted. A package has no rule, and shows only where a page loads it, so what another
    build found by the same rules counts too."""
    rules, known = build.manifest.provenance.lists.get("library_rules"), Query("SELECT library FROM known_libraries")
    alike = [one for one in among if one.manifest.provenance.lists.get("library_rules") == rules]
    return {row["library"] for one in alike for row in fetch_once(one, known)}


def compared_libraries(both: TwoBuilds) -> Query:
    for build in both.builds():
        require_libraries(build)
    totals = _totals(both.build, "", both) | _totals(both.second, "other_", both)
    ours, theirs = (
        f"SELECT library, pages, part_squares, products FROM {counted_alike(build, both.builds())} ORDER BY ALL"
        for build in both.builds()
    )
    rows = Query(_SIDE_BY_SIDE.format(counted=ours), totals, {"theirs": fetch_columns(both.second, Query(theirs))})

    def parts(build: OpenBuild) -> str:
        pages = "src_pages" if _is_cut_to_tags(build, both.builds()) else "pages"
        return f"SELECT library, domain_group, {pages} AS part FROM grouped_libraries"

    return with_intervals(rows, both, "library", "true", parts, _WHOLES)


def counted_alike(build: OpenBuild, among: Sequence[OpenBuild]) -> str:
    """Its libraries with their spreads, by tags alone if that is all that one of the others has."""
    return "src_libraries" if _is_cut_to_tags(build, among) else "libraries NATURAL JOIN library_spreads"


def cut_to_tags_caveats(among: Sequence[OpenBuild]) -> list[str]:
    if not any(_is_cut_to_tags(build, among) for build in among):
        return []
    lacking = [label for build, label in zip(among, labels(among), strict=True) if _has_tags_only(build)]
    return [
        f"Only script tags are counted on every side, since nothing else was counted in {listed(lacking)}. A dataset's "
        "own table may also count deferred scripts and inline code."
    ]


def _is_cut_to_tags(build: OpenBuild, among: Sequence[OpenBuild]) -> bool:
    return build.has(HAS_LOADS) and any(map(_has_tags_only, among))


def _has_tags_only(build: OpenBuild) -> bool:
    return build.has(HAS_PAGES) and not build.has(HAS_LOADS)


def _totals(build: OpenBuild, prefix: str, both: TwoBuilds) -> dict[str, object]:
    (row,) = fetch(build, Query("SELECT coalesce(sum(whole_squares), 0) AS squares FROM grouped_pages"))
    countable = sorted(countable_libraries(build, both.builds()))
    return {f"{prefix}pages": build.facts["pages"], f"{prefix}squares": row["squares"], f"{prefix}countable": countable}
