"""Every file of a dataset, by the name that its URL ends in. A URL sends what `export` writes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from explorer.exports import rendering
from explorer.exports.charts import CHART_FORMATS, Render, chart_bytes
from explorer.exports.csv_format import csv_writer
from explorer.exports.json_format import DEFAULT_PAGE_ROWS, MAX_PAGE_ROWS, json_page
from explorer.exports.large_files import Writer
from explorer.exports.pack import write_pack
from explorer.exports.package import write_package
from explorer.exports.parquet_format import MEDIA_TYPE, parquet_writer
from explorer.exports.report import report_bytes
from ingest.errors import InputError
from studies.builds.reader import OpenBuild
from studies.pages.addresses import address
from studies.pages.arguments import refuse_unknown, whole_number
from studies.pages.citation import footer
from studies.pages.declaration import Download, all_pages
from studies.pages.file_names import file_name
from studies.registry import CHARTS, TABLES
from studies.tables.basis import Basis
from studies.tables.description import describe_source
from studies.tables.formatting import listed
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection

Values = Mapping[str, str]

REPORT = "report.html"

_ROW_FORMATS = {"csv": ("text/csv; charset=utf-8", csv_writer), "parquet": (MEDIA_TYPE, parquet_writer)}
_TABLE_FORMATS = [*_ROW_FORMATS, "json"]


@dataclass(frozen=True)
class File:
    """One that was asked for and may be had. Nothing is made until it is written."""

    name: str  # to save it under
    media_type: str
    basis: Basis
    identity: object  # differs whenever its content might
    write: Writer
    selection: Selection | None = None  # of a table's rows

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith("text/") or self.media_type.endswith(("json", "xml"))


class _WholeBuild(Basis):
    def is_permanent(self) -> bool:
        """A version may yet gain a study, and its dataset other words."""
        return False


def rows_file(build: OpenBuild, values: Values, table: str, extension: str) -> File:
    refuse_unknown(values, TABLES[table])
    selection, (media_type, writer) = Selection(TABLES[table], build, values), _ROW_FORMATS[extension]
    name, identity = file_name(build.name, table, selection.given, extension), (extension, selection.fingerprint())
    return File(name, media_type, selection.basis, identity, writer(selection), selection)


def json_file(build: OpenBuild, values: Values, table: str, site: str) -> File:
    """`site` starts the address of the next page."""
    refuse_unknown(values, TABLES[table], "page", "per_page")
    selection = Selection(TABLES[table], build, values)
    page = whole_number(values, "page") or 1
    per_page = whole_number(values, "per_page", MAX_PAGE_ROWS) or DEFAULT_PAGE_ROWS

    def page_url(number: int) -> str:
        """Pinned, so that a new build cannot shift the rows between two pages. A live table has no pins."""
        pins = {} if selection.table.is_live else selection.basis.pins()
        return site + address(build, "json", table, values={**values, **pins, "page": number})

    name = file_name(build.name, table, selection.given, "json")
    write = _writing(json_page, selection, page, per_page, page_url)
    return File(name, "application/json", selection.basis, identity_of(selection), write)


def chart_file(build: OpenBuild, values: Values, chart: str, extension: str, render: Render = rendering.render) -> File:
    refuse_unknown(values, CHARTS[chart])
    selection = CHARTS[chart].select(build, values)
    name = file_name(build.name, chart, selection.given, extension)
    write = _writing(chart_bytes, CHARTS[chart], selection, extension, render)
    return File(name, CHART_FORMATS[extension], selection.basis, identity_of(selection), write)


def whole_file(build: OpenBuild, values: Values, download: Download) -> File:
    build.require(download.need)
    write = partial(download.write, build.for_another_process())
    return _of_whole_build(build, values, download.file_name, download.media_type, write)


def report_file(build: OpenBuild, values: Values) -> File:
    return _of_whole_build(build, values, REPORT, CHART_FORMATS["html"], _writing(report_bytes, build))


def _of_whole_build(build: OpenBuild, values: Values, name: str, media_type: str, write: Writer) -> File:
    refuse_unknown(values, Parameters)
    identity = (name, describe_source(build), build.products, build.about, build.finished_runs())
    return File(f"{build.name}-{name}", media_type, _WholeBuild(build), identity, write)


def identity_of(selection: Selection) -> object:
    """Of its rows, and the words that go with them."""
    words = [build.about for build in selection.basis.builds()]
    return selection.fingerprint(), footer(selection) if selection.build.exists else [], words


@cache
def downloads() -> dict[str, Download]:
    own = [
        Download("dataset.zip", "package", "application/zip", write_package),
        Download("dataset.atlas", "pack", "application/zip", write_pack),
    ]
    return {one.file_name: one for one in [*own, *(one for pages in all_pages() for one in pages.downloads)]}


def find_file(name: str, site: str) -> Callable[[OpenBuild, Values], File]:
    """A table with no extension is CSV."""
    subject, _, extension = name.partition(".")
    if subject in TABLES and (name == subject or extension in _ROW_FORMATS):
        return partial(rows_file, table=subject, extension=extension or "csv")
    if subject in TABLES and extension == "json":
        return partial(json_file, table=subject, site=site)
    if subject in CHARTS and extension in CHART_FORMATS:
        return partial(chart_file, chart=subject, extension=extension)
    if name == REPORT:
        return report_file
    if name in downloads():
        return partial(whole_file, download=downloads()[name])
    raise InputError(_why_unknown(name, subject, extension))


def _why_unknown(name: str, subject: str, extension: str) -> str:
    namesakes = [
        *(f"{subject}.{one}" for one in _TABLE_FORMATS if subject in TABLES),
        *(f"{subject}.{one}" for one in CHART_FORMATS if subject in CHARTS),
        *(one for one in (REPORT, *downloads()) if one.startswith(f"{subject}.")),
    ]
    if namesakes:
        charts = [chart.name for chart in CHARTS.values() if chart.table.name == subject and extension in CHART_FORMATS]
        drawn = f" That table is drawn as {listed([f'{chart}.{extension}' for chart in charts])}." if charts else ""
        return f"There is no file named {name}. There {'are' if namesakes[1:] else 'is'} {listed(namesakes)}.{drawn}"
    if extension in CHART_FORMATS:
        found = f"There is no chart named {subject}. The charts are {', '.join(CHARTS)}."
    else:
        found = f"There is no table named {subject}. The tables are {', '.join(TABLES)}."
    return f"{found} A whole version is written as {listed([REPORT, *downloads()])}."


def _writing(make: Callable[..., bytes], *arguments: object) -> Writer:
    return lambda file: file.writelines([make(*arguments)])
