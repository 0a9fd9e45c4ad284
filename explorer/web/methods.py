"""What each measure means: the main ones in prose, and all of them from the tables that declare them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from studies.pages.declaration import all_pages
from studies.pages.visits import untracked
from studies.registry import STUDIES


@require_safe
def methods(request: HttpRequest) -> HttpResponse:
    declared = filter(None, (pages.glossary for pages in all_pages()))
    glossaries = [(one, render_to_string(one.template, one.context)) for one in declared]
    context = {"studies": STUDIES, "glossaries": glossaries, "ignored": untracked(request)}
    return render(request, "methods.html", context)
