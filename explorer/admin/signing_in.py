import re

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from sesame.views import LoginView

from explorer.admin.site import site
from studies.pages import rate_limits
from studies.pages.visits import as_page

_ATTEMPTS_PER_MINUTE = 10
_ROBOT = re.compile(r"bot\b|preview|check|crawl|spider|externalhit|whatsapp|ms-office|https?://", re.IGNORECASE)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def with_link(request: HttpRequest) -> HttpResponseBase:
    if _is_only_looking(request):
        return render(request, "sign_in.html")
    rate_limits.limit(request, "sign-in attempts", _ATTEMPTS_PER_MINUTE)
    try:
        view = LoginView()
        view.setup(request)
        return view.get(request)  # type: ignore[no-any-return]
    except PermissionDenied:
        return as_page(
            request, "This link was used already, or is too old. `crawl-atlas sign_in` prints a new one.", 403
        )


def _is_only_looking(request: HttpRequest) -> bool:
    """Such a request must not use up the link. It gets a button, in case there is a person behind it after all."""
    if request.method != "GET":
        return request.method == "HEAD"
    is_ahead_of_a_click = any(name in request.headers for name in ("Sec-Purpose", "Purpose", "X-Purpose"))
    return is_ahead_of_a_click or bool(_ROBOT.search(request.headers.get("User-Agent", "")))


def with_password(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        rate_limits.limit(request, "sign-in attempts", _ATTEMPTS_PER_MINUTE)
    return site.login(request)


def first_password(request: HttpRequest) -> HttpResponse:
    """Django's own page asks for the old one, which an account that came by a link never had."""
    if not isinstance(request.user, User) or request.user.has_usable_password():
        return redirect("admin:password_change")
    form = SetPasswordForm(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is set.")
        return redirect("admin:index")
    context = site.each_context(request) | {"title": "Set a password", "form": form}
    return render(request, "admin/first_password.html", context)
