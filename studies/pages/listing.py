"""A table on a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from studies.pages.addresses import address, subject_address
from studies.pages.arguments import whole_number
from studies.pages.kept_rows import Choice, KeptRows
from studies.pages.table_files import TableFiles, table_files
from studies.pages.visits import Visit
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


class ListingCell(NamedTuple):
    text: str
    style: str = ""
    url: str | None = None
    interval: str = ""
    doubts: Sequence[Doubt] = ()  # of this figure alone
    offer: Choice | None = None  # to keep only the rows that have this value


class Line(NamedTuple):
    cells: list[ListingCell]
    actions: Sequence[Link] = ()
    doubts: Sequence[Doubt] = ()


@dataclass(frozen=True)
class Listing:
    title: str
    description: str
    caveats: list[str]
    headings: list[Heading]
    lines: list[Line]
    total: int | None  # none if it would be slow to count, and then there is a next page
    table_url: str | None
    files: TableFiles
    first: int = 1
    previous_url: str | None = None
    next_url: str | None = None
    not_in_data: Sequence[str] = ()
    not_in_version: Sequence[str] = ()
    kept: KeptRows | None = None

    @property
    def has_remarks(self) -> bool:
        return any(line.actions or line.doubts for line in self.lines)

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1


def make_listing(
    visit: Visit,
    selection: Selection,
    rows: int,
    *,
    paged: bool,
    only: Sequence[str] = (),
    title: str = "",
    note: str = "",
    actions: Callable[[Row], list[Link]] | None = None,
    quoted: Row | None = None,
    kept: KeptRows | None = None,
) -> Listing:
    """A `paged` listing owns its page's `sort` and `page` parameters. Any other shows its first rows, and the row that
    its page `quoted`. With `kept`, its values offer to filter it."""
    table, build = selection.table, visit.build
    wanted = [table.column(name) for name in only] or table.columns
    columns = [column for column in wanted if selection.has(column)]
    left_out = [column for column in wanted if not selection.has(column)]
    page = (paged and whole_number(visit.values, "page")) or 1
    if (total := selection.count_if_needed(page * rows)) is not None:
        page = min(page, max(1, -(-total // rows)))
    shown = selection.rows(rows, (page - 1) * rows)
    names = [column.name for column in table.columns if not column.unit.is_numeric]
    if quoted and all(any(row[name] != quoted[name] for name in names) for row in shown):
        shown, note = [*shown[:-1], quoted], sentences(note, "The row that is quoted above is added as the last.")
    # Where columns are chosen, room is short, so an interval stands under its figure.
    bounded = [column for column in columns if only and any(interval_of(row, column.name) for row in shown)]
    values = selection.given | {"sort": selection.sort}

    def here(**changes: object) -> str:
        return "?" + urlencode({k: v for k, v in (visit.values | changes).items() if v != ""}, safe=",@")

    def heading(column: Column) -> Heading:
        order = {column.name: "ascending", f"-{column.name}": "descending"}.get(selection.sort)
        descend = order == "ascending" or (order is None and column.unit.is_numeric)
        url = here(sort="-" * descend + column.name, page="") if paged else None
        text = selection.presentation.headings.get(column.name, column.heading)
        return Heading(
            text, column.description, column.unit.is_numeric, url, order, column in bounded, name=column.name
        )

    def cell(row: Row, column: Column) -> ListingCell:
        plain = _cell(visit, column, row, selection.readable(row, column.name))
        interval = interval_of(row, column.name) if column in bounded else None
        return plain._replace(interval=short_interval(interval, column.unit), offer=kept and kept.offer(row, column))

    def line(row: Row) -> Line:
        links = actions(row) if actions else []
        subject = table.row_subject(row) if table.row_subject else ()
        url = subject_address(build, subject, visit.values) if subject else None
        if url and urlsplit(url).path != visit.request.path:  # a pair's own page is its evidence
            ends = (selection.readable(row, column.name) for column in table.columns[:2])
            links.append(Link("evidence", url, f"evidence for {' to '.join(ends)}"))
        return Line([cell(row, column) for column in columns], links, selection.presentation.doubts(row))

    return Listing(
        title=title or table.title,
        description=sentences(table.description, selection.presentation.note, note),
        caveats=selection.caveats(),
        headings=[heading(column) for column in columns],
        not_in_data=[heading(column).text for column in left_out if selection.column(column.name)],
        not_in_version=[heading(column).text for column in left_out if not selection.column(column.name)],
        lines=[line(row) for row in shown],
        total=total,
        first=(page - 1) * rows + 1,
        previous_url=here(page=page - 1) if page > 1 else None,
        next_url=here(page=page + 1) if paged and (total is None or page * rows < total) else None,
        table_url=address(build, "table", table.name, values=values) if only or not paged else None,
        files=table_files(visit, selection, values),
        kept=kept,
    )


def _cell(visit: Visit, column: Column, row: Row, text: str) -> ListingCell:
    style = "number" if column.unit.is_numeric else column.unit.name.lower()
    if (value := row[column.name]) is None:
        return ListingCell(text, f"{style} absent")
    if column.unit == Unit.URL:  # a page's or an advisory's address, which was checked to be http(s) when it was read
        return ListingCell(text, style, None if visit.build.dataset.synthetic and column.name != "link" else value)
    style += " long" * (len(text) > _LONG_TEXT)
    subject = column.subject_of(row)
    return ListingCell(text, style, subject_address(visit.build, subject, visit.values) if subject else None)


def short_interval(interval: Interval | None, unit: Unit) -> str:
    """Of a share, or else of a change."""
    if not interval:
        return ""
    if unit == Unit.PERCENT:
        return "–".join(percent(end).removesuffix("%") for end in interval)
    return " to ".join(map(signed, interval))
