"""A table on a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode, urlsplit

from studies.pages.addresses import address, subject_address
from studies.pages.arguments import whole_number
from studies.pages.kept_rows import KeptRows
from studies.pages.rows import Heading, Line, Link, ListingCell, Rows, lay_out
from studies.pages.table_files import TableFiles, table_files
from studies.pages.visits import Visit
from studies.tables.declaration import Column, Row, Unit
from studies.tables.formatting import sentences
from studies.tables.selection import Selection


@dataclass(frozen=True, kw_only=True)
class Listing(Rows):
    table_url: str | None
    files: TableFiles
    previous_url: str | None = None
    next_url: str | None = None
    kept: KeptRows | None = None


def make_listing(
    visit: Visit,
    selection: Selection,
    rows: int,
    *,
    paged: bool,
    columns: Sequence[str] = (),
    title: str = "",
    note: str = "",
    actions: Callable[[Row], list[Link]] | None = None,
    quoted: Row | None = None,
    kept: KeptRows | None = None,
) -> Listing:
    """A `paged` listing owns its page's `sort` and `page` parameters. Any other shows its first rows, and the row that
    its page `quoted`. With `kept`, its values offer to filter it."""
    table, build = selection.table, visit.build
    page = (paged and whole_number(visit.values, "page")) or 1
    if (total := selection.count_if_needed(page * rows)) is not None:
        page = min(page, max(1, -(-total // rows)))
    shown = selection.rows(rows, (page - 1) * rows)
    names = [column.name for column in table.columns if not column.unit.is_numeric]
    if quoted and all(any(row[name] != quoted[name] for name in names) for row in shown):
        shown, note = [*shown[:-1], quoted], sentences(note, "The row that is quoted above is added as the last.")
    plain = lay_out(selection, shown, total, columns, title, note)
    in_view = [table.column(heading.name) for heading in plain.headings]
    values = selection.given | {"sort": selection.sort}

    def here(**changes: object) -> str:
        return "?" + urlencode({k: v for k, v in (visit.values | changes).items() if v != ""}, safe=",@")

    def sortable(heading: Heading) -> Heading:
        descend = heading.order == "ascending" or (heading.order is None and heading.numeric)
        return heading._replace(sort_url=here(sort="-" * descend + heading.name, page=""))

    def linked(row: Row, column: Column, cell: ListingCell) -> ListingCell:
        subject = None if row[column.name] is None or column.unit == Unit.URL else column.subject_of(row)
        url = subject_address(build, subject, visit.values) if subject else cell.url
        return cell._replace(url=url, offer=kept.offer(row, column) if kept else None)

    def line(row: Row, plain: Line) -> Line:
        links = actions(row) if actions else []
        subject = table.row_subject(row) if table.row_subject else ()
        url = subject_address(build, subject, visit.values) if subject else None
        if url and urlsplit(url).path != visit.request.path:  # a pair's own page is its evidence
            ends = (selection.readable(row, column.name) for column in table.columns[:2])
            links.append(Link("evidence", url, f"evidence for {' to '.join(ends)}"))
        return Line([linked(row, *pair) for pair in zip(in_view, plain.cells, strict=True)], links, plain.doubts)

    leading_on = replace(
        plain,
        headings=[sortable(heading) if paged else heading for heading in plain.headings],
        lines=[line(*pair) for pair in zip(shown, plain.lines, strict=True)],
        first=(page - 1) * rows + 1,
    )
    return Listing(
        **vars(leading_on),
        previous_url=here(page=page - 1) if page > 1 else None,
        next_url=here(page=page + 1) if paged and (total is None or page * rows < total) else None,
        table_url=address(build, "table", table.name, values=values) if columns or not paged else None,
        files=table_files(visit, selection, values),
        kept=kept,
    )
