"""What runs together: stored pairs, and exact searches over the distinct sets that pages load."""

from dataclasses import replace
from itertools import product

from studies.scripts.parameters import (
    FILES,
    LIBRARIES,
    FileCombination,
    FilePairs,
    Items,
    LibraryCombination,
    LibraryPairs,
    ScriptParameters,
)
from studies.scripts.sets import COMMON_NAMES, TOP_FILES, as_rare, named_sets
from studies.scripts.tables import FILE, LIBRARY
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.filters import Condition, equal_to_given
from studies.tables.reading import fetch

EXAMPLES = 100


def _pairs_table(items: Items, key: Column, description: str, form: type[ScriptParameters]) -> Table:
    def query(parameters: ScriptParameters) -> Query:
        condition = equal_to_given(parameters, key.name)
        if among := parameters.get("among"):
            condition &= Condition(f"list_has_all($among, [{key.name}, other])", {"among": among})
        chosen = condition.applied_to(f"{key.name}_pairs")
        sql = f"""
            WITH totals AS (
                SELECT {key.name} AS name, pages AS total FROM {items.counts}
                WHERE pages >= (SELECT min(pages) FROM {key.name}_pairs)
            )
            SELECT pair.*, 100 * pages / one.total AS share,
                (pages::HUGEINT * $all_pages) / (one.total::HUGEINT * two.total) AS lift
            FROM ({chosen.sql}) pair JOIN totals one ON one.name = {key.name} JOIN totals two ON two.name = other
        """
        return Query(sql, {**chosen.arguments, "all_pages": parameters.index.facts["pages"]})

    columns = [
        key,
        replace(key, name="other", description=f"Another {key.name} on the same pages."),
        Column("pages", Unit.COUNT, "Pages that load both."),
        Column("domains", Unit.COUNT, "Domains with such a page."),
        Column("share", Unit.PERCENT, f"pages over all pages with the first {key.name}."),
        Column("lift", Unit.NUMBER, "How many times more often the two occur together than by chance."),
    ]
    title = f"{key.name.capitalize()} pairs"
    return Table(f"{key.name}-pairs", title, description, columns, f"pages DESC, {key.name}, other", query, form)


def matching_sets(search: LibraryCombination) -> Query:
    item, having, lacking = search.items.column, search.get("having"), search.get("lacking")
    flags = {row["name"]: row["flag"] for row in fetch(search.index, Query(f"FROM common_{item}"))}
    wanted, unwanted = (sum(flags.get(name, 0) for name in set(names)) for names in (having, lacking))
    # The first test follows from the second, and lets DuckDB skip most of the file.
    condition = Condition(
        f"common >= {wanted} AND common & {wanted}::UBIGINT = {wanted} AND common & {unwanted}::UBIGINT = 0"
    )
    for number, (name, negation) in enumerate([*product(having, [""]), *product(lacking, ["NOT"])]):
        if name not in flags:
            condition &= Condition(f"{negation} contains(rare, $term{number})", {f"term{number}": as_rare(name)})
    return condition.applied_to(f"{item}_sets")


def matching_pages(search: LibraryCombination) -> int:
    sets = matching_sets(search)
    return int(fetch(search.index, replace(sets, sql=f"SELECT sum(pages) AS total {sets.sql}"))[0]["total"] or 0)


def unseen_terms(search: LibraryCombination) -> list[str]:
    """The names in a search that no page loads: most likely typing errors."""
    terms, items = [*search.get("having"), *search.get("lacking")], search.items
    query = Query(f"SELECT {items.column} AS name FROM {items.counts} WHERE name IN $terms", {"terms": terms})
    seen = {row["name"] for row in fetch(search.index, query)} if terms else set()
    return [term for term in terms if term not in seen]


def _loaded_by_matches(search: LibraryCombination) -> Query:
    """Rows of name, pages and matching_pages. The broadest searches were already counted by the build."""
    sets, items, having = matching_sets(search), search.items, search.get("having")
    if not having and not search.get("lacking"):
        total = f"SELECT sum(pages)::BIGINT AS matching_pages FROM {items.column}_sets"
        return Query(f"SELECT {items.column} AS name, pages, matching_pages FROM {items.counts}, ({total})")
    if items == LIBRARIES and len(having) == 1 and not search.get("lacking"):
        sql = """
            SELECT other AS name, pair.pages, libraries.pages AS matching_pages
            FROM library_pairs pair JOIN libraries USING (library) WHERE library = $library
        """
        return Query(sql, {"library": having[0]})
    # Counting each byte of the masks first leaves few values to test against each flag.
    sql = f"""
        WITH sets AS MATERIALIZED (SELECT common, rare, pages {sets.sql}), bytes AS (
            SELECT common & (255::UBIGINT << shift::UBIGINT) AS byte, sum(pages) AS pages
            FROM sets, range(0, {COMMON_NAMES}, 8) shifts(shift) GROUP BY byte
        )
        SELECT name, sum(pages)::BIGINT AS pages, (SELECT sum(pages)::BIGINT FROM sets) AS matching_pages FROM (
            SELECT name, pages FROM bytes JOIN common_{items.column} ON byte & flag <> 0
            UNION ALL SELECT unnest(string_split(rare, chr(10))), pages FROM sets
        ) WHERE name <> '' GROUP BY name
    """
    return replace(sets, sql=sql)


def _companions(search: LibraryCombination) -> Query:
    found, items = _loaded_by_matches(search), search.items
    sql = f"""
        SELECT name AS {items.column}, found.pages, matching_pages, 100 * found.pages / matching_pages AS share,
            (found.pages::HUGEINT * $all_pages) / (matching_pages::HUGEINT * whole.pages) AS lift
        FROM ({found.sql}) found JOIN {items.counts} whole ON whole.{items.column} = name
        WHERE NOT list_contains($searched::VARCHAR[], name)
    """
    return Query(sql, {**found.arguments, "searched": search.get("having"), "all_pages": search.index.facts["pages"]})


def _examples(search: LibraryCombination) -> Query:
    sets = matching_sets(search)
    commonest = named_sets(
        search.items.column, f"{sets.sql} ORDER BY pages DESC, example, common, rare LIMIT {EXAMPLES}"
    )
    sql = f"SELECT example AS url, pages, array_to_string(names, ', ') AS loads FROM ({commonest})"
    return replace(sets, sql=sql)


def _search_tables(key: Column, form: type[LibraryCombination]) -> tuple[Table, Table]:
    companions = Table(
        f"{key.name}-search",
        f"{key.name.capitalize()} search",
        f"What else the pages that match a search load. With no names, every page with a {key.name} matches.",
        [
            key,
            Column("pages", Unit.COUNT, "Matching pages that also load it."),
            Column("matching_pages", Unit.COUNT, "All pages that match the search."),
            Column("share", Unit.PERCENT, "pages over matching_pages."),
            Column("lift", Unit.NUMBER, "share over its share of all pages."),
        ],
        f"pages DESC, {key.name}",
        _companions,
        form,
        costly=True,
    )
    examples = Table(
        f"{key.name}-examples",
        f"Example pages of a {key.name} search",
        f"One page for each of the {EXAMPLES} commonest combinations that match a search.",
        [
            Column("url", Unit.URL, "A page with this combination."),
            Column("pages", Unit.COUNT, "Pages with exactly this combination."),
            Column("loads", Unit.TEXT, "The combination."),
        ],
        "pages DESC, url, loads",
        _examples,
        form,
    )
    return companions, examples


LIBRARY_PAIRS = _pairs_table(
    LIBRARIES, LIBRARY, "Libraries on the same page. Each pair is listed both ways.", LibraryPairs
)
FILE_PAIRS = _pairs_table(FILES, FILE, f"Files on the same page, among the {TOP_FILES} most used.", FilePairs)
LIBRARY_SEARCH, LIBRARY_EXAMPLES = _search_tables(LIBRARY, LibraryCombination)
FILE_SEARCH, FILE_EXAMPLES = _search_tables(FILE, FileCombination)

TABLES = [LIBRARY_PAIRS, FILE_PAIRS, LIBRARY_SEARCH, LIBRARY_EXAMPLES, FILE_SEARCH, FILE_EXAMPLES]
