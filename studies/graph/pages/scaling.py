"""Asking for a scaling run, and what it found."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from ingest.errors import InputError
from studies.builds.errors import LostFileError, NotFoundError, NotInDataError
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.builds.runs import DISTANCES, FITS, NAMED_COMMUNITIES
from studies.crawl.needs import HAS_WEB_RANKS
from studies.crawl.web_ranks import describe_ranks
from studies.graph.forecasts import findings
from studies.graph.forecasts.charts import GROWTH, GrowthOptions
from studies.graph.forecasts.tables import FORECASTS, GROWTH_MODELS, HYPOTHESES
from studies.graph.limits import NETWORK_COMMUNITIES
from studies.graph.needs import HAS_RANDOM_FILES, HAS_RANKS, why_no_study
from studies.graph.networks.captions import describe_communities, describe_network
from studies.graph.networks.d3graph_page import framed, page_of_run
from studies.graph.scaling import charts, network_tables, tables
from studies.graph.scaling.agreement import AGREEMENT, RANK_AGREEMENT, TopList, describe_agreement
from studies.graph.scaling.degree_fits import DEGREE_FITS
from studies.graph.scaling.distances import DIAMETER
from studies.graph.scaling.requests import RunRequest, default_sizes, request_run
from studies.graph.tables import DOMAINS, why_no_ranks
from studies.models import ScalingRun
from studies.pages import rate_limits
from studies.pages.addresses import address
from studies.pages.caption import split_note
from studies.pages.listing import Listing
from studies.pages.page import PAGING, Absent, PageBuilder
from studies.pages.rights import may_change_studies
from studies.pages.rows import Link
from studies.pages.visits import Visit, as_page
from studies.site_types.typed_rows import has_types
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


def title(build: OpenBuild) -> str:
    return "How the link graph grows" if build.has(HAS_RANDOM_FILES) else "Whom these sites link to"


def overview(visit: Visit) -> HttpResponse:
    build, request = visit.build, visit.request
    build.require(HAS_PAGES)
    asked = {"sizes": ",".join(map(str, default_sizes(build))), "repeats": "3"}
    refusal, builds = "", visible_builds(build.sees_private).filter(dataset=build.dataset)
    if request.method == "POST":
        asked = {name: request.POST.get(name, "") for name in RunRequest.form_fields()}
        # Staff who may only view ask as visitors do.
        asker = replace(build, sees_private=build.sees_private and may_change_studies(request))
        if not _may_ask(visit):
            return as_page(request, "To study what is private needs the permission to change datasets.", 403)
        if not asker.sees_private:
            rate_limits.limit(request, "study requests", _REQUESTS_PER_MINUTE)
        try:
            return redirect("study", build.name, request_run(asker, asked).pk)
        except InputError as error:
            refusal = for_readers(error)

    page = PageBuilder(visit, "graph")
    context: dict[str, object]
    try:
        latest = page.select(tables.SCALING).basis
        context = {"latest": latest.found, "finding": findings.headline(latest), "growth": page.figure(GROWTH)}
    except (NotInDataError, LostFileError) as error:
        context = {"no_study": str(error)}
    web_rank = ["harmonic_rank"] * build.has(HAS_WEB_RANKS)
    response = page.render(
        "graph/overview.html",
        title(build),
        no_ranks="" if build.has(HAS_RANKS) else why_no_ranks(build),
        refusal=refusal,
        impossible=capfirst(why_no_study(build)),
        may_ask=_may_ask(visit),
        form=ParameterForm(RunRequest, asked, build),
        studies=ScalingRun.objects.filter(build__in=builds).select_related("build").order_by("-pk")[:_STUDIES_LISTED],
        domains=page.listing(
            DOMAINS, columns=["domain", "pagerank", "in_degree", "pages", "out_degree", *web_rank], title="Top domains"
        ),
        of_ranks=describe_ranks(build),
        **context,
    )
    response.status_code = 400 if refusal else 200
    return response


def study(visit: Visit, number: int) -> HttpResponse:
    page = _study_page(visit.taking(*_GROWTH_OPTIONS, "top", *PAGING), number)
    forecasts = page.select(FORECASTS)
    measured, measure = forecasts.basis, forecasts.parameters.measure or "edges"
    reach, run = forecasts.parameters.reach(measured), measured.run
    is_compared = run.level == ScalingRun.Level.DOMAIN and measured.build.has(HAS_WEB_RANKS)
    return page.render(
        "graph/study.html",
        f"Scaling study {number}",
        growth=page.figure(GROWTH),
        study=page.visit.build.run_row(number),
        run=run,
        may_ask=_may_ask(page.visit),
        may_cancel=visit.build.sees_private and may_change_studies(visit.request),
        finding=findings.headline(measured),
        filters=page.filters(GrowthOptions, TopList, fields=[*_GROWTH_OPTIONS, *["top"] * is_compared]),
        models=page.listing(
            GROWTH_MODELS, columns=["rank", "model", "formula", "r_squared", "back_test_error"], measure=measure
        ),
        shows_models=page.values.get("curves") == "models",
        forecast=findings.forecast_finding(measured, measure, reach),
        forecasts=page.listing(
            FORECASTS,
            20,
            columns=["files", "times_beyond_data", "value", "lowest", "highest", "tested"],
            title=findings.forecast_title(measured, measure),
            measure=measure,
        ),
        no_forecast=findings.why_no_forecast(measured, measure, reach),
        beside_the_release=findings.beside_the_release(measured),
        agreement=is_compared and describe_agreement(page.select(RANK_AGREEMENT)),
        agreement_figures=is_compared and [page.figure(AGREEMENT), page.figure(AGREEMENT, show="correlation")],
        ranked_version=visit.build.has(HAS_WEB_RANKS) and visit.build.version,
        hypotheses=page.listing(HYPOTHESES),
        scaling=page.listing(tables.SCALING, 15, paged=True),
        degrees=[page.figure(charts.DEGREE, direction=direction) for direction in ("in", "out")],
        fits=FITS not in run.lacks
        and page.listing(
            DEGREE_FITS, 2, columns=["verdict", "sentence"], note="Shown: the first repeat." * (run.repeats > 1)
        ),
        shapes=[
            page.figure(charts.OVERLAP),
            page.figure(charts.BOW_TIE),
            *([] if DISTANCES in run.lacks else [page.figure(DIAMETER)]),
            page.figure(charts.COMMUNITIES),
        ],
        leaders=[page.figure(charts.TRACES, measure=ranking) for ranking in ("in_degree", "out_degree", "pagerank")],
    )


def networks(visit: Visit, number: int) -> HttpResponse:
    page = _study_page(visit.taking("colour", *PAGING), number)
    selection = network_tables.GLOBE.select(page.visit.build, page.values)
    run, colouring = selection.basis.run, network_tables.colouring_of(selection)
    return page.render(
        "graph/networks.html",
        f"The graph of study {number}",
        globe=page.figure(network_tables.GLOBE),
        study=page.visit.build.run_row(number),
        run=run,
        may_ask=_may_ask(page.visit),
        finding=describe_communities(run),
        filters=has_types(page.visit.build) and page.filters(network_tables.Colours, fields=["colour"]),
        colour=selection.parameters.colour,
        note=split_note(describe_network(run, colouring)),
        warning=colouring.warning,
        legend=colouring.legend(),
        site_url=address(visit.build, "find-domain"),
        communities=None if NAMED_COMMUNITIES in run.lacks else _communities(page, number),
        sites=page.listing(network_tables.NETWORK, 20, paged=True),
    )


def _communities(page: PageBuilder, number: int) -> Listing | Absent:
    def members(row: Row) -> list[Link]:
        values = {"study": number, "community": row["community"]}
        url = address(page.visit.build, "table", network_tables.MEMBERS.name, values=values)
        return [Link("members", url, f"members of {row['community_name']}")]

    columns = ["community", "community_name", "sites"]
    return page.listing(network_tables.COMMUNITIES, NETWORK_COMMUNITIES, columns=columns, actions=members)


def network_frame(visit: Visit, number: int) -> HttpResponse:
    page = _study_page(visit.taking("colour"), number)
    selection = network_tables.GLOBE.select(page.visit.build, page.values)
    if not selection.basis.run.network:
        raise NotFoundError("The network is drawn when the study reaches its largest size.")
    headers = {"Content-Security-Policy": _NETWORK_POLICY, "X-Frame-Options": "SAMEORIGIN"}
    drawn = framed(page_of_run(selection.basis.run), network_tables.colouring_of(selection))
    return HttpResponse(drawn, headers=headers)


def cancel(visit: Visit, number: int) -> HttpResponse:
    if not visit.build.sees_private:
        raise NotFoundError("Only staff can cancel a study.")
    if not may_change_studies(visit.request):
        return as_page(visit.request, "You do not have the permission to change datasets.", 403)
    ScalingRun.objects.filter(pk=visit.build.run_row(number).pk).cancel()
    return redirect("study", visit.build.name, number)


def _may_ask(visit: Visit) -> bool:
    """For a study. Visitors would see it once its version was public."""
    return (visit.build.exists and visit.build.is_public) or may_change_studies(visit.request)


def _study_page(visit: Visit, number: int) -> PageBuilder:
    """A study's pages describe the build that it ran on, which may no longer be the latest."""
    visit.build.require(HAS_RANDOM_FILES)
    ran_on = visit.build.with_row(visit.build.run_row(number).build)
    return PageBuilder(replace(visit, build=ran_on), "graph", {"study": str(number)})
