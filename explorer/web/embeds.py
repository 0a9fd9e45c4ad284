"""A chart for someone else's page, served from here."""

from csp.decorators import csp_replace
from django.http import HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.urls import re_path
from django.views.decorators.clickjacking import xframe_options_exempt

from explorer.exports.files import identity_of
from explorer.exports.offline import CHART_MODULES
from explorer.web.caching import with_cache_headers
from explorer.web.declared import CHART
from studies.pages.figure import make_figure
from studies.pages.visits import View, Visit, dataset_view
from studies.registry import CHARTS

_MODULES = [f"atlas/{name}" for name in ("frame.js", *CHART_MODULES)]

# Templates are rendered without the request, so that nothing can touch the session or set a cookie.


def embed(visit: Visit, chart: str) -> HttpResponseBase:
    visit = visit.taking(*CHARTS[chart].takes)
    selection = CHARTS[chart].select(visit.build, visit.values)

    def respond() -> HttpResponse:
        figure = make_figure(visit, CHARTS[chart], selection)
        context = {"figure": figure, "ignored": visit.ignored, "modules": _MODULES}
        return HttpResponse(render_to_string("embed.html", context))

    return with_cache_headers(visit, selection.basis, identity_of(selection), respond)


def refuse_embed(request: object, message: str, status: int) -> HttpResponse:
    return HttpResponse(render_to_string("embed.html", {"message": message, "modules": _MODULES}), status=status)


def frameable(view: View) -> View:
    framed: View = csp_replace({"frame-ancestors": None})(xframe_options_exempt(view))
    return framed


urlpatterns = [
    re_path(rf"^{CHART}/embed$", frameable(dataset_view(embed, refuse_embed)), name="embed"),
]
