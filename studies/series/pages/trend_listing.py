"""A trend's table on a page: a row for each line, and a column for each dataset."""

from studies.pages.addresses import address, own_values
from studies.pages.listing import Listing
from studies.pages.rows import Heading, ListingCell, short_interval
from studies.pages.rows import Line as TableLine
from studies.pages.table_files import table_files
from studies.pages.visits import Visit
from studies.series.basis import Point
from studies.series.lines import Line, Lines
from studies.series.short_labels import short_labels
from studies.tables.declaration import NOT_IN_DATA, Unit
from studies.tables.description import describe_source
from studies.tables.formatting import counted, listed, percent, points, sentences
from studies.tables.intervals import interval_of


def make_trend_listing(visit: Visit, lines: Lines, rows: int, quoted: Line | None) -> Listing:
    selection, trend, shown, behind = lines.selection, lines.trend, lines.first(rows), ""
    if quoted:
        is_added = lines.name(quoted) not in map(lines.name, shown)
        shown = [*shown[:-1], quoted] if is_added else shown
        behind = f"{lines.name(quoted)}{', added as the last row,' * is_added} rests on {_counts(lines, quoted)}."
    first, last = (point.label for point in trend.ends.points)
    span = [f"from {first}", f"to {last}"]
    headings = [
        Heading(lines.topic.nouns.one, "One line of the trend.", numeric=False),
        *(_heading(lines, *one) for one in zip(trend.answering, short_labels(trend.answering), strict=True)),
        Heading(
            "difference" if trend.why_no_series else "change",
            f"In percentage points, {' '.join(span)}.",
            numeric=True,
            details=span,
        ),
    ]
    cells = [
        [
            ListingCell(lines.name(line), "text"),
            *(_share_cell(lines, line, point) for point in trend.answering),
            _change_cell(lines, line),
        ]
        for line in shown
    ]
    intervals = ", with its 95% interval under it" * any(one.interval for row in cells for one in row)
    values = own_values(selection.given, selection.table.parameters)
    return Listing(
        title=f"{lines.topic.title} in each dataset",
        description=sentences(f"The {lines.measure.meaning}{intervals}.", behind),
        caveats=selection.caveats(),
        headings=headings,
        lines=[TableLine(row) for row in cells],
        total=lines.count(),
        table_url=address(visit.build, "table", selection.table.name, values=values),
        files=table_files(visit, selection, values),
    )


def _counts(lines: Lines, line: Line) -> str:
    measure, ends = lines.measure, [point.label for point in lines.trend.ends.points]
    return listed([f"{counted(line[label][measure.count.name], measure.counted_as)} in {label}" for label in ends])


def _heading(lines: Lines, point: Point, label: str) -> Heading:
    remarks = {"synthetic": point.build.manifest.provenance.synthetic, "made differently": lines.methods.aspects(point)}
    details = [point.date or "undated", *(remark for remark, applies in remarks.items() if applies)]
    return Heading(label, describe_source(point.build), numeric=True, details=details)


def _share_cell(lines: Lines, line: Line, point: Point) -> ListingCell:
    row, topic = line[point.label], lines.topic
    if (share := row[lines.share]) is None:
        return ListingCell(NOT_IN_DATA, "number absent")
    table, values = topic.own_rows(row, lines.trend, lines.selection.parameters)
    url = address(point.build, "table", table, values=values) if share else None
    interval = short_interval(interval_of(row, lines.share), Unit.PERCENT)
    return ListingCell(percent(share), "number", url, interval, lines.selection.presentation.doubts(row))


def _change_cell(lines: Lines, line: Line) -> ListingCell:
    if not (change := lines.change(line)):
        return ListingCell("–", "number absent")
    return ListingCell(points(change.size), "number", interval=short_interval(change.interval, Unit.NUMBER))
