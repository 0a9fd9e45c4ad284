"""The one door: every /d/ URL gets its dataset, its build and its permission here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_http_methods

from explorer.exports.arguments import collect, open_version
from explorer.web.rate_limits import WINDOW_SECONDS, TooManyRequestsError
from ingest.errors import InputError
from ingest.reading.language_codes import standard_code
from ingest.reading.urls import site_of_typed
from studies.index import Index, NotFoundError
from studies.registry import CHARTS, TABLES
from studies.tables.reading import OverLimitError

View = Callable[..., HttpResponseBase]
Refusal = Callable[[HttpRequest, str, int], HttpResponse]

_PAGE_PARAMETERS = {"v", "sort", "page"}.union(
    *(table.parameters.base_fields for table in TABLES.values()),
    *(chart.parameters.base_fields for chart in CHARTS.values()),
)
_STATUS_BY_ERROR = {NotFoundError: 404, TooManyRequestsError: 429, OverLimitError: 503, InputError: 400}


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    index: Index
    values: dict[str, str]  # the URL's parameters


def is_staff(request: HttpRequest) -> bool:
    """Lazy, because looking at the session would make a public export vary by cookie."""
    return cast("bool", SimpleLazyObject(lambda: request.user.is_active and request.user.is_staff))


def as_page(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return render(request, "error.html", {"message": message, "status": status}, status=status)


def as_text(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return HttpResponse(f"{message}\n", content_type="text/plain; charset=utf-8", status=status)


def answering_errors(view: View, refuse: Refusal = as_page) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except InputError as error:
            status = next(status for kind, status in _STATUS_BY_ERROR.items() if isinstance(error, kind))
            response = refuse(request, str(error), status)
            if status in (429, 503):
                response["Retry-After"] = str(WINDOW_SECONDS)
            return response

    return guarded


def _is_ours(name: str, value: str) -> bool:
    """Trackers like `source` too, but ours is always a language or a domain."""
    return bool(standard_code(value) or site_of_typed(value)) if name == "source" else name in _PAGE_PARAMETERS


def door(view: View, refuse: Refusal = as_page, methods: tuple[str, ...] = ("GET", "HEAD")) -> View:
    """Pages drop unknown parameters, so that a link with tracking ones opens. Files see them, and refuse them."""

    @wraps(view)
    def enter(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
        given = ((key, value) for key, repeated in request.GET.lists() for value in repeated)
        values = collect(pair for pair in given if refuse is as_text or _is_ours(*pair))
        visit = Visit(request, open_version(name, values, sees_private=is_staff(request)), values)
        response = require_http_methods(methods)(lambda _: view(visit, **arguments))(request)
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return answering_errors(enter, refuse)
