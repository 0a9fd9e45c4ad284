"""Some of a table's rows as a reader sees them, on a page or in the report. They hold no address of the site."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from studies.tables.declaration import Column, Row, Unit
from studies.tables.formatting import percent, sentences, signed
from studies.tables.intervals import Interval, interval_of
from studies.tables.presentation import Doubt
from studies.tables.selection import Selection

_LONG_TEXT = 60  # characters; in a narrow column, more would make its row very tall


class Link(NamedTuple):
    text: str
    url: str
    label: str = ""  # for a listener, where the text alone would not do
    is_button: bool = False  # no crawler presses one, so it may lead on without end


class Heading(NamedTuple):
    text: str
    description: str
    numeric: bool
    sort_url: str | None = None
    order: str | None = None
    has_interval: bool = False
    details: Sequence[str] = ()  # each on a line of its own
    name: str = ""  # of its column in exports, if it is one


class Offer(NamedTuple):
    """To keep only the rows that have a cell's value."""

    words: str
    only: str  # what the parameter becomes


class ListingCell(NamedTuple):
    text: str
    style: str = ""
    url: str | None = None
    interval: str = ""
    doubts: Sequence[Doubt] = ()  # of this figure alone
    offer: Offer | None = None


class Line(NamedTuple):
    cells: list[ListingCell]
    actions: Sequence[Link] = ()
    doubts: Sequence[Doubt] = ()


@dataclass(frozen=True, kw_only=True)
class Rows:
    title: str
    description: str
    caveats: list[str]
    headings: list[Heading]
    lines: list[Line]
    total: int | None  # none if it would be slow to count, and then there are more
    first: int = 1
    not_in_data: Sequence[str] = ()
    not_in_version: Sequence[str] = ()

    @property
    def has_remarks(self) -> bool:
        return any(line.actions or line.doubts for line in self.lines)

    @property
    def doubts(self) -> list[Doubt]:
        return list(dict.fromkeys(doubt for line in self.lines for doubt in line.doubts))

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1


def lay_out(
    selection: Selection,
    shown: list[Row],
    total: int | None,
    names: Sequence[str] = (),
    title: str = "",
    note: str = "",
) -> Rows:
    """`names` are of the columns to show. By default it shows them all."""
    table = selection.table
    wanted = [table.column(name) for name in names] or table.columns
    columns = [column for column in wanted if selection.has(column)]
    left_out = [column for column in wanted if not selection.has(column)]
    # Where columns are chosen, room is short, so an interval stands under its figure.
    measures = [column for column in columns if names and column.unit in (Unit.PERCENT, Unit.NUMBER)]
    bounded = [column for column in measures if any(interval_of(row, column.name) for row in shown)]

    def heading(column: Column) -> Heading:
        order = {column.name: "ascending", f"-{column.name}": "descending"}.get(selection.sort)
        text = selection.presentation.headings.get(column.name, column.heading)
        return Heading(
            text, column.description, column.unit.is_numeric, None, order, column in bounded, name=column.name
        )

    def cell(row: Row, column: Column) -> ListingCell:
        interval = interval_of(row, column.name) if column in bounded else None
        return _cell(selection, row, column)._replace(interval=short_interval(interval, column.unit))

    return Rows(
        title=title or selection.presentation.title or table.title,
        description=sentences(table.description, selection.presentation.note, note),
        caveats=selection.caveats(),
        headings=[heading(column) for column in columns],
        lines=[Line([cell(row, one) for one in columns], (), selection.presentation.doubts(row)) for row in shown],
        total=total,
        not_in_data=[heading(column).text for column in left_out if selection.column(column.name)],
        not_in_version=[heading(column).text for column in left_out if not selection.column(column.name)],
    )


def _cell(selection: Selection, row: Row, column: Column) -> ListingCell:
    text, style = selection.readable(row, column.name), "number" if column.unit.is_numeric else column.unit.name.lower()
    if (value := row[column.name]) is None:
        return ListingCell(text, f"{style} absent")
    if column.unit == Unit.URL:  # a page's or an advisory's address, which a pack may have made anything
        is_made_up = selection.build.manifest.provenance.synthetic and column.name != "link"
        return ListingCell(
            text, style, value if value.lower().startswith(("http://", "https://")) and not is_made_up else None
        )
    return ListingCell(text, style + " long" * (len(text) > _LONG_TEXT))


def short_interval(interval: Interval | None, unit: Unit) -> str:
    """Of a share, or else of a change."""
    if not interval:
        return ""
    if unit == Unit.PERCENT:
        return "–".join(percent(end).removesuffix("%") for end in interval)
    return " to ".join(map(signed, interval))
