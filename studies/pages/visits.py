"""Every /d/ URL gets its dataset, its build and its permission here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_http_methods

from ingest.errors import InputError
from studies.builds.errors import LostFileError, NotFoundError, WithdrawnError, blaming_pack, explaining_outage
from studies.pages.arguments import collect, open_version
from studies.pages.rate_limits import WINDOW_SECONDS, TooManyRequestsError
from studies.tables.parameters import Parameters, for_readers
from studies.tables.reading import OverLimitError
from studies.versions.access import InstalledBuild

View = Callable[..., HttpResponseBase]
Refusal = Callable[[HttpRequest, str, int], HttpResponse]

SEARCHED = "searched"  # the parameter by which a search marks the page that it leads to

# The parameters that mail programs, advertisers and social networks add to a link.
_TRACKING_PREFIXES = ("utm_", "mtm_", "pk_", "hsa_", "_hs", "__hs", "gad_", "vero_", "oly_")
_TRACKING_NAMES = {
    "_ga", "_gl", "dclid", "fbclid", "gbraid", "gclid", "gclsrc", "igsh", "igshid", "li_fat_id", "mc_cid", "mc_eid",
    "mkt_tok", "msclkid", "ref_src", "ref_url", "srsltid", "ttclid", "twclid", "wbraid", "yclid",
}  # fmt: skip

_STATUS_BY_ERROR = {
    WithdrawnError: 410,
    NotFoundError: 404,
    TooManyRequestsError: 429,
    OverLimitError: 503,
    LostFileError: 503,
    InputError: 400,
}


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    build: InstalledBuild
    values: dict[str, str]  # the URL's parameters that the view takes
    ignored: Mapping[str, str] = field(default_factory=dict)  # the others, which its page must own up to

    def taking(self, *takes: type[Parameters] | str) -> "Visit":
        """How a page's view says what it takes: forms, and the names of single parameters."""
        names = {name for taken in takes for name in ([taken] if isinstance(taken, str) else taken.form_fields())}
        values = collect(pair for pair in _given(self.request) if pair[0] in names)
        ignored = {name: value for name, value in self.ignored.items() if name not in names}
        return replace(self, values=self.values | values, ignored=ignored)


def _given(request: HttpRequest) -> list[tuple[str, str]]:
    return [(name, value) for name, repeated in request.GET.lists() for value in repeated]


def untracked(request: HttpRequest) -> dict[str, str]:
    return {name: value for name, value in _given(request) if name != SEARCHED and not _is_tracking(name.lower())}


def _is_tracking(name: str) -> bool:
    return name in _TRACKING_NAMES or name.startswith(_TRACKING_PREFIXES)


def is_staff(request: HttpRequest) -> bool:
    """Lazy, because looking at the session would make a public export vary by cookie."""
    return cast("bool", SimpleLazyObject(lambda: request.user.is_active and request.user.is_staff))


def as_page(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return render(request, "error.html", {"message": message, "status": status}, status=status)


def as_text(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return HttpResponse(f"{message}\n", content_type="text/plain; charset=utf-8", status=status)


def answering_errors(view: View, refuse: Refusal = as_page, wording: Callable[[InputError], str] = for_readers) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            with explaining_outage():
                return view(request, **arguments)
        except InputError as error:
            status = next(status for kind, status in _STATUS_BY_ERROR.items() if isinstance(error, kind))
            response = refuse(request, wording(error), status)
            if status in (429, 503):
                response["Retry-After"] = str(WINDOW_SECONDS)
            return response

    return guarded


def dataset_view(
    view: View, refuse: Refusal = as_page, methods: tuple[str, ...] = ("GET", "HEAD"), *, is_file: bool = False
) -> View:
    """A view takes `v`, and asks its visit for more. A file cannot show what it ignored, so its view takes all
    parameters and refuses those that it does not know. It has no fields either, so its errors name the parameters."""

    @wraps(view)
    def enter(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
        values = collect(pair for pair in _given(request) if is_file or pair[0] == "v")
        ignored = {key: value for key, value in untracked(request).items() if key not in values}
        visit = Visit(request, open_version(name, values, sees_private=is_staff(request)), values, ignored)
        with blaming_pack(visit.build):
            response = require_http_methods(methods)(lambda _: view(visit, **arguments))(request)
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return answering_errors(enter, refuse, str if is_file else for_readers)
