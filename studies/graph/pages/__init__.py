"""The pages of the graph study, and where the rest of the site leads to them."""

from contextlib import suppress

from ingest.kinds.offers import Question
from studies.builds.errors import LostFileError, NotInDataError
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.graph.forecasts import findings
from studies.graph.forecasts.charts import GROWTH
from studies.graph.graphml import write_graphml
from studies.graph.needs import HAS_RANDOM_FILES
from studies.graph.pages import domains, report, scaling
from studies.graph.scaling.basis import OneStudy, measured_run
from studies.graph.tables import DOMAINS
from studies.pages.addresses import address
from studies.pages.declaration import Card, Download, Glossary, Pages, Suggestions, Tab
from studies.pages.page import page_route
from studies.pages.searching import DOMAIN, Found
from studies.tables.fields import Names
from studies.tables.formatting import counted, with_remarks
from studies.tables.selection import Selection


def _card(build: OpenBuild) -> Card:
    build.require(HAS_PAGES)
    with suppress(LostFileError, NotInDataError):  # the study's own page says so
        if build.facts["pages"] and not (measured := measured_run(build, OneStudy())).found.awaited:
            return Card(scaling.title(build), findings.headline(measured), "graph", GROWTH)
    offer = "A study measures the graph at smaller sizes, and forecasts larger ones." * build.has(HAS_RANDOM_FILES)
    return Card(scaling.title(build), with_remarks(report.count_domains(build), offer), "graph", is_thin=True)


def _find_domain(build: OpenBuild, name: str) -> Found | None:
    build.require(HAS_PAGES)
    for row in Selection(DOMAINS, build, {"domain": name}).rows(1):
        evidence = counted(row["pages"], "page")
        if row["in_degree"] is not None:
            evidence += f", and links from {counted(row['in_degree'], 'domain')}"
        return Found(address(build, "domain", name), evidence, (row["in_degree"] or 0) + (row["out_degree"] or 0))
    return None


PAGES = Pages(
    [
        page_route("graph/", scaling.overview, "graph", methods=("GET", "HEAD", "POST")),
        page_route("graph/<int:number>/", scaling.study, "study"),
        page_route("graph/<int:number>/cancel", scaling.cancel, "cancel-study", methods=("POST",)),
        page_route("graph/<int:number>/networks/", scaling.networks, "networks"),
        page_route("graph/<int:number>/d3graph", scaling.network_frame, "d3graph"),
        page_route("domains/", domains.find_domain, "find-domain"),
        page_route("domains/<str:host>/", domains.domain, "domain"),
    ],
    [Tab("Graph", "graph", HAS_PAGES)],
    cards=[_card],
    answers={Question.GROWTH: lambda build: _card(build) if build.has(HAS_RANDOM_FILES) else None},
    finders={DOMAIN: _find_domain},
    targets={"domain": lambda build, _, name: address(build, "domain", name) if DOMAINS.is_in(build) else None},
    suggestions={Names.DOMAINS: Suggestions(DOMAINS)},
    downloads=[Download("graph.graphml", "graphml", "application/graphml+xml", write_graphml, HAS_PAGES)],
    glossary=Glossary("The link graph", "on-the-graph", "graph/glossary.html"),
    chapters=[report.top_domains, report.scaling],
    not_for_robots=["d3graph$", "domains/*/"],  # there may be millions of domains
)
