"""Whom pages depend on: third parties of every kind, and what is known of those that serve scripts."""

from dataclasses import replace

from django.http import HttpResponse

from studies.pages.addresses import subject_address
from studies.pages.page import PAGING, PageBuilder
from studies.pages.visits import Visit
from studies.scripts import charts, findings
from studies.scripts.pages.frame import open_page, render
from studies.scripts.tables import risk
from studies.scripts.tables.caveats import script_caveats
from studies.scripts.tables.hosts import EXPOSED_DOMAINS, SCRIPT_HOSTS, SCRIPT_OWNERS, describe_exposure
from studies.scripts.tables.parameters import ScriptHost
from studies.scripts.tables.third_parties import (
    SITE_THIRD_PARTIES,
    THIRD_PARTIES,
    THIRD_PARTY_OWNERS,
    HostChoice,
    host_hints,
    kind_caveats,
)
from studies.scripts.tables.top_lists import sites
from studies.tables.formatting import sentences, with_remarks

_TITLE = "Whom pages depend on"
_FIELDS = ("host", "what", "owner", "language", "suffix")
_PLAIN_HTTP = "A //host/ tag on an http page counts as plain http."


def third_parties(visit: Visit) -> HttpResponse:
    if not THIRD_PARTIES.is_in(build := visit.build):
        return _of_scripts_alone(visit)
    visit = visit.taking(*_FIELDS)
    is_of_one = visit.values.get("host") or visit.values.get("owner")
    page = open_page(visit.taking(*PAGING) if is_of_one else visit)
    selection = page.select(THIRD_PARTIES)
    chosen, lacking = selection.parameters, kind_caveats(build)
    said = [*host_hints(build, chosen.host), *lacking]
    caveats = [caveat for caveat in selection.caveats() if caveat not in said]
    finding = findings.describe_contacts(build, chosen)
    columns = ["host", "owner", "what", "domains", "domain_share", "pages"]
    listings = [page.listing(THIRD_PARTIES, 15, columns=columns, sort="-domains")]
    if is_of_one:
        columns = ["site", "host", "what", "pages", "page", "captured"]
        listings.append(page.listing(SITE_THIRD_PARTIES, 25, paged=True, columns=columns))
    else:
        columns = [column.name for column in THIRD_PARTY_OWNERS.columns if not column.name.startswith("page")]
        listings.append(page.listing(THIRD_PARTY_OWNERS, columns=columns, sort="-domains"))
    scripts_url = None
    # The tables of scripts take no filter but the host.
    if replace(chosen, host="", what=chosen.what.replace("script", "")) == HostChoice():
        if not chosen.host:
            listings.append(page.listing(SCRIPT_HOSTS.table, sort="-domains"))
        elif (exposed := page.select(EXPOSED_DOMAINS)).count():
            listings.append(page.listing(EXPOSED_DOMAINS))
            finding, scripts_url = with_remarks(finding, describe_exposure(exposed)), _scripts_url(page, chosen.host)
        caveats.append(_PLAIN_HTTP)
    compromise = chosen.host and findings.describe_compromise(build, chosen.host)
    return render(
        page,
        "trust",
        "hosts",
        _TITLE,
        caveats + (risk.host_caveats(build) if compromise else []),
        finding=with_remarks(finding, compromise),
        lacking=sentences(*lacking),
        filters=open_page(visit).filters(HostChoice, fields=_FIELDS),
        chart=None if chosen.host else page.figure(charts.TOP_OWNERS),
        listings=listings,
        scripts_url=scripts_url,
    )


def _of_scripts_alone(visit: Visit) -> HttpResponse:
    """For a version from before third parties were counted."""
    visit, build = visit.taking(ScriptHost), visit.build
    page = open_page(visit.taking(*PAGING) if visit.values.get("host") else visit)
    exposed = page.select(EXPOSED_DOMAINS)
    host, finding = exposed.parameters.host, ""
    caveats = [*script_caveats(exposed.basis, exposed.parameters), _PLAIN_HTTP]
    if host:
        compromise = findings.describe_compromise(build, host)
        caveats += risk.host_caveats(build) if compromise else []
        finding = with_remarks(describe_exposure(exposed), compromise)
        listings = [page.listing(EXPOSED_DOMAINS, 25, paged=True)]
    else:
        listings = [page.listing(top.table, 15, sort="-domains") for top in (SCRIPT_OWNERS, SCRIPT_HOSTS)]
    return render(
        page,
        "trust",
        "hosts",
        _TITLE,
        caveats,
        finding=finding,
        lacking=sentences(*kind_caveats(build)),
        filters=open_page(visit).filters(ScriptHost),
        chart=page.figure(SCRIPT_HOSTS.chart, by="domains", q=host),
        listings=listings,
        scripts_url=host and exposed.count() and _scripts_url(page, host),
    )


def _scripts_url(page: PageBuilder, host: str) -> str | None:
    return subject_address(page.visit.build, sites(host=host), {})
