"""Exact searches over the distinct sets of libraries or files that pages load."""

from dataclasses import replace

from studies.scripts.parameters import LIBRARIES, LibraryCombination
from studies.scripts.sets import COMMON_NAMES, as_rare, named_sets
from studies.tables.declaration import Query
from studies.tables.filters import Condition
from studies.tables.reading import fetch

EXAMPLES = 100


def matching_pages(search: LibraryCombination) -> int:
    sets = _matching(search).applied_to(f"{search.items.column}_sets")
    return int(fetch(search.index, replace(sets, sql=f"SELECT sum(pages) AS total {sets.sql}"))[0]["total"] or 0)


def unseen_terms(search: LibraryCombination) -> list[str]:
    """The names in a search that no page loads: most likely typing errors."""
    terms, items = [*search.get("having"), *search.get("lacking")], search.items
    query = Query(f"SELECT {items.column} AS name FROM {items.counts} WHERE name IN $terms", {"terms": terms})
    seen = {row["name"] for row in fetch(search.index, query)} if terms else set()
    return [term for term in terms if term not in seen]


def companions_query(search: LibraryCombination) -> Query:
    found = _loaded_by_matches(search)
    sql = f"""
        SELECT name AS {search.items.column}, pages, matching_pages, 100 * pages / matching_pages AS share,
            (pages::HUGEINT * $all_pages) / (matching_pages::HUGEINT * pages_anywhere) AS lift
        FROM ({found.sql}) WHERE pages > 0 AND NOT list_contains($searched::VARCHAR[], name)
    """
    return Query(sql, {**found.arguments, "searched": search.get("having"), "all_pages": search.index.facts["pages"]})


def examples_query(search: LibraryCombination) -> Query:
    item = search.items.column
    sets = _matching(search).applied_to(f"{item}_sets")
    commonest = named_sets(item, f"{sets.sql} ORDER BY pages DESC, example, common, rare LIMIT {EXAMPLES}")
    return replace(sets, sql=f"SELECT example AS url, pages, array_to_string(names, ', ') AS loads FROM ({commonest})")


def _matching(search: LibraryCombination) -> Condition:
    having, lacking = search.get("having"), search.get("lacking")
    flags = {row["name"]: row["flag"] for row in fetch(search.index, Query(f"FROM common_{search.items.column}"))}
    wanted, unwanted = (sum(flags.get(name, 0) for name in set(names)) for names in (having, lacking))
    # The first test follows from the second, and lets DuckDB skip most of the file.
    condition = Condition(
        f"common >= {wanted} AND common & {wanted}::UBIGINT = {wanted} AND common & {unwanted}::UBIGINT = 0"
    )
    tests = [(name, "") for name in having] + [(name, "NOT") for name in lacking]
    for number, (name, negation) in enumerate(tests):
        if name not in flags:
            condition &= Condition(f"{negation} contains(rare, $term{number})", {f"term{number}": as_rare(name)})
    return condition


def _loaded_by_matches(search: LibraryCombination) -> Query:
    """Rows of name, pages, matching_pages and pages_anywhere."""
    item, having, matching = search.items.column, search.get("having"), _matching(search)
    totals = f"(SELECT {item} AS name, pages AS pages_anywhere FROM {search.items.counts})"
    if not having:  # most sets match, so count the others and subtract
        sql = f"""
            {_counting(item, f"NOT ({matching.sql})")}
            SELECT name, pages_anywhere - coalesce(pages, 0) AS pages, pages_anywhere,
                (SELECT sum(pages)::BIGINT FROM {item}_sets WHERE {matching.sql}) AS matching_pages
            FROM {totals} LEFT JOIN counted USING (name)
        """
    elif search.items == LIBRARIES and len(having) == 1 and not search.get("lacking"):
        sql = f"""
            SELECT name, pair.pages, libraries.pages AS matching_pages, pages_anywhere
            FROM library_pairs pair JOIN libraries USING (library) JOIN {totals} ON name = other
            WHERE library = $library
        """
        return Query(sql, {"library": having[0]})
    else:
        sql = f"""
            {_counting(item, matching.sql)}
            SELECT *, (SELECT sum(pages)::BIGINT FROM sets) AS matching_pages FROM counted JOIN {totals} USING (name)
        """
    return Query(sql, matching.arguments)


def _counting(item: str, condition: str) -> str:
    """A WITH clause: the `sets` that meet the condition, and their pages `counted` by name."""
    # Counting each byte of the masks first leaves few values to test against each flag.
    return f"""
        WITH sets AS MATERIALIZED (SELECT common, rare, pages FROM {item}_sets WHERE {condition}), bytes AS (
            SELECT common & (255::UBIGINT << shift::UBIGINT) AS byte, sum(pages) AS pages
            FROM sets, range(0, {COMMON_NAMES}, 8) shifts(shift) GROUP BY byte
        ), counted AS (
            SELECT name, sum(pages)::BIGINT AS pages FROM (
                SELECT name, pages FROM bytes JOIN common_{item} ON byte & flag <> 0
                UNION ALL SELECT unnest(string_split(rare, chr(10))), pages FROM sets
            ) WHERE name <> '' GROUP BY name
        )
    """
