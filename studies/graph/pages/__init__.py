"""The pages of the graph study, and where the rest of the site leads to them."""

from studies.builds.needs import HAS_PAGES
from studies.graph.graphml import write_graphml
from studies.graph.needs import HAS_RANDOM_FILES
from studies.graph.pages import domains, report, scaling
from studies.graph.tables import DOMAINS
from studies.pages.addresses import address
from studies.pages.declaration import Card, Download, Glossary, Pages, Suggestions, Tab
from studies.pages.page import PageBuilder, page_route
from studies.tables.fields import Names


def _card(page: PageBuilder) -> Card:
    build = page.visit.build
    offer = " Measure the graph at smaller sizes, and forecast larger ones." * build.has(HAS_RANDOM_FILES)
    return Card(scaling.title(build), report.count_domains(build) + offer)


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
    [Tab("Graph", "graph", HAS_PAGES, _card)],
    targets={"domain": lambda build, _, name: address(build, "domain", name) if DOMAINS.is_in(build) else None},
    suggestions={Names.DOMAINS: Suggestions(DOMAINS)},
    downloads=[Download("graph.graphml", "graphml", "application/graphml+xml", write_graphml, HAS_PAGES)],
    glossary=Glossary("The link graph", "on-the-graph", "graph/glossary.html"),
    chapters=[report.top_domains, report.scaling],
    not_for_robots=["d3graph$", "domains/*/"],  # there may be millions of domains
)
