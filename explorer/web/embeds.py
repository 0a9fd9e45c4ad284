"""A chart for someone else's page: served from here, or as one file that needs no server."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.urls import re_path
from django.utils.http import content_disposition_header
from django.views.decorators.clickjacking import xframe_options_exempt

from explorer.web.caching import cacheable
from explorer.web.declared import CHART
from explorer.web.vega_bundle import bundle
from studies.charts.vega import interactive_spec
from studies.pages.arguments import refuse_unknown
from studies.pages.figure import make_figure
from studies.pages.file_names import file_name
from studies.pages.page import file_view
from studies.pages.visits import View, Visit, dataset_view
from studies.registry import CHARTS

_STYLES = ["atlas/theme.css", "atlas/figures.css"]
_MODULES = ["atlas/marks.js", "atlas/overflow.js", "atlas/frame.js", "atlas/charts.js"]
_FILE_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_SANDBOX = "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox"  # served here, it has no origin

# Templates are rendered without the request, so that nothing can touch the session or set a cookie.


def embed(visit: Visit, chart: str) -> HttpResponseBase:
    visit = visit.taking(CHARTS[chart].parameters)
    selection = CHARTS[chart].select(visit.build, visit.values)

    def respond(_: str) -> HttpResponse:
        figure = make_figure(visit, CHARTS[chart], selection)
        context = {"figure": figure, "ignored": visit.ignored, "modules": _MODULES}
        return HttpResponse(render_to_string("embed.html", context))

    return cacheable(visit, selection, respond)


def refuse_embed(request: object, message: str, status: int) -> HttpResponse:
    return HttpResponse(render_to_string("embed.html", {"message": message, "modules": _MODULES}), status=status)


def chart_file(visit: Visit, chart: str) -> HttpResponseBase:
    refuse_unknown(visit.values, CHARTS[chart].parameters)
    selection = CHARTS[chart].select(visit.build, visit.values)

    def respond(_: str) -> HttpResponse:
        figure = make_figure(visit, CHARTS[chart], selection)
        sharing = figure.sharing
        context = {
            "figure": replace(figure, spec=interactive_spec(figure.drawing)),  # whose marks lead nowhere
            # An address on someone's laptop would be a dead link for their readers.
            "link": sharing.page_url if sharing and sharing.is_public and settings.ATLAS_PUBLIC_URL else "",
            "policy": _FILE_POLICY,
            "styles": map(_static_text, _STYLES),
            "modules": map(_static_text, _MODULES),
            "vega": bundle().decode(),
        }
        name = file_name(visit.build.name, chart, selection.given, "html")
        disposition = content_disposition_header(False, name) or ""
        return HttpResponse(render_to_string("chart_file.html", context), headers={"Content-Disposition": disposition})

    response = cacheable(visit, selection, respond)
    response["Content-Security-Policy"] = f"{_SANDBOX}; {_FILE_POLICY}"  # on a 304 too, which replaces the cached one
    return response


@cache
def _static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def _frameable(view: View) -> View:
    framed: View = csp_replace({"frame-ancestors": None})(xframe_options_exempt(view))
    return framed


urlpatterns = [
    re_path(rf"^{CHART}/embed$", _frameable(dataset_view(embed, refuse_embed)), name="embed"),
    re_path(rf"^{CHART}\.html$", _frameable(file_view(chart_file)), name="chart-file"),
]
