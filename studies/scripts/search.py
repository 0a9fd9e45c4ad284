"""Exact searches over the distinct sets of libraries or files that pages load."""

from studies.index.versions import Index
from studies.scripts.parameters import LIBRARIES, Combination
from studies.scripts.sets import COMMON_NAMES, as_rare
from studies.tables.basis import Basis
from studies.tables.declaration import Query
from studies.tables.filters import Condition
from studies.tables.reading import fetch

EXAMPLES = 100


def matching_pages(index: Index, search: Combination) -> int:
    sets = _sets(search, _matching(index, search))
    (row,) = fetch(index, Query(f"SELECT sum(pages) AS total FROM ({sets.sql})", sets.arguments))
    return int(row["total"] or 0)


def unseen_terms(index: Index, search: Combination) -> list[str]:
    """The names in a search that no page loads: most likely typing errors."""
    terms, items = [*search.having, *search.lacking], search.items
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
    items, having = search.items, search.having
    if not having:
        found = _companions_by_subtraction(basis.index, search)
    elif items == LIBRARIES and len(having) == 1 and not search.lacking:
        found = _companions_of_one_library(having[0])
    else:
        found = _pages_by_name(_sets(search, _matching(basis.index, search)))
    sql = f"""
        WITH found AS ({found.sql}),
        totals AS (SELECT {items.column} AS name, pages AS pages_anywhere FROM {items.counts})
        SELECT
            name AS {items.column},
            pages,
            all_pages AS matching_pages,
            100 * pages / matching_pages AS share,
            (pages::HUGEINT * $dataset_pages) / (matching_pages::HUGEINT * pages_anywhere) AS lift
        FROM found JOIN totals USING (name)
        WHERE pages > 0 AND NOT list_contains($searched::VARCHAR[], name)
    """
    return Query(sql, {**found.arguments, "searched": list(having), "dataset_pages": basis.index.facts["pages"]})


def _matching(index: Index, search: Combination) -> Condition:
    having, lacking = search.having, search.lacking
    common = Query("SELECT name, flag FROM common_names WHERE kind = $kind", {"kind": search.items.column})
    flags = {row["name"]: row["flag"] for row in fetch(index, common)}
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


def _pages_by_name(sets: Query) -> Query:
    """For each name in the sets: the `pages` that load it, out of `all_pages` in them."""
    sql = f"""
        WITH sets AS MATERIALIZED (SELECT common, rare, pages FROM ({sets.sql})),
        -- Adding up each byte of the masks first leaves few values to test against each flag.
        bytes AS (
            SELECT common & (255::UBIGINT << shift::UBIGINT) AS byte, sum(pages) AS pages
            FROM (SELECT common::UBIGINT AS common, pages FROM sets), range(0, {COMMON_NAMES}, 8) shifts(shift)
            GROUP BY byte
        ),
        loads AS (
            SELECT name, pages FROM bytes JOIN common_names ON kind = $kind AND byte & flag::UBIGINT <> 0
            UNION ALL
            SELECT unnest(string_split(rare, chr(10))), pages FROM sets
        )
        SELECT name, sum(pages)::BIGINT AS pages, (SELECT sum(pages)::BIGINT FROM sets) AS all_pages
        FROM loads WHERE name <> '' GROUP BY name
    """
    return Query(sql, sets.arguments)


def _companions_of_one_library(library: str) -> Query:
    sql = """
        SELECT other AS name, pages, (SELECT pages FROM libraries WHERE library = $library) AS all_pages
        FROM name_pairs WHERE kind = 'library' AND name_pairs.name = $library
    """
    return Query(sql, {"library": library})


def _companions_by_subtraction(index: Index, search: Combination) -> Query:
    """Most sets match a search that only excludes, so this counts the others."""
    items, matching = search.items, _matching(index, search)
    others = _pages_by_name(_sets(search, Condition(f"NOT ({matching.sql})", matching.arguments)))
    sql = f"""
        WITH others AS ({others.sql}),
        everywhere AS (SELECT {items.column} AS name, pages FROM {items.counts})
        SELECT
            name,
            everywhere.pages - coalesce(others.pages, 0) AS pages,
            (SELECT sum(pages)::BIGINT FROM ({_sets(search, matching).sql})) AS all_pages
        FROM everywhere LEFT JOIN others USING (name)
    """
    return Query(sql, others.arguments)
