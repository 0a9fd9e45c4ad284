from ingest.formats.language.codes import MIXED, UNKNOWN
from studies.charts.counted import MAX_BARS, among_names
from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.shapes import Bar, Cell, bars, heat_map
from studies.scripts.tables import cooccurrence, counts, third_parties
from studies.scripts.tables.parameters import LIBRARIES, Combination, OneLibrary, Pairs, most_used
from studies.tables.declaration import Table
from studies.tables.formatting import DRAWN, counted, first_of, listed, number, percent, sentences, whole_percent
from studies.tables.parameters import join_list
from studies.tables.selection import Selection

HEAT_MAP_ITEMS = 15
SPLIT_OWNERS = 6  # each has five bars


def _breakdown_chart(table: Table[OneLibrary], title: str) -> Chart[OneLibrary]:
    key = table.columns[1]

    def draw(selection: Selection[OneLibrary]) -> Drawing:
        library = selection.parameters.library
        no_group = (UNKNOWN, MIXED) if key.name == "language" else ()
        skipped = selection.summarise(f"count(*) FILTER (language IN {no_group}) AS n")["n"] if no_group else 0
        rows = [row for row in selection.rows(MAX_BARS + skipped, sort="") if row[key.name] not in no_group]
        entries = [
            Bar(
                ("" if library else f"{row['library']}: ") + selection.readable(row, key.name),
                row["share"],
                f"{percent(row['share'])} ({row['pages']:,})",
                key.subject_of(row) or table.column("domains").subject_of(row),
            )
            for row in rows[:MAX_BARS]
        ]
        known = ", apart from unknown and mixed languages" if no_group else ""
        order = f"Those with the most such pages come first{known}."
        note = sentences(table.column("share").description, order, first_of(len(entries), selection.count() - skipped))
        return bars(f"{library or 'Libraries'} {title}", note, entries)

    return Chart(f"top-{table.name}", f"A library's use {title}.", table, draw, table.parameters)


def _companions_chart(table: Table[Combination]) -> Chart[Combination]:
    key = table.columns[0]

    def draw(selection: Selection[Combination]) -> Drawing:
        rows = selection.rows(MAX_BARS, sort="")
        entries = [
            Bar(
                row[key.name],
                row["share"],
                percent(row["share"]) + ("" if row.get("dependency") else f", {number(row['lift'])}× usual"),
                key.subject_of(row),
                doubts=selection.presentation.doubts(row),
            )
            for row in rows
        ]
        pages = counted(rows[0]["matching_pages"], "matching page") if rows else "matching pages"
        search = selection.parameters
        lift = f"“2× usual” is twice as often as on all {search.describe()}."
        note = f"The share of the {search.describe(pages)} that also load each. {lift}"
        note = sentences(note, first_of(len(rows), selection.count_if_needed(len(rows), sort="")))
        return bars(f"What runs with {search.in_words()}", note, entries)

    return Chart(
        f"{key.name}-companions", f"What else the pages of a {key.name} search load.", table, draw, table.parameters
    )


def _heat_map_chart(table: Table[Pairs]) -> Chart[Pairs]:
    items = table.parameters.items

    def draw(selection: Selection[Pairs]) -> Drawing:
        build, parameters = selection.build, selection.parameters
        among, one = parameters.among, parameters.first
        top = [] if among else most_used(build, items, HEAT_MAP_ITEMS)
        names = among or tuple(dict.fromkeys(filter(None, [one, *top])))
        pairs = Selection(table, build, selection.given | {"among": join_list(names)})
        cells = [
            Cell(
                row[items.column],
                row["other"],
                row["share"],
                whole_percent(row["share"]),
                f"{percent(row['share'])} of pages with {row[items.column]} also load {row['other']}: "
                f"{counted(row['pages'], 'page')}, {number(row['lift'])} times the usual",
                (items.column, row[items.column]),
                pairs.presentation.doubts(row),
            )
            for row in pairs.rows()
        ]
        note = sentences(
            f"Of all pages with a row's {items.column}, the percentage that also load the column's.",
            f"Only among {listed(among)}." if among else "",
            f"{DRAWN} the {len(top)} on the most pages." if len(top) == HEAT_MAP_ITEMS else "",
            f"Only the row of {one}." if one else "",
        )
        return heat_map(f"Which {'libraries' if items == LIBRARIES else 'files'} run together", note, cells, names)

    description = f"A heat map of {table.title.lower()}, by default among the top {HEAT_MAP_ITEMS}."
    return Chart(f"{items.column}-matrix", description, table, draw, table.parameters)


def _draw_owners(selection: Selection[third_parties.PartyChoice]) -> Drawing:
    build, chosen = selection.build, selection.parameters
    only, whole = third_parties.counted_kind(build, chosen.what), chosen.totals(build).domains
    kinds = {only: ""} if only else {"": "any kind", **third_parties.KINDS}
    rows = selection.rows(MAX_BARS if only else SPLIT_OWNERS, sort="-domains")
    entries = [
        Bar(
            row["owner"],
            (domains := row[f"{what}_domains" if what else "domains"]),
            f"{domains:,} ({percent(100 * domains / whole)})",
            third_parties.site_parties(owner=row["owner"], what=what),
            series,
        )
        for row in rows
        for what, series in kinds.items()
    ]
    taken = f"a {third_parties.KINDS[only]}" if only else "something"
    of_all = chosen.describe("domains with pages") if chosen.is_narrowed else "domains"
    note = sentences(
        f"The domains that load {taken} from each owner, and their share of all {of_all}.",
        "" if only else "A domain can take several kinds, and counts once under “any kind”.",
        first_of(len(rows), selection.count("-domains")),
    )
    title = f"Whom pages depend on for {third_parties.KINDS[only]}s" if only else "Whom pages depend on, by kind"
    return bars(title + among_names(chosen), note, entries)


TOP_OWNERS = Chart(
    "top-third-party-owners",
    "The owners that most domains contact, split by the kind of thing that they serve.",
    third_parties.THIRD_PARTY_OWNERS,
    _draw_owners,
    third_parties.PartyChoice,
)
BREAKDOWNS = [
    _breakdown_chart(counts.LIBRARY_VERSIONS, "by version"),
    _breakdown_chart(counts.LIBRARY_HOSTS, "by serving host"),
    _breakdown_chart(counts.LIBRARY_LANGUAGES, "by page language"),
    _breakdown_chart(counts.LIBRARY_TLDS, "by top-level domain"),
    _breakdown_chart(counts.LIBRARY_WAYS, "by way of loading"),
]
LIBRARY_COMPANIONS = _companions_chart(cooccurrence.LIBRARY_SEARCH)
FILE_COMPANIONS = _companions_chart(cooccurrence.FILE_SEARCH)
LIBRARY_MATRIX = _heat_map_chart(cooccurrence.LIBRARY_PAIRS)
FILE_MATRIX = _heat_map_chart(cooccurrence.FILE_PAIRS)

CHARTS: list[AnyChart] = [*BREAKDOWNS, LIBRARY_COMPANIONS, FILE_COMPANIONS, LIBRARY_MATRIX, FILE_MATRIX, TOP_OWNERS]
