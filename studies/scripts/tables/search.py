"""Exact searches over the distinct sets of libraries or files that pages load. name_sets.sql explains their shape."""

from dataclasses import replace
from itertools import islice

from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_LOADS
from studies.scripts.tables import dependencies
from studies.scripts.tables.large_builds import early_domain
from studies.scripts.tables.near_matches import file_hint
from studies.scripts.tables.parameters import COMMON_NAMES, LIBRARIES, TOP_FILES, Combination, Items, most_used
from studies.tables.basis import Basis
from studies.tables.declaration import Query
from studies.tables.filters import Condition, equal_to_given
from studies.tables.reading import fetch_columns_once, fetch_once

EXAMPLES = 100

_MOST_HINTS = 5


def matching_pages(build: OpenBuild, search: Combination) -> int:
    sets = _matching_sets(build, search)
    (row,) = fetch_once(build, replace(sets, sql=f"SELECT sum(pages) AS total FROM ({sets.sql})"))
    return int(row["total"] or 0)


def unseen_terms(build: OpenBuild, search: Combination) -> list[str]:
    """The names in a search that no page loads: most likely typing errors."""
    items, flags = search.items, _flags(build, search.items)
    terms = [term for term in (*search.having, *search.lacking) if term not in flags]
    query = Query(f"SELECT {items.column} AS name FROM {items.counts} WHERE name IN $terms", {"terms": terms})
    seen = {row["name"] for row in fetch_once(build, query)} if terms else set()
    return [term for term in terms if term not in seen]


def hints(build: OpenBuild, search: Combination) -> list[str]:
    """A library that no rule knows is refused, so only a file can be misspelled."""
    terms = unseen_terms(build, search)[:_MOST_HINTS]
    if search.items != LIBRARIES:
        return [
            f"No page has a script tag for {term}. {file_hint(build, term) or 'Check the spelling.'}" for term in terms
        ]
    unseen = [f"No page {'loads' if build.has(HAS_LOADS) else 'has a script tag for'} {term}." for term in terms]
    return [*unseen, *islice(dependencies.remarks(build, search), _MOST_HINTS)]


def examples_query(basis: Basis, search: Combination) -> Query:
    sets = _sets(basis.build, search, _matching(basis.build, search))
    grouped = f"SELECT common, rare, sum(pages)::BIGINT AS pages, min(example) AS example {sets.sql} GROUP BY ALL"
    distinct_sets = grouped if search.is_narrowed and not search.part else sets.sql
    sql = f"""
        WITH commonest AS (
            FROM ({distinct_sets}) ORDER BY pages DESC, example, common, rare LIMIT {EXAMPLES}
        ),
        flags AS (
            SELECT coalesce(list({{name: name, flag: flag}}), []) AS flags FROM common_names WHERE kind = $kind
        ),
        named AS (
            SELECT
                example,
                pages,
                [one.name FOR one IN flags IF common & one.flag <> 0] AS common_ones,
                [name FOR name IN string_split(rare, chr(10)) IF name <> ''] AS rare_ones
            FROM commonest, flags
        )
        SELECT example AS url, pages, array_to_string(list_sort(common_ones || rare_ones), ', ') AS loads
        FROM named
    """
    return Query(sql, sets.arguments)


def pages_query(basis: Basis, search: Combination) -> Query:
    kind = Condition("kind = $kind", {"kind": search.items.column})
    sets = (kind & _matching(basis.build, search) & search.condition(basis.build)).applied_to("layout_sets")
    pages = f"SELECT page FROM page_layouts WHERE layout IN (SELECT layout {sets.sql})"
    return Query(f"FROM pages WHERE page IN ({pages})", sets.arguments)


def first_pages_query(basis: Basis, search: Combination, sort: str) -> Query | None:
    if sort or not (last := early_domain(basis.build)):
        return None
    pages = pages_query(basis, search)
    return Query(f"{pages.sql} AND domain <= $last", {**pages.arguments, "last": last})


def companions_query(basis: Basis, search: Combination) -> Query:
    if search.items == LIBRARIES and _is_for_one_name(search):
        return _measured(basis, search, _stored_pairs(LIBRARIES, search.having[0]), above=0)
    return _measured(basis, search, _companions(basis.build, search, with_rare=True), above=0)


def leading_companions_query(basis: Basis, search: Combination) -> Query | None:
    """The stored pairs, or the masks, count the most used names. No other can have more pages than the next one has."""
    build, items, having = basis.build, search.items, search.having
    if items == LIBRARIES:  # they are few
        return None
    if _is_for_one_name(search) and having[0] in most_used(build, items, TOP_FILES):
        counted, companions = TOP_FILES, _stored_pairs(items, having[0])
    elif {*having} <= _flags(build, items).keys():
        counted, companions = COMMON_NAMES, _companions(build, search, with_rare=False)
    else:
        return None
    next_one = Query(f"SELECT pages FROM {items.counts} ORDER BY pages DESC LIMIT 1 OFFSET {counted}")
    return _measured(basis, search, companions, max((row["pages"] for row in fetch_once(build, next_one)), default=0))


def _is_for_one_name(search: Combination) -> bool:
    """Among all pages, so that the stored pairs answer it."""
    return len(search.having) == 1 and not search.lacking and not search.is_narrowed


def _measured(basis: Basis, search: Combination, companions: Query, above: int) -> Query:
    """The companions that are on more matching pages than `above`. If that is not zero, none of them is rare."""
    build, items = basis.build, search.items
    totals = Query(f"SELECT {items.column} AS name, pages FROM {items.counts} WHERE pages > {above:d}")
    if search.is_narrowed:
        totals = _pages_by_name(items, _sets(build, search, Condition()), with_rare=not above)
    sql = f"""
        WITH totals AS ({totals.sql}),
        found AS ({companions.sql})
        SELECT
            name AS {items.column},
            found.pages,
            matching_pages,
            100 * found.pages / matching_pages AS share,
            (found.pages::HUGEINT * $dataset_pages) / (matching_pages::HUGEINT * totals.pages) AS lift,
            {dependencies.companion_cell(items)} AS dependency
        FROM found JOIN totals USING (name), (SELECT $matching_pages::BIGINT AS matching_pages)
        WHERE found.pages > {above:d} AND NOT list_contains($searched::VARCHAR[], name)
    """
    pages = {"dataset_pages": search.totals(build).pages, "matching_pages": matching_pages(build, search)}
    arguments = {**totals.arguments, **companions.arguments, **pages, "searched": list(search.having)}
    return Query(sql, arguments, companions.frames)


def _companions(build: OpenBuild, search: Combination, *, with_rare: bool) -> Query:
    """Each name with the matching pages that load it. It may read the `totals` of `_measured`."""
    if search.having:
        return _pages_by_name(search.items, _matching_sets(build, search), with_rare)
    matching = _matching(build, search)
    # Most sets match a search that only excludes, so this counts the others.
    others = _pages_by_name(
        search.items, _sets(build, search, Condition(f"NOT ({matching.sql})", matching.arguments)), with_rare
    )
    sql = f"""
        SELECT name, totals.pages - coalesce(others.pages, 0) AS pages
        FROM totals LEFT JOIN ({others.sql}) AS others USING (name)
    """
    return Query(sql, others.arguments)


def _stored_pairs(items: Items, name: str) -> Query:
    sql = "SELECT other AS name, pages FROM name_pairs WHERE kind = $kind AND name_pairs.name = $name"
    return Query(sql, {"kind": items.column, "name": name})


def _pages_by_name(items: Items, sets: Query, with_rare: bool) -> Query:
    # Adding up each byte of the masks first leaves few values to test against each flag.
    sql = f"""
        WITH masks AS (SELECT common::UBIGINT AS common, sum(pages) AS pages FROM ({sets.sql}) GROUP BY ALL),
        bytes AS (
            SELECT common & (255::UBIGINT << shift::UBIGINT) AS byte, sum(pages) AS pages
            FROM masks, range(0, {COMMON_NAMES}, 8) shifts(shift)
            GROUP BY byte
        )
        SELECT name, sum(pages)::BIGINT AS pages
        FROM bytes JOIN common_names ON kind = $kind AND byte & flag::UBIGINT <> 0
        GROUP BY name
    """
    rare = f"""
        UNION ALL
        SELECT name, sum(pages)::BIGINT
        FROM (SELECT unnest(string_split(rare, chr(10))) AS name, pages FROM ({sets.sql}))
        WHERE name <> ''
        GROUP BY name
    """
    return Query(sql + rare if with_rare else sql, {**sets.arguments, "kind": items.column}, sets.frames)


def _flags(build: OpenBuild, items: Items) -> dict[str, int]:
    query = Query("SELECT name, flag FROM common_names WHERE kind = $kind", {"kind": items.column})
    return {row["name"]: row["flag"] for row in fetch_once(build, query)}


def _matching(build: OpenBuild, search: Combination) -> Condition:
    having, lacking, flags = search.having, search.lacking, _flags(build, search.items)
    wanted, unwanted = (sum(flags.get(name, 0) for name in set(names)) for names in (having, lacking))
    # The first test follows from the second, and lets DuckDB skip most of the file.
    condition = Condition(
        "common >= $wanted AND common & $wanted = $wanted AND common & $unwanted = 0",
        {"wanted": wanted, "unwanted": unwanted},
    )
    tests = [(name, "") for name in having] + [(name, "NOT") for name in lacking]
    for number, (name, negation) in enumerate(tests):
        if name not in flags:
            condition &= Condition(f"{negation} contains(rare, $term{number})", {f"term{number}": f"\n{name}\n"})
    return condition


def _matching_sets(build: OpenBuild, search: Combination) -> Query:
    """To find a rare name means to read all sets, and few match. So those are kept for every part of the page."""
    sets = _sets(build, search, _matching(build, search))
    if {*search.having} <= _flags(build, search.items).keys():
        return sets
    found = fetch_columns_once(build, replace(sets, sql=f"SELECT common, rare, pages {sets.sql} ORDER BY ALL"))
    return Query("FROM matching_sets", frames={"matching_sets": found})


def _sets(build: OpenBuild, search: Combination, condition: Condition) -> Query:
    """Each set once, unless the search is within pages that have no `part`. Then it has a row for each layout."""
    condition &= Condition("kind = $kind", {"kind": search.items.column})
    if not search.is_narrowed:
        return condition.applied_to("name_sets")
    chosen = search.condition(build)
    if search.part:
        return (condition & equal_to_given(part=search.part)).applied_to("part_sets")
    return (condition & chosen).applied_to("layout_sets")
