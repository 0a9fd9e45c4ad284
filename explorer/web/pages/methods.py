"""What each measure means: the main ones in prose, and all of them from the tables that declare them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from explorer.web.visits import untracked
from studies.languages.limits import THIN_DOMAINS
from studies.registry import STUDIES


@require_safe
def methods(request: HttpRequest) -> HttpResponse:
    return render(request, "methods.html", {"studies": STUDIES, "thin": THIN_DOMAINS, "ignored": untracked(request)})
