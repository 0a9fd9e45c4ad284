"""The libraries of two datasets, side by side."""

from collections.abc import Sequence

from studies.builds.manifest import Need
from studies.comparison.basis import TwoBuilds
from studies.comparison.changes import with_intervals
from studies.comparison.naming import labels
from studies.languages.limits import THIN_DOMAINS
from studies.tables.declaration import Query
from studies.tables.formatting import listed
from studies.tables.intervals import has_intervals
from studies.tables.reading import fetch, fetch_columns, fetch_once
from studies.versions.access import Index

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


def require_libraries(index: Index) -> None:
    index.require(Need.PAGES)
    groups = ["grouped_libraries"] if has_intervals(index) else []
    index.require_products(["libraries", "library_spreads", "known_libraries", "grouped_pages", *groups])


def is_too_small(index: Index) -> bool:
    """Each of its libraries' shares is then thin, a zero too."""
    return index.has(Need.PAGES) and index.facts["crawled_domains"] < THIN_DOMAINS


def countable_libraries(index: Index, among: Sequence[Index]) -> set[str]:
    """Those that it would have counted. A package has no rule, and shows only where a page loads it, so what another
    build found by the same rules counts too."""
    rules, known = index.manifest.provenance.library_rules, Query("SELECT library FROM known_libraries")
    alike = [one for one in among if one.manifest.provenance.library_rules == rules]
    return {row["library"] for one in alike for row in fetch_once(one, known)}


def compared_libraries(both: TwoBuilds) -> Query:
    for index in both.indexes():
        require_libraries(index)
    totals = _totals(both.index, "", both) | _totals(both.second, "other_", both)
    ours, theirs = (
        f"SELECT library, pages, part_squares, products FROM {counted_alike(index, both.indexes())} ORDER BY ALL"
        for index in both.indexes()
    )
    rows = Query(_SIDE_BY_SIDE.format(counted=ours), totals, {"theirs": fetch_columns(both.second, Query(theirs))})

    def parts(index: Index) -> str:
        pages = "src_pages" if _is_cut_to_tags(index, both.indexes()) else "pages"
        return f"SELECT library, domain_group, {pages} AS part FROM grouped_libraries"

    return with_intervals(rows, both, "library", "true", parts, _WHOLES)


def counted_alike(index: Index, among: Sequence[Index]) -> str:
    """Its libraries with their spreads, by tags alone if that is all that one of the others has."""
    return "src_libraries" if _is_cut_to_tags(index, among) else "libraries NATURAL JOIN library_spreads"


def cut_to_tags_caveats(among: Sequence[Index]) -> list[str]:
    if not any(_is_cut_to_tags(index, among) for index in among):
        return []
    lacking = [label for index, label in zip(among, labels(among), strict=True) if _has_tags_only(index)]
    return [
        f"Only script tags are counted on every side, since nothing else was counted in {listed(lacking)}. A dataset's "
        "own table may also count deferred scripts and inline code."
    ]


def _is_cut_to_tags(index: Index, among: Sequence[Index]) -> bool:
    return index.has(Need.LOADS) and any(map(_has_tags_only, among))


def _has_tags_only(index: Index) -> bool:
    return index.has(Need.PAGES) and not index.has(Need.LOADS)


def _totals(index: Index, prefix: str, both: TwoBuilds) -> dict[str, object]:
    (row,) = fetch(index, Query("SELECT coalesce(sum(whole_squares), 0) AS squares FROM grouped_pages"))
    countable = sorted(countable_libraries(index, both.indexes()))
    return {f"{prefix}pages": index.facts["pages"], f"{prefix}squares": row["squares"], f"{prefix}countable": countable}
