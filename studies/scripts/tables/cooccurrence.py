"""What runs together: the tables of stored pairs and of searches."""

from dataclasses import replace

from studies.crawl.needs import HAS_DATES
from studies.scripts.needs import HAS_LOADS
from studies.scripts.tables import dependencies
from studies.scripts.tables.caveats import ONLY_SOURCES, describe_whole, gaps, script_caveats, tag_caveats
from studies.scripts.tables.chosen_pages import NARROWING
from studies.scripts.tables.columns import FILE, LIBRARY
from studies.scripts.tables.parameters import (
    FILES,
    LIBRARIES,
    TOP_FILES,
    Combination,
    FileCombination,
    FilePairs,
    LibraryCombination,
    LibraryPairs,
    Pairs,
)
from studies.scripts.tables.search import (
    EXAMPLES,
    companions_query,
    examples_query,
    first_pages_query,
    hints,
    leading_companions_query,
    pages_query,
)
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
                (pages::HUGEINT * $all_pages) / (one.total::HUGEINT * two.total) AS lift,
                {dependencies.pair_cell(items)} AS dependency
            FROM ({chosen.sql}) pair JOIN totals one ON one.name = {key.name} JOIN totals two ON two.name = other
        """
        return Query(sql, {**chosen.arguments, "all_pages": basis.build.facts["pages"]})

    columns = [
        key,
        replace(key, name="other", description=f"Another {key.name} on the same pages."),
        Column("pages", Unit.COUNT, "The pages that load both."),
        Column(
            "domains",
            Unit.COUNT,
            "The domains with a page that loads both.",
            evidence=lambda row: ("together", key.name, row[key.name], row["other"]),
        ),
        Column(
            "share", Unit.PERCENT, f"Of the pages that load the first {key.name}, the share that also loads the other."
        ),
        Column(
            "lift",
            Unit.NUMBER,
            "How many times as often the two are on the same page as chance would have it.",
            label="times the usual",
        ),
        *([dependencies.OF_A_PAIR] if items == LIBRARIES else []),
    ]
    title, order = f"{key.name.capitalize()} pairs", f"pages DESC, {key.name}, other"
    reads = ["name_pairs", *items.naming, *dependencies.reads(items)]
    caveats = tag_caveats if items == FILES else script_caveats
    return Table(
        f"{key.name}-pairs",
        title,
        description,
        columns,
        order,
        query,
        kind,
        reads=reads,
        caveats=caveats,
        present=dependencies.present,
    )


def search_caveats(basis: Basis, search: Combination) -> list[str]:
    """What is not seen lowers a count of pages with a name, and raises a count of pages without it."""
    build, is_of_files = basis.build, search.items == FILES
    said = hints(build, search)
    if not search.lacking:
        return [*said, *(tag_caveats if is_of_files else script_caveats)(basis, search)]
    doubt = "A page may load more than that shows, an excluded name too, so the true count may be higher or lower."
    only_sources = [ONLY_SOURCES] if is_of_files and build.has(HAS_LOADS) else []
    return [*said, f"From static HTML, out of {describe_whole(build, search)}. {doubt}", *gaps(build), *only_sources]


def _search_tables(key: Column, kind: type[Combination]) -> list[Table[Combination]]:
    reads = ["name_sets", "common_names", *kind.items.naming, *dependencies.reads(kind.items)]
    companions = Table(
        f"{key.name}-search",
        f"{key.name.capitalize()} search",
        f"What else the pages that match a search load. With no names, every page with a {key.name} matches.",
        [
            key,
            Column("pages", Unit.COUNT, "The pages that match the search and also load it."),
            Column("matching_pages", Unit.COUNT, "All pages that match the search.", label="out of"),
            Column("share", Unit.PERCENT, "Of the pages that match the search, the share that also loads it."),
            Column(
                "lift",
                Unit.NUMBER,
                "How many times as common it is on the pages that match the search as on all pages.",
                label="times the usual",
            ),
            *([dependencies.OF_A_COMPANION] if kind.items == LIBRARIES else []),
        ],
        f"pages DESC, {key.name}",
        companions_query,
        kind,
        reads=[*reads, "name_pairs"],
        costly=True,
        shortcut=lambda basis, chosen, sort: None if sort else leading_companions_query(basis, chosen),
        caveats=search_caveats,
        present=dependencies.present,
    )
    examples = Table(
        f"{key.name}-examples",
        f"Example pages of a {key.name} search",
        f"One page for each of the {EXAMPLES} commonest combinations that match a search.",
        [
            Column("url", Unit.URL, "A page with this combination.", label="address"),
            Column("pages", Unit.COUNT, "The pages that load exactly this combination."),
            Column("loads", Unit.TEXT, "All that the page was seen to load."),
        ],
        "pages DESC, url, loads",
        examples_query,
        kind,
        reads=reads,
        costly=True,
        caveats=search_caveats,
    )
    pages = Table(
        f"{key.name}-pages",
        f"All pages of a {key.name} search",
        "Every page that matches a search.",
        [
            Column("url", Unit.URL, "The page's address.", label="address"),
            Column("domain", Unit.TEXT, "The page's domain.", subject="domain"),
            Column("language", Unit.LANGUAGE, "The language of the page's visible text, if it could be told."),
            Column("captured", Unit.TEXT, "When the page was captured, in UTC.", HAS_DATES),
        ],
        "domain, page",
        pages_query,
        kind,
        reads=[*reads, *NARROWING, "page_layouts", "pages"],
        costly=True,
        shortcut=first_pages_query,
        caveats=search_caveats,
    )
    return [companions, examples, pages]


LIBRARY_PAIRS = _pairs_table(LIBRARY, "Libraries on the same page. Each pair is listed both ways.", LibraryPairs)
FILE_PAIRS = _pairs_table(FILE, f"Files on the same page, among the {TOP_FILES} most used.", FilePairs)
LIBRARY_SEARCH, LIBRARY_EXAMPLES, LIBRARY_PAGES = _search_tables(LIBRARY, LibraryCombination)
FILE_SEARCH, FILE_EXAMPLES, FILE_PAGES = _search_tables(FILE, FileCombination)

TABLES: list[AnyTable] = [
    LIBRARY_PAIRS,
    FILE_PAIRS,
    LIBRARY_SEARCH,
    LIBRARY_EXAMPLES,
    LIBRARY_PAGES,
    FILE_SEARCH,
    FILE_EXAMPLES,
    FILE_PAGES,
]
