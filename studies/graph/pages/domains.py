"""One domain's place in the graph."""

from functools import partial

from django.http import HttpResponse
from django.shortcuts import redirect

from ingest.formats.hosts.urls import site_of_typed
from studies.builds.errors import NotFoundError
from studies.crawl.tables import LINKS
from studies.crawl.web_ranks import describe_rank
from studies.graph.tables import DOMAINS, describe_place
from studies.languages.hosts import HOSTS
from studies.pages.addresses import address
from studies.pages.page import PageBuilder
from studies.pages.visits import Visit
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.scripts.tables.third_parties import SITE_THIRD_PARTIES
from studies.site_types.findings import describe_domain


def find_domain(visit: Visit) -> HttpResponse:
    page, visit = PageBuilder(visit, "graph"), visit.taking("q")
    text = visit.values.get("q", "").strip()
    if (site := site_of_typed(text)) and page.select(DOMAINS, domain=site.domain).count():
        return redirect(address(visit.build, "domain", site.domain, values=visit.ignored))
    return redirect(address(visit.build, "table", DOMAINS.name, values={**visit.ignored, "q": text}))


def domain(visit: Visit, host: str) -> HttpResponse:
    page, site = PageBuilder(visit, "graph"), site_of_typed(host)
    if site is None or not (rows := page.select(DOMAINS, domain=site.domain).rows()):
        raise NotFoundError(f"{host} was neither crawled nor linked to in {visit.build.name}.")
    name = site.domain
    links = partial(page.listing, LINKS, 15, sort="-pages")
    return page.render(
        "graph/domain.html",
        name,
        row=rows[0],
        type_finding=describe_domain(visit.build, rows[0]),
        doubts=page.select(DOMAINS).presentation.doubts(rows[0]),
        finding=describe_place(visit.build, rows[0]),
        web_rank=describe_rank(visit.build, rows[0].get("harmonic_rank")),
        incoming=links(columns=["source", "pages"], title="Linked from", note=f"Only links to {name}.", target=name),
        outgoing=links(columns=["target", "pages"], title="Links to", note=f"Only links from {name}.", source=name),
        third_parties=rows[0]["pages"]
        and SITE_THIRD_PARTIES.is_in(visit.build)
        and page.listing(
            SITE_THIRD_PARTIES,
            15,
            columns=["host", "owner", "what", "pages", "page", "captured"],
            title="Whom it depends on",
            domain=name,
        ),
        scripts=rows[0]["pages"]
        and SITE_SCRIPTS.is_in(visit.build)
        and page.listing(
            SITE_SCRIPTS,
            15,
            columns=["library", "version", "advisories", "how", "script", "pages"],
            title="What it loads",
            domain=name,
        ),
        hosts=page.listing(
            HOSTS,
            columns=["host", "pages", "type", "language", "language_source"],
            title="Hosts, their types and their languages",
            note=f"Only those of {name}.",
            domain=name,
            sort="-pages",
        ),
    )
