"""What runs together: the tables of stored pairs and of searches."""

from dataclasses import replace

from studies.scripts.parameters import (
    Combination,
    FileCombination,
    FilePairs,
    LibraryCombination,
    LibraryPairs,
    Pairs,
)
from studies.scripts.search import EXAMPLES, companions_query, examples_query, leading_companions_query
from studies.scripts.sets import TOP_FILES
from studies.scripts.tables import FILE, LIBRARY, script_caveats
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Query, Table, Unit
from studies.tables.filters import Condition, equal_to_given


def _pairs_table(key: Column, description: str, kind: type[Pairs]) -> Table[Pairs]:
    items = kind.items

    def query(basis: Basis, parameters: Pairs) -> Query:
        condition = equal_to_given(**{key.name: parameters.first})
        if among := parameters.among:
            condition &= Condition(f"list_has_all($among, [{key.name}, other])", {"among": list(among)})
        chosen = condition.applied_to("pairs")
        sql = f"""
            WITH pairs AS NOT MATERIALIZED (
                SELECT name AS {key.name}, other, pages, domains FROM name_pairs WHERE kind = '{items.column}'
            ),
            totals AS (
                SELECT {key.name} AS name, pages AS total FROM {items.counts}
                WHERE pages >= (SELECT min(pages) FROM pairs)
            )
            SELECT pair.*, 100 * pages / one.total AS share,
                (pages::HUGEINT * $all_pages) / (one.total::HUGEINT * two.total) AS lift
            FROM ({chosen.sql}) pair JOIN totals one ON one.name = {key.name} JOIN totals two ON two.name = other
        """
        return Query(sql, {**chosen.arguments, "all_pages": basis.index.facts["pages"]})

    columns = [
        key,
        replace(key, name="other", description=f"Another {key.name} on the same pages."),
        Column("pages", Unit.COUNT, "Pages that load both."),
        Column("domains", Unit.COUNT, "Domains with such a page."),
        Column("share", Unit.PERCENT, f"pages over all pages with the first {key.name}."),
        Column("lift", Unit.NUMBER, "How many times more often the two occur together than by chance."),
    ]
    title, order = f"{key.name.capitalize()} pairs", f"pages DESC, {key.name}, other"
    reads = ["name_pairs", *items.naming]
    return Table(
        f"{key.name}-pairs", title, description, columns, order, query, kind, reads=reads, caveats=script_caveats
    )


def _search_tables(key: Column, kind: type[Combination]) -> tuple[Table[Combination], Table[Combination]]:
    reads = ["name_sets", "common_names", *kind.items.naming]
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
        companions_query,
        kind,
        reads=[*reads, "name_pairs"],
        costly=True,
        shortcut=leading_companions_query,
        caveats=script_caveats,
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
        examples_query,
        kind,
        reads=reads,
        costly=True,
        caveats=script_caveats,
    )
    return companions, examples


LIBRARY_PAIRS = _pairs_table(LIBRARY, "Libraries on the same page. Each pair is listed both ways.", LibraryPairs)
FILE_PAIRS = _pairs_table(FILE, f"Files on the same page, among the {TOP_FILES} most used.", FilePairs)
LIBRARY_SEARCH, LIBRARY_EXAMPLES = _search_tables(LIBRARY, LibraryCombination)
FILE_SEARCH, FILE_EXAMPLES = _search_tables(FILE, FileCombination)

TABLES: list[AnyTable] = [LIBRARY_PAIRS, FILE_PAIRS, LIBRARY_SEARCH, LIBRARY_EXAMPLES, FILE_SEARCH, FILE_EXAMPLES]
