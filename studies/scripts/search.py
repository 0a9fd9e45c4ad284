"""Exact searches over the distinct sets of libraries or files that pages load."""

from studies.index.versions import Index
from studies.scripts.parameters import LIBRARIES, Combination, Items, most_used
from studies.scripts.sets import COMMON_NAMES, TOP_FILES, as_rare
from studies.tables.basis import Basis
from studies.tables.declaration import Query
from studies.tables.filters import Condition
from studies.tables.reading import fetch, fetch_once

EXAMPLES = 100


def matching_pages(index: Index, search: Combination) -> int:
    sets = _sets(search, _matching(index, search))
    (row,) = fetch_once(index, Query(f"SELECT sum(pages) AS total FROM ({sets.sql})", sets.arguments))
    return int(row["total"] or 0)


def unseen_terms(index: Index, search: Combination) -> list[str]:
    """The names in a search that no page loads: most likely typing errors."""
    items, flags = search.items, _flags(index, search.items)
    terms = [term for term in (*search.having, *search.lacking) if term not in flags]
    query = Query(f"SELECT {items.column} AS name FROM {items.counts} WHERE name IN $terms", {"terms": terms})
    seen = {row["name"] for row in fetch(index, query)} if terms else set()
    return [term for term in terms if term not in seen]


def examples_query(basis: Basis, search: Combination) -> Query:
    sets = _sets(search, _matching(basis.index, search))
    sql = f"""
        WITH commonest AS (
            FROM ({sets.sql}) ORDER BY pages DESC, example, common, rare LIMIT {EXAMPLES}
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


def companions_query(basis: Basis, search: Combination) -> Query:
    if search.items == LIBRARIES and len(search.having) == 1 and not search.lacking:
        return _measured(basis, search, _stored_pairs(LIBRARIES, search.having[0]), above=0)
    return _measured(basis, search, _companions(basis.index, search, with_rare=True), above=0)


def leading_companions_query(basis: Basis, search: Combination) -> Query | None:
    """The stored pairs, or the masks, count the most used names. No other can have more pages than the next one has."""
    index, items, having = basis.index, search.items, search.having
    if items == LIBRARIES:  # they are few
        return None
    if len(having) == 1 and not search.lacking and having[0] in most_used(index, items, TOP_FILES):
        counted, companions = TOP_FILES, _stored_pairs(items, having[0])
    elif {*having, *search.lacking} <= _flags(index, items).keys():
        counted, companions = COMMON_NAMES, _companions(index, search, with_rare=False)
    else:
        return None
    next_one = Query(f"SELECT pages FROM {items.counts} ORDER BY pages DESC LIMIT 1 OFFSET {counted}")
    return _measured(basis, search, companions, max((row["pages"] for row in fetch_once(index, next_one)), default=0))


def _measured(basis: Basis, search: Combination, companions: Query, above: int) -> Query:
    """The companions that are on more matching pages than `above`."""
    items = search.items
    sql = f"""
        WITH totals AS (SELECT {items.column} AS name, pages FROM {items.counts} WHERE pages > {above:d}),
        found AS ({companions.sql})
        SELECT
            name AS {items.column},
            found.pages,
            matching_pages,
            100 * found.pages / matching_pages AS share,
            (found.pages::HUGEINT * $dataset_pages) / (matching_pages::HUGEINT * totals.pages) AS lift
        FROM found JOIN totals USING (name), (SELECT $matching_pages::BIGINT AS matching_pages)
        WHERE found.pages > {above:d} AND NOT list_contains($searched::VARCHAR[], name)
    """
    pages = {"dataset_pages": basis.index.facts["pages"], "matching_pages": matching_pages(basis.index, search)}
    return Query(sql, {**companions.arguments, **pages, "searched": list(search.having)})


def _companions(index: Index, search: Combination, *, with_rare: bool) -> Query:
    """Each name with the matching pages that load it. It may read the `totals` of `_measured`."""
    matching = _matching(index, search)
    if search.having:
        return _pages_by_name(_sets(search, matching), with_rare)
    # Most sets match a search that only excludes, so this counts the others.
    others = _pages_by_name(_sets(search, Condition(f"NOT ({matching.sql})", matching.arguments)), with_rare)
    sql = f"""
        SELECT name, totals.pages - coalesce(others.pages, 0) AS pages
        FROM totals LEFT JOIN ({others.sql}) AS others USING (name)
    """
    return Query(sql, others.arguments)


def _stored_pairs(items: Items, name: str) -> Query:
    sql = "SELECT other AS name, pages FROM name_pairs WHERE kind = $kind AND name_pairs.name = $name"
    return Query(sql, {"kind": items.column, "name": name})


def _pages_by_name(sets: Query, with_rare: bool) -> Query:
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
    return Query(sql + rare if with_rare else sql, sets.arguments)


def _flags(index: Index, items: Items) -> dict[str, int]:
    query = Query("SELECT name, flag FROM common_names WHERE kind = $kind", {"kind": items.column})
    return {row["name"]: row["flag"] for row in fetch_once(index, query)}


def _matching(index: Index, search: Combination) -> Condition:
    having, lacking, flags = search.having, search.lacking, _flags(index, search.items)
    wanted, unwanted = (sum(flags.get(name, 0) for name in set(names)) for names in (having, lacking))
    # The first test follows from the second, and lets DuckDB skip most of the file.
    condition = Condition(
        "common >= $wanted AND common & $wanted = $wanted AND common & $unwanted = 0",
        {"wanted": wanted, "unwanted": unwanted},
    )
    tests = [(name, "") for name in having] + [(name, "NOT") for name in lacking]
    for number, (name, negation) in enumerate(tests):
        if name not in flags:
            condition &= Condition(f"{negation} contains(rare, $term{number})", {f"term{number}": as_rare(name)})
    return condition


def _sets(search: Combination, condition: Condition) -> Query:
    return (Condition("kind = $kind", {"kind": search.items.column}) & condition).applied_to("name_sets")
