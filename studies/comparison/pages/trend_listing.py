"""A trend's table on a page: a row for each line, and a column for each dataset."""

from collections.abc import Callable

from studies.builds.reader import OpenBuild
from studies.comparison.findings import Change
from studies.comparison.trends.lines import Line as TrendLine
from studies.comparison.trends.lines import Lines
from studies.comparison.trends.points import Point
from studies.pages.addresses import address, own_values
from studies.pages.listing import Heading, Line, Listing, ListingCell, short_interval
from studies.pages.table_files import table_files
from studies.pages.visits import Visit
from studies.tables.declaration import NOT_IN_DATA, Row, Unit
from studies.tables.description import describe_source
from studies.tables.formatting import counted, listed, points, sentences
from studies.tables.intervals import interval_of

# The address of a figure in its dataset's own table.
OwnTable = Callable[[OpenBuild, Row], str]


def make_trend_listing(visit: Visit, lines: Lines, rows: int, own_table: OwnTable) -> Listing:
    selection, measure, trend = lines.selection, lines.measure, lines.trend
    table, shown = selection.table, lines.first(rows)
    quoted, behind = lines.quoted(), ""
    if quoted:
        is_added = lines.name(quoted) not in map(lines.name, shown)
        shown = [*shown[:-1], quoted] if is_added else shown
        behind = _counts_behind(lines, quoted, is_added)
    changes = [lines.change(line) for line in shown]

    def heading(point: Point) -> Heading:
        remarks = {
            point.date or "undated": True,
            "synthetic": point.build.manifest.provenance.synthetic,
            "made differently": lines.methods.aspects(point),
        }
        details = [remark for remark, applies in remarks.items() if applies]
        return Heading(point.label, describe_source(point.build), True, None, None, False, details)

    def cell(point: Point, row: Row) -> ListingCell:
        if row[measure.share] is None:
            return ListingCell(NOT_IN_DATA, "number absent")
        return ListingCell(
            selection.readable(row, measure.share),
            "number",
            own_table(point.build, row) if row[measure.share] else None,
            short_interval(interval_of(row, measure.share), Unit.PERCENT),
            selection.presentation.doubts(row),
        )

    headings = [
        Heading(measure.nouns.one, "One line of the trend.", False, None, None, False),
        *map(heading, trend.answering),
    ]
    cells = [
        [ListingCell(lines.name(line), "text"), *(cell(point, line[point.label]) for point in trend.answering)]
        for line in shown
    ]
    if len(trend.timeline) > 1:
        span = [f"from {trend.timeline[0].label}", f"to {trend.timeline[-1].label}"]
        headings.append(Heading("change", f"In percentage points, {' '.join(span)}.", True, None, None, False, span))
        cells = [[*row, _change_cell(change)] for row, change in zip(cells, changes, strict=True)]
    has_intervals = any(one.interval for row in cells for one in row)
    values = own_values(selection.given, table.parameters)
    return Listing(
        title=f"{measure.nouns.several.capitalize()} in each dataset",
        description=sentences(f"The {measure.meaning}{', with its 95% interval under it' * has_intervals}.", behind),
        caveats=selection.caveats(),
        headings=headings,
        not_in_data=[],
        not_in_version=[],
        lines=[Line(row, [], []) for row in cells],
        total=lines.count(),
        first=1,
        previous_url=None,
        next_url=None,
        table_url=address(visit.build, "table", table.name, values=values),
        files=table_files(visit, selection, values),
    )


def _counts_behind(lines: Lines, line: TrendLine, is_last: bool) -> str:
    measure, ends = lines.measure, [lines.trend.timeline[end].label for end in (0, -1)]
    counts = [f"{counted(line[label][measure.count], measure.counted_as)} in {label}" for label in ends]
    return f"{lines.name(line)}{', added as the last row,' * is_last} rests on {listed(counts)}."


def _change_cell(change: Change | None) -> ListingCell:
    if change is None:
        return ListingCell("–", "number absent")
    return ListingCell(points(change.size), "number", interval=short_interval(change.interval, Unit.NUMBER))
