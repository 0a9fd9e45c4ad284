"""The report: what every study found in one build, as one file to read or to print."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.exports.methods import methods_by_subject
from explorer.exports.offline import CHART_MODULES, CHART_STYLES, offline_page, public_address
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.citation import cite_dataset, terms
from studies.pages.declaration import all_pages
from studies.pages.drawn_chart import DrawnChart, draw_chart
from studies.pages.rows import Rows, lay_out
from studies.tables.basis import Basis
from studies.tables.description import describe_contents, publication_of
from studies.tables.selection import Selection

_STYLES = (*CHART_STYLES, "tables.css", "report.css")


class NumberedFigure(NamedTuple):
    number: int
    chart: DrawnChart
    caveats: list[int]


class NumberedTable(NamedTuple):
    number: int
    rows: Rows
    caveats: list[int]
    url: str  # of all its rows, if readers can reach it
    command: str  # that writes them

    @property
    def left_out(self) -> int:
        return (self.rows.total or 0) - len(self.rows.lines)


class Part(NamedTuple):
    text: str
    figure: NumberedFigure | None
    table: NumberedTable | None


@dataclass
class _Numbering:
    """Figures and tables are numbered through the report. A caveat is stated once, however many of them it is about."""

    figures: int = 0
    tables: int = 0
    caveats: dict[str, int] = field(default_factory=dict)

    def figure(self, chart: DrawnChart, selection: Selection) -> NumberedFigure:
        self.figures += 1
        return NumberedFigure(self.figures, chart, self._caveats_of(selection))

    def table(self, rows: Rows, selection: Selection) -> NumberedTable:
        self.tables += 1
        name, values = selection.table.name, selection.given | ({"sort": selection.sort} if selection.sort else {})
        given = (f"{key}={value}" for key, value in (values | selection.basis.pins()).items())
        command = shlex.join(["crawl-atlas", "export", selection.build.name, name, *given])
        url = public_address(selection.basis, f"tables/{name}/", values)
        return NumberedTable(self.tables, rows, self._caveats_of(selection), url, command)

    def _caveats_of(self, selection: Selection) -> list[int]:
        return sorted({self.caveats.setdefault(text, len(self.caveats) + 1) for text in selection.caveats() if text})


def report_bytes(build: OpenBuild) -> bytes:
    numbering, chapters = _Numbering(), []
    for chapter in _chapters(build):
        parts = [part for exhibit in chapter.exhibits if (part := _part(build, exhibit, numbering))]
        if parts or not chapter.exhibits:
            chapters.append((chapter, parts))
    link = public_address(Basis(build))
    context = {
        "build": build,
        "origin": build.manifest.provenance,
        "contents": describe_contents(build),
        "publication": publication_of(build),
        "chapters": chapters,
        "caveats": list(numbering.caveats),
        "methods": methods_by_subject(build),
        "terms": terms(build),
        "citation": cite_dataset(build, link),
        "link": link,
    }
    modules = [*(CHART_MODULES if numbering.figures else ["overflow.js"]), "report.js"]
    return offline_page("report/report.html", context, _STYLES, modules)


def _chapters(build: OpenBuild) -> Iterator[Chapter]:
    for write in (write for pages in all_pages() for write in pages.chapters):
        with suppress(NotInDataError):
            if chapter := write(build):
                yield chapter


def _part(build: OpenBuild, exhibit: Exhibit, numbering: _Numbering) -> Part | None:
    shown, figure, table = exhibit.shown, None, None
    with suppress(NotInDataError):
        if isinstance(shown, Chart):
            selection = shown.select(build, {**exhibit.values, "sort": ""})
            if (drawn := draw_chart(shown, selection)).drawing.is_empty:
                return None
            figure = numbering.figure(drawn, selection)
        if exhibit.columns:
            selection = Selection(shown.table if isinstance(shown, Chart) else shown, build, exhibit.values)
            if first := selection.rows(exhibit.rows):
                table = numbering.table(
                    lay_out(selection, first, selection.count(), exhibit.columns, exhibit.title), selection
                )
    return Part(exhibit.text, figure, table) if figure or table else None
