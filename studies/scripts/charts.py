from ingest.reading.language_codes import MIXED, UNKNOWN
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, Cell, bars, heat_map
from studies.scripts import cooccurrence, tables, trust
from studies.scripts.parameters import (
    FILES,
    LIBRARIES,
    Items,
    LibraryCombination,
    OneLibrary,
    ScriptSearch,
    most_used,
)
from studies.tables.declaration import Column, Row, Subject, Table
from studies.tables.formatting import counted, first_of, listed, number, percent, sentences, whole_percent
from studies.tables.parameters import choice_field, join_list
from studies.tables.selection import Selection

MAX_BARS = 15
HEAT_MAP_ITEMS = 15


class RankingOptions(ScriptSearch):
    by = choice_field("Count by", "What the bars count.", [("pages", "Pages"), ("domains", "Domains")])


def _subject(row: Row, column: Column) -> Subject | None:
    return (column.subject, row[column.name]) if column.subject and row[column.name] else None


def _ranking_chart(table: Table, title: str) -> Chart:
    key = table.columns[0]

    def draw(selection: Selection) -> Drawing:
        by, search = selection.parameters.get("by"), selection.parameters.get("q")
        entries = [
            Bar(
                selection.readable(row, key.name),
                row[by],
                f"{row[by]:,} ({percent(row[f'{by[:-1]}_share'])})",
                _subject(row, key),
            )
            for row in selection.rows(MAX_BARS, sort=f"-{by}")
        ]
        note = sentences(
            f"The number of {by}, and their share of all {by}.",
            "A name counts wherever it is served from." if key.name == "file" else "",
            f"Only names with “{search}”." if search else "",
            first_of(len(entries), selection.count()),
        )
        return bars(title, note, entries)

    return Chart(f"top-{table.name}", f"{title}, by pages or by domains.", table, draw, RankingOptions)


def _breakdown_chart(table: Table, title: str) -> Chart:
    key = table.columns[1]

    def draw(selection: Selection) -> Drawing:
        assert isinstance(selection.parameters, OneLibrary)
        library = selection.parameters.get("library")
        rows = [
            row
            for row in selection.rows(MAX_BARS + 2, sort="")
            if key.name != "language" or row["language"] not in (UNKNOWN, MIXED)
        ]
        entries = [
            Bar(
                ("" if library else f"{row['library']}: ") + selection.readable(row, key.name),
                row["share"],
                f"{percent(row['share'])} ({row['pages']:,})",
                _subject(row, key),
            )
            for row in rows[:MAX_BARS]
        ]
        known = ", apart from unknown and mixed languages" if key.name == "language" else ""
        note = f"The groups with the most pages{known}. A bar is {table.column('share').description}"
        return bars(f"{library or 'Libraries'} {title}", note, entries)

    return Chart(f"top-{table.name}", f"A library's use {title}.", table, draw)


def _companions_chart(table: Table) -> Chart:
    key = table.columns[0]

    def draw(selection: Selection) -> Drawing:
        assert isinstance(selection.parameters, LibraryCombination)
        rows = selection.rows(MAX_BARS, sort="")
        entries = [
            Bar(row[key.name], row["share"], f"{percent(row['share'])}, lift {number(row['lift'])}", _subject(row, key))
            for row in rows
        ]
        pages = counted(rows[0]["matching_pages"], "matching page") if rows else "matching pages"
        note = f"The share of the {pages} that also load each. A lift of 2 is twice as often as on all pages."
        note = sentences(note, first_of(len(rows), selection.count()))
        return bars(f"What runs with {selection.parameters.in_words()}", note, entries)

    return Chart(f"{key.name}-companions", f"What else the pages of a {key.name} search load.", table, draw)


def _heat_map_chart(table: Table, items: Items) -> Chart:
    def draw(selection: Selection) -> Drawing:
        index, parameters = selection.index, selection.parameters
        among, one = parameters.get("among"), parameters.get(items.column)
        top = [] if among else most_used(index, items, HEAT_MAP_ITEMS)
        names = among or list(dict.fromkeys(filter(None, [one, *top])))
        pairs = Selection(table, index, parameters.given | {"among": join_list(names)})
        cells = [
            Cell(
                row[items.column],
                row["other"],
                row["share"],
                whole_percent(row["share"]),
                f"{percent(row['share'])} of pages with {row[items.column]} also load {row['other']}: "
                f"{counted(row['pages'], 'page')}, lift {number(row['lift'])}",
                (items.column, row[items.column]),
            )
            for row in pairs.rows()
        ]
        note = sentences(
            f"Of all pages with a row's {items.column}, the percentage that also load the column's.",
            f"Only among {listed(among)}." if among else "",
            f"Only among the {len(top)} on the most pages." if len(top) == HEAT_MAP_ITEMS else "",
            f"Only the row of {one}." if one else "",
        )
        return heat_map(f"Which {'libraries' if items == LIBRARIES else 'files'} run together", note, cells, names)

    description = f"A heat map of {table.title.lower()}, by default among the top {HEAT_MAP_ITEMS}."
    return Chart(f"{items.column}-matrix", description, table, draw)


TOP_LIBRARIES = _ranking_chart(tables.LIBRARIES, "The most used libraries")
TOP_FILES = _ranking_chart(tables.SCRIPT_FILES, "The most used script files")
TOP_URLS = _ranking_chart(tables.SCRIPT_URLS, "The most used external scripts")
TOP_HOSTS = _ranking_chart(trust.SCRIPT_HOSTS, "The most trusted script hosts")
PROTOCOLS = _ranking_chart(tables.SCRIPT_PROTOCOLS, "http against https")
WIDGETS = _ranking_chart(tables.WIDGETS, "The most used inline widgets")
UNRECOGNISED = _ranking_chart(tables.UNRECOGNISED_SCRIPTS, "The most used unrecognised scripts")
BREAKDOWNS = [
    _breakdown_chart(tables.LIBRARY_VERSIONS, "by version"),
    _breakdown_chart(tables.LIBRARY_HOSTS, "by serving host"),
    _breakdown_chart(tables.LIBRARY_LANGUAGES, "by page language"),
    _breakdown_chart(tables.LIBRARY_TLDS, "by top-level domain"),
]
LIBRARY_COMPANIONS = _companions_chart(cooccurrence.LIBRARY_SEARCH)
FILE_COMPANIONS = _companions_chart(cooccurrence.FILE_SEARCH)
LIBRARY_MATRIX = _heat_map_chart(cooccurrence.LIBRARY_PAIRS, LIBRARIES)
FILE_MATRIX = _heat_map_chart(cooccurrence.FILE_PAIRS, FILES)

RANKINGS = [TOP_LIBRARIES, TOP_FILES, TOP_URLS, TOP_HOSTS, PROTOCOLS, WIDGETS, UNRECOGNISED]
CHARTS = [*RANKINGS, *BREAKDOWNS, LIBRARY_COMPANIONS, FILE_COMPANIONS, LIBRARY_MATRIX, FILE_MATRIX]
