"""The URLs that give tables and images as files."""

import io
from collections.abc import Callable
from functools import partial
from typing import IO

from django.conf import settings
from django.core.cache import cache
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.urls import path, re_path
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header

from explorer.exports.charts import CHART_FORMATS, chart_bytes
from explorer.exports.csv_format import csv_writer
from explorer.exports.images import render_image
from explorer.exports.json_format import DEFAULT_PAGE_ROWS, MAX_PAGE_ROWS, json_page
from explorer.exports.large_files import LargeFile, Writer, datasets_of
from explorer.exports.offline import POLICY
from explorer.exports.package import write_package
from explorer.exports.parquet_format import MEDIA_TYPE, parquet_writer
from explorer.server.compression import accepts_gzip
from explorer.server.turns import stand_aside
from explorer.web.caching import DAY, cacheable, with_cache_headers
from explorer.web.declared import CHART, TABLE, one_of
from explorer.web.embeds import frameable
from studies.charts.vega import IMAGE_FORMATS, Spec
from studies.pages import rate_limits
from studies.pages.addresses import absolute, address
from studies.pages.arguments import refuse_unknown, whole_number
from studies.pages.declaration import Download, all_pages
from studies.pages.file_names import file_name
from studies.pages.page import file_view
from studies.pages.visits import Visit
from studies.registry import CHARTS, TABLES
from studies.tables.basis import Basis
from studies.tables.description import describe_source
from studies.tables.parameters import Parameters
from studies.tables.reading import OverLimitError
from studies.tables.selection import Selection

DOWNLOADS = [
    Download("dataset.zip", "package", "application/zip", write_package),
    *(download for pages in all_pages() for download in pages.downloads),
]

_CSV = "text/csv; charset=utf-8"
_SANDBOX = "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox"  # served here, a file has no origin
_WHOLE_DOWNLOADS_PER_MINUTE = 10


def table_csv(visit: Visit, table: str) -> HttpResponseBase:
    return _table_file(visit, table, "csv", _CSV, csv_writer, accepts_gzip(visit.request))


def table_parquet(visit: Visit, table: str) -> HttpResponseBase:
    return _table_file(visit, table, "parquet", MEDIA_TYPE, parquet_writer, compressed=False)


def _table_file(
    visit: Visit, table: str, extension: str, media_type: str, writer: Callable[[Selection], Writer], compressed: bool
) -> HttpResponseBase:
    refuse_unknown(visit.values, TABLES[table].parameters, "sort")
    selection = Selection(TABLES[table], visit.build, visit.values)
    name = file_name(visit.build.name, table, selection.given, extension)

    def respond(_: str) -> HttpResponseBase:
        identity = (extension, selection.fingerprint())
        export = LargeFile(datasets_of(selection.basis), identity, writer(selection), compressed)
        if (file := export.open_if_made()) is None and _is_small(selection):
            export.write(body := io.BytesIO())
            disposition = content_disposition_header(True, name) or ""
            return HttpResponse(body.getvalue(), media_type, headers={"Content-Disposition": disposition})
        return _send(visit, export, file, name, media_type)

    return cacheable(visit, selection, respond)


def _is_small(selection: Selection) -> bool:
    """No larger than a page of JSON, so it need not queue behind the large ones."""
    try:
        return selection.count() <= MAX_PAGE_ROWS
    except OverLimitError:  # an export gets more time than this count
        return False


def table_json(visit: Visit, table: str) -> HttpResponseBase:
    refuse_unknown(visit.values, TABLES[table].parameters, "sort", "page", "per_page")
    selection = Selection(TABLES[table], visit.build, visit.values)
    page = whole_number(visit.values, "page") or 1
    per_page = whole_number(visit.values, "per_page", MAX_PAGE_ROWS) or DEFAULT_PAGE_ROWS

    def page_url(number: int) -> str:
        """Pinned, so that a new build cannot shift the rows between two pages. A live table has no pins."""
        pins = {} if selection.table.is_live else selection.basis.pins()
        return absolute(
            visit.request, address(visit.build, "json", table, values=visit.values | pins | {"page": number})
        )

    return cacheable(
        visit, selection, lambda _: HttpResponse(json_page(selection, page, per_page, page_url), "application/json")
    )


def chart_file(visit: Visit, chart: str, extension: str) -> HttpResponseBase:
    refuse_unknown(visit.values, CHARTS[chart].parameters)
    selection = CHARTS[chart].select(visit.build, visit.values)

    def image(etag: str) -> bytes:
        def render(spec: Spec, extension: str) -> bytes:
            stand_aside()
            return render_image(spec, extension, etag, rate_limits.client_of(visit.request))

        if (body := cache.get(etag)) is None:
            rate_limits.limit(visit.request, "images", settings.ATLAS_IMAGES_PER_MINUTE)
            cache.set(etag, body := chart_bytes(CHARTS[chart], selection, extension, render), DAY)
        return bytes(body)

    def respond(etag: str) -> HttpResponse:
        body = image(etag) if extension in IMAGE_FORMATS else chart_bytes(CHARTS[chart], selection, extension)
        name = file_name(visit.build.name, chart, selection.given, extension)
        disposition = content_disposition_header(False, name) or ""
        return HttpResponse(body, CHART_FORMATS[extension], headers={"Content-Disposition": disposition})

    response = cacheable(visit, selection, respond)
    if extension == "html":
        response["Content-Security-Policy"] = f"{_SANDBOX}; {POLICY}"  # on a 304 too, which replaces the cached one
    return response


def whole_build(visit: Visit, download: Download) -> HttpResponseBase:
    visit.build.require(download.need)
    refuse_unknown(visit.values, Parameters)
    build = visit.build.for_another_process()
    name, compressed = download.file_name, download.is_text and accepts_gzip(visit.request)
    identity = (name, describe_source(build), build.products)

    def respond(_: str) -> HttpResponseBase:
        rate_limits.limit(visit.request, "whole downloads", _WHOLE_DOWNLOADS_PER_MINUTE)
        export = LargeFile(datasets_of(Basis(build)), identity, partial(download.write, build), compressed)
        return _send(visit, export, export.open_if_made(), f"{build.name}-{name}", download.media_type)

    return with_cache_headers(visit, Basis(visit.build), identity, respond)


def _send(visit: Visit, export: LargeFile, file: IO[bytes] | None, name: str, media_type: str) -> FileResponse:
    if file is None:
        stand_aside()
        file = export.make_and_open(rate_limits.client_of(visit.request))
    response = FileResponse(file, content_type=media_type, as_attachment=True, filename=name)
    if export.compressed:
        response["Content-Encoding"] = "gzip"
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


urlpatterns = [
    re_path(rf"^{TABLE}\.csv$", file_view(table_csv), name="csv"),
    re_path(rf"^{TABLE}\.parquet$", file_view(table_parquet), name="parquet"),
    re_path(rf"^{TABLE}\.json$", file_view(table_json), name="json"),
    re_path(rf"^{CHART}\.{one_of('extension', IMAGE_FORMATS)}$", file_view(chart_file), name="image"),
    re_path(rf"^{CHART}\.html$", frameable(file_view(chart_file)), {"extension": "html"}, "chart-file"),
    *(path(one.file_name, file_view(whole_build), {"download": one}, one.route) for one in DOWNLOADS),
]
