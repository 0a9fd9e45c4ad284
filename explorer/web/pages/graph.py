from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect

from explorer.fleet.status import why_waiting
from explorer.rights import may_change_studies
from explorer.web import rate_limits
from explorer.web.addresses import address
from explorer.web.caption import split_note
from explorer.web.listing import Link, Listing
from explorer.web.page import PAGING, Absent, PageBuilder
from explorer.web.routes import page_route
from explorer.web.visits import Visit, as_page
from ingest import storage
from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_typed
from studies.builds.errors import NotFoundError, NotInDataError
from studies.builds.manifest import Need
from studies.crawl.tables import HOSTS, LINKS
from studies.graph.forecasts import findings
from studies.graph.forecasts.charts import GROWTH, GrowthOptions
from studies.graph.forecasts.tables import FORECASTS, GROWTH_MODELS, HYPOTHESES
from studies.graph.limits import NETWORK_COMMUNITIES
from studies.graph.networks.captions import describe_communities, describe_network
from studies.graph.networks.frame import framed
from studies.graph.scaling import charts, network_tables, tables
from studies.graph.scaling.basis import MeasuredStudy
from studies.graph.scaling.degree_fits import DEGREE_FITS
from studies.graph.scaling.distances import DIAMETER
from studies.graph.scaling.requests import StudyRequest, default_sizes, request_study, why_no_study
from studies.graph.tables import DOMAINS, describe_place, why_no_ranks
from studies.models import Study
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.site_types.findings import describe_domain
from studies.tables.declaration import Row
from studies.tables.parameters import ParameterForm, for_readers
from studies.versions.access import visible_builds

_REQUESTS_PER_MINUTE = 10
_STUDIES_LISTED = 30
_GROWTH_OPTIONS = ("measure", "axis", "curves", "to")
# d3graph's page is one inline script. The sandbox gives it no origin, so it can reach nothing of ours.
_NETWORK_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'self'"
)


def overview(visit: Visit) -> HttpResponse:
    index, request = visit.index, visit.request
    index.require(Need.PAGES)
    asked = {"sizes": ",".join(map(str, default_sizes(index))), "repeats": "3"}
    refusal, builds = "", visible_builds(index.sees_private).filter(dataset=index.dataset)
    if request.method == "POST":
        asked = {name: request.POST.get(name, "") for name in StudyRequest.form_fields()}
        # Staff who may only view ask as visitors do.
        asker = replace(index, sees_private=index.sees_private and may_change_studies(request))
        if not _may_ask(visit):
            return as_page(request, "To study what is private needs the permission to change datasets.", 403)
        if not asker.sees_private:
            rate_limits.limit(request, "study requests", _REQUESTS_PER_MINUTE)
        try:
            return redirect("study", index.dataset.name, request_study(asker, asked).pk)
        except InputError as error:
            refusal = for_readers(error)

    page = PageBuilder(visit, "graph")
    context: dict[str, object]
    try:
        latest = _measured(page)
        context = {
            "latest": latest.study,
            "finding": findings.headline(latest),
            "growth": page.figure(GROWTH),
        }
    except NotInDataError as error:
        context = {"no_study": str(error)}
    response = page.render(
        "graph/overview.html",
        "How the link graph grows" if index.has(Need.RANDOM_FILES) else "Whom these sites link to",
        no_ranks="" if index.has(Need.RANKS) else why_no_ranks(index),
        refusal=refusal,
        impossible=why_no_study(index),
        may_ask=_may_ask(visit),
        form=ParameterForm(StudyRequest, asked, index),
        studies=Study.objects.filter(build__in=builds).select_related("build").order_by("-pk")[:_STUDIES_LISTED],
        domains=page.listing(
            DOMAINS, only=["domain", "pagerank", "in_degree", "pages", "out_degree"], title="Top domains"
        ),
        **context,
    )
    response.status_code = 400 if refusal else 200
    return response


def study(visit: Visit, number: int) -> HttpResponse:
    page = _study_page(visit.taking(*_GROWTH_OPTIONS, *PAGING), number)
    forecasts = page.select(FORECASTS)
    measured, measure = forecasts.basis, forecasts.parameters.measure or "edges"
    reach = forecasts.parameters.reach(measured)
    return page.render(
        "graph/study.html",
        f"Scaling study {number}",
        growth=page.figure(GROWTH),
        study=measured.study,
        may_ask=_may_ask(page.visit),
        measured=len(measured.measurements),
        obstacle=why_waiting() if measured.study.is_active else "",
        may_cancel=visit.index.sees_private and may_change_studies(visit.request),
        finding=findings.headline(measured),
        filters=page.filters(GrowthOptions, only=_GROWTH_OPTIONS),
        models=page.listing(
            GROWTH_MODELS, only=["rank", "model", "formula", "r_squared", "back_test_error"], measure=measure
        ),
        shows_models=page.values.get("curves") == "models",
        forecast=findings.forecast_finding(measured, measure, reach),
        forecasts=page.listing(
            FORECASTS,
            20,
            only=["files", "times_beyond_data", "value", "lowest", "highest", "tested"],
            title=findings.forecast_title(measured, measure),
            measure=measure,
        ),
        no_forecast=findings.why_no_forecast(measured, measure, reach),
        hypotheses=page.listing(HYPOTHESES),
        scaling=page.listing(tables.SCALING, 15, paged=True),
        degrees=[page.figure(charts.DEGREE, direction=direction) for direction in ("in", "out")],
        fits=page.listing(
            DEGREE_FITS, 2, only=["verdict", "sentence"], note="Shown: the first repeat." * (measured.study.repeats > 1)
        ),
        figures=[
            page.figure(charts.OVERLAP),
            page.figure(charts.BOW_TIE),
            *([] if measured.study.is_first_edition else [page.figure(DIAMETER)]),
            page.figure(charts.COMMUNITIES),
            *(page.figure(charts.TRACES, measure=ranking) for ranking in ("in_degree", "out_degree", "pagerank")),
        ],
    )


def networks(visit: Visit, number: int) -> HttpResponse:
    page = _study_page(visit.taking("colour", *PAGING), number)
    selection = network_tables.GLOBE.select(page.visit.index, page.values)
    chosen, colouring = selection.basis.study, network_tables.colouring_of(selection)
    return page.render(
        "graph/networks.html",
        f"The graph of study {number}",
        globe=page.figure(network_tables.GLOBE),
        study=chosen,
        may_ask=_may_ask(page.visit),
        finding=describe_communities(chosen),
        filters=page.visit.index.has_types and page.filters(network_tables.Colours, only=["colour"]),
        colour=selection.parameters.colour,
        note=split_note(describe_network(chosen, colouring)),
        warning=colouring.warning,
        legend=colouring.legend(),
        site_url=address(visit.index, "find-domain"),
        communities=None if chosen.is_first_edition else _communities(page, number),
        sites=page.listing(network_tables.NETWORK, 20, paged=True),
    )


def _communities(page: PageBuilder, number: int) -> Listing | Absent:
    def members(row: Row) -> list[Link]:
        values = {"study": number, "community": row["community"]}
        url = address(page.visit.index, "table", network_tables.MEMBERS.name, values=values)
        return [Link("members", url, f"members of {row['community_name']}")]

    columns = ["community", "community_name", "sites"]
    return page.listing(network_tables.COMMUNITIES, NETWORK_COMMUNITIES, only=columns, actions=members)


def network_frame(visit: Visit, number: int) -> HttpResponse:
    page = _study_page(visit.taking("colour"), number)
    selection = network_tables.GLOBE.select(page.visit.index, page.values)
    chosen = selection.basis.study
    if not chosen.network_page:
        raise NotFoundError("The network is drawn when the study reaches its largest size.")
    headers = {"Content-Security-Policy": _NETWORK_POLICY, "X-Frame-Options": "SAMEORIGIN"}
    stored = storage.filesystem().cat_file(storage.address(chosen.network_page))
    return HttpResponse(framed(stored, network_tables.colouring_of(selection)), headers=headers)


def cancel(visit: Visit, number: int) -> HttpResponse:
    if not visit.index.sees_private:
        raise NotFoundError("Only staff can cancel a study.")
    if not may_change_studies(visit.request):
        return as_page(visit.request, "You do not have the permission to change datasets.", 403)
    Study.objects.filter(pk=_measured(_study_page(visit, number)).study.pk).cancel()
    return redirect("study", visit.index.dataset.name, number)


def find_domain(visit: Visit) -> HttpResponse:
    page, visit = PageBuilder(visit, "graph"), visit.taking("q")
    text = visit.values.get("q", "").strip()
    if (site := site_of_typed(text)) and page.select(DOMAINS, domain=site.domain).count():
        return redirect(address(visit.index, "domain", site.domain, values=visit.ignored))
    return redirect(address(visit.index, "table", DOMAINS.name, values={**visit.ignored, "q": text}))


def domain(visit: Visit, host: str) -> HttpResponse:
    page, site = PageBuilder(visit, "graph"), site_of_typed(host)
    if site is None or not (rows := page.select(DOMAINS, domain=site.domain).rows()):
        raise NotFoundError(f"{host} was neither crawled nor linked to in {visit.index.dataset}.")
    name = site.domain
    return page.render(
        "graph/domain.html",
        name,
        row=rows[0],
        type_finding=describe_domain(visit.index, rows[0]),
        doubts=page.select(DOMAINS).presentation.doubts(rows[0]),
        finding=describe_place(visit.index, rows[0]),
        incoming=page.listing(
            LINKS,
            15,
            only=["source", "pages"],
            title="Linked from",
            note=f"Only links to {name}.",
            target=name,
            sort="-pages",
        ),
        outgoing=page.listing(
            LINKS,
            15,
            only=["target", "pages"],
            title="Links to",
            note=f"Only links from {name}.",
            source=name,
            sort="-pages",
        ),
        scripts=rows[0]["pages"]
        and SITE_SCRIPTS.is_in(visit.index)
        and page.listing(
            SITE_SCRIPTS,
            15,
            only=["library", "version", "advisories", "how", "script", "pages"],
            title="What it loads",
            domain=name,
        ),
        hosts=page.listing(
            HOSTS,
            only=["host", "pages", "type", "language", "language_source"],
            title="Hosts, their types and their languages",
            note=f"Only those of {name}.",
            domain=name,
            sort="-pages",
        ),
    )


def _may_ask(visit: Visit) -> bool:
    """For a study. Visitors would see it once its version was public."""
    build = visit.index.build
    return bool(build and build.is_public) or may_change_studies(visit.request)


def _study_page(visit: Visit, number: int) -> PageBuilder:
    """A study's pages describe the build that it ran on, which may no longer be the latest."""
    page = PageBuilder(visit, "graph", {"study": str(number)})
    return replace(page, visit=replace(visit, index=_measured(page).index))


def _measured(page: PageBuilder) -> MeasuredStudy:
    return page.select(tables.SCALING).basis


urlpatterns = [
    page_route("graph/", overview, "graph", methods=("GET", "HEAD", "POST")),
    page_route("graph/<int:number>/", study, "study"),
    page_route("graph/<int:number>/cancel", cancel, "cancel-study", methods=("POST",)),
    page_route("graph/<int:number>/networks/", networks, "networks"),
    page_route("graph/<int:number>/d3graph", network_frame, "d3graph"),
    page_route("domains/", find_domain, "find-domain"),
    page_route("domains/<str:host>/", domain, "domain"),
]
