from collections.abc import Iterable

from django.contrib import admin
from django.urls import URLPattern, include, path, re_path

import explorer.admin  # noqa: F401 - importing registers the models
from explorer.exports.images import IMAGE_FORMATS
from explorer.web import downloads, signing_in
from explorer.web.door import View, answering_errors, as_text, door
from explorer.web.page import explaining_absence
from explorer.web.pages import dataset, graph, home, languages, scripts
from explorer.web.vega_bundle import vega_bundle
from ingest.models.datasets import NAME_PATTERN
from studies.registry import CHARTS, TABLES


def _one_of(group: str, names: Iterable[str]) -> str:
    return f"(?P<{group}>{'|'.join(names)})"


def _page(route: str, view: View, name: str, methods: tuple[str, ...] = ("GET", "HEAD")) -> URLPattern:
    return path(route, door(explaining_absence(view), methods=methods), name=name)


def _file(view: View) -> View:
    return door(view, as_text, takes_all=True)


_TABLE, _CHART = _one_of("table", TABLES), _one_of("chart", CHARTS)

dataset_patterns = [
    _page("", dataset.overview, "dataset"),
    _page("compare/", dataset.compare, "compare"),
    _page("languages/", languages.study, "languages"),
    _page("languages/<str:code>/", languages.language, "language"),
    _page("languages/<str:source>/<str:target>/", languages.pair, "pair"),
    _page("graph/", graph.overview, "graph", methods=("GET", "HEAD", "POST")),
    _page("graph/<int:number>/", graph.study, "study"),
    _page("graph/<int:number>/cancel", graph.cancel, "cancel-study", methods=("POST",)),
    _page("graph/<int:number>/networks/", graph.networks, "networks"),
    _page("graph/<int:number>/d3graph", graph.network_frame, "d3graph"),
    _page("domains/", graph.find_domain, "find-domain"),
    _page("domains/<str:host>/", graph.domain, "domain"),
    _page("scripts/", scripts.study, "scripts"),
    _page("scripts/libraries/", scripts.library_search, "library-search"),
    _page("scripts/files/", scripts.file_search, "file-search"),
    _page("scripts/library/", scripts.library, "library"),
    _page("scripts/trust/", scripts.trusted_hosts, "trust"),
    re_path(rf"^tables/{_TABLE}/$", door(dataset.table_page), name="table"),
    re_path(rf"^{_TABLE}\.csv$", _file(downloads.table_csv), name="csv"),
    re_path(rf"^{_TABLE}\.json$", _file(downloads.table_json), name="json"),
    re_path(rf"^{_CHART}/$", door(dataset.chart_page), name="chart"),
    re_path(rf"^{_CHART}\.{_one_of('extension', IMAGE_FORMATS)}$", _file(downloads.image), name="image"),
    re_path(rf"^{_CHART}/embed$", downloads.frameable(door(downloads.embed, downloads.refuse_embed)), name="embed"),
    path("graph.graphml", _file(downloads.graph_file), name="graphml"),
    path("dataset.zip", _file(downloads.package), name="package"),
]

urlpatterns = [
    path("", answering_errors(home.home), name="home"),
    path("import-babel", answering_errors(home.import_babel), name="import-babel"),
    path("vega.js", vega_bundle, name="vega"),
    path("sign-in/", answering_errors(signing_in.with_link), name="sign-in"),
    path("admin/login/", answering_errors(signing_in.with_password)),
    path("admin/", admin.site.urls),
    re_path(rf"^d/(?P<name>{NAME_PATTERN})/", include(dataset_patterns)),
]
