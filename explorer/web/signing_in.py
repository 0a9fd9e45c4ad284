from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from sesame.views import LoginView

from explorer.web import rate_limits
from explorer.web.door import as_page

_ATTEMPTS_PER_MINUTE = 10


def with_link(request: HttpRequest) -> HttpResponseBase:
    rate_limits.limit(request, "sign-in attempts", _ATTEMPTS_PER_MINUTE)
    try:
        return LoginView.as_view()(request)  # type: ignore[no-any-return]
    except PermissionDenied:
        return as_page(
            request, "This link was used already, or is too old. `crawl-atlas sign_in` prints a new one.", 403
        )


def with_password(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        rate_limits.limit(request, "sign-in attempts", _ATTEMPTS_PER_MINUTE)
    return admin.site.login(request)
