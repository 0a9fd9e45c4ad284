"""The URLs that give files. What each holds is decided in `explorer.exports.files`, and here how it is sent."""

import io
from typing import IO

from django.conf import settings
from django.core.cache import cache
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.urls import path, re_path
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header

from explorer.exports import files
from explorer.exports.files import File
from explorer.exports.images import render_image
from explorer.exports.json_format import MAX_PAGE_ROWS
from explorer.exports.large_files import LargeFile, datasets_of
from explorer.exports.offline import POLICY
from explorer.server.compression import accepts_gzip
from explorer.server.turns import stand_aside
from explorer.web.caching import DAY, Respond, etag_of, with_cache_headers
from explorer.web.declared import CHART, TABLE, one_of
from explorer.web.embeds import frameable
from studies.charts.vega import IMAGE_FORMATS, Spec
from studies.pages import rate_limits
from studies.pages.addresses import absolute
from studies.pages.declaration import Download
from studies.pages.page import file_view
from studies.pages.visits import Visit
from studies.tables.reading import OverLimitError

_SANDBOX = "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox"  # served here, a file has no origin
_WHOLE_DOWNLOADS_PER_MINUTE = 10


def table_rows(visit: Visit, table: str, extension: str) -> HttpResponseBase:
    file = files.rows_file(visit.build, visit.values, table, extension)

    def respond() -> HttpResponseBase:
        large = _as_large(visit, file)
        if (made := large.open_if_made()) is None and _is_small(file):
            return _in_one_piece(file, _body(file), as_attachment=True)
        return _from_cache(visit, file, large, made)

    return _answer(visit, file, respond)


def table_json(visit: Visit, table: str) -> HttpResponseBase:
    file = files.json_file(visit.build, visit.values, table, absolute(visit.request, "/").removesuffix("/"))
    return _answer(visit, file, lambda: HttpResponse(_body(file), file.media_type))


def image(visit: Visit, chart: str, extension: str) -> HttpResponseBase:
    def render(spec: Spec, extension: str) -> bytes:
        stand_aside()
        return render_image(spec, extension, key, rate_limits.client_of(visit.request))

    def respond() -> HttpResponse:
        if (body := cache.get(key)) is None:
            rate_limits.limit(visit.request, "images", settings.ATLAS_IMAGES_PER_MINUTE)
            cache.set(key, body := _body(file), DAY)
        return _in_one_piece(file, body)

    file = files.chart_file(visit.build, visit.values, chart, extension, render)
    key = etag_of(visit, file.identity)
    return _answer(visit, file, respond)


def chart_html(visit: Visit, chart: str) -> HttpResponseBase:
    file = files.chart_file(visit.build, visit.values, chart, "html")
    return _sandboxed(_answer(visit, file, lambda: _in_one_piece(file, _body(file))))


def report(visit: Visit) -> HttpResponseBase:
    """It takes no longer than a few pages, so it does not queue behind the large files."""
    file = files.report_file(visit.build, visit.values)

    def respond() -> HttpResponse:
        rate_limits.limit(visit.request, "reports", _WHOLE_DOWNLOADS_PER_MINUTE)
        return _in_one_piece(file, _body(file))

    return _sandboxed(_answer(visit, file, respond), "frame-ancestors 'none'")


def whole_build(visit: Visit, download: Download) -> HttpResponseBase:
    file = files.whole_file(visit.build, visit.values, download)

    def respond() -> HttpResponseBase:
        rate_limits.limit(visit.request, "whole downloads", _WHOLE_DOWNLOADS_PER_MINUTE)
        large = _as_large(visit, file)
        return _from_cache(visit, file, large, large.open_if_made())

    return _answer(visit, file, respond)


def _answer(visit: Visit, file: File, respond: Respond) -> HttpResponseBase:
    return with_cache_headers(visit, file.basis, file.identity, respond)


def _sandboxed(response: HttpResponseBase, *more: str) -> HttpResponseBase:
    """On a 304 too, which replaces the cached policy."""
    response["Content-Security-Policy"] = "; ".join([_SANDBOX, POLICY, *more])
    return response


def _is_small(file: File) -> bool:
    """No larger than a page of JSON, so it need not queue behind the large ones."""
    try:
        return file.selection is not None and file.selection.count() <= MAX_PAGE_ROWS
    except OverLimitError:  # an export gets more time than this count
        return False


def _body(file: File) -> bytes:
    file.write(body := io.BytesIO())
    return body.getvalue()


def _in_one_piece(file: File, body: bytes, *, as_attachment: bool = False) -> HttpResponse:
    disposition = content_disposition_header(as_attachment, file.name) or ""
    return HttpResponse(body, file.media_type, headers={"Content-Disposition": disposition})


def _as_large(visit: Visit, file: File) -> LargeFile:
    return LargeFile(datasets_of(file.basis), file.identity, file.write, file.is_text and accepts_gzip(visit.request))


def _from_cache(visit: Visit, file: File, large: LargeFile, made: IO[bytes] | None) -> FileResponse:
    if made is None:
        stand_aside()
        made = large.make_and_open(rate_limits.client_of(visit.request))
    response = FileResponse(made, content_type=file.media_type, as_attachment=True, filename=file.name)
    if large.compressed:
        response["Content-Encoding"] = "gzip"
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


urlpatterns = [
    *(re_path(rf"^{TABLE}\.{one}$", file_view(table_rows), {"extension": one}, one) for one in ("csv", "parquet")),
    re_path(rf"^{TABLE}\.json$", file_view(table_json), name="json"),
    re_path(rf"^{CHART}\.{one_of('extension', IMAGE_FORMATS)}$", file_view(image), name="image"),
    re_path(rf"^{CHART}\.html$", frameable(file_view(chart_html)), name="chart-file"),
    path(files.REPORT, file_view(report), name="report"),
    *(path(name, file_view(whole_build), {"download": one}, one.route) for name, one in files.downloads().items()),
]
