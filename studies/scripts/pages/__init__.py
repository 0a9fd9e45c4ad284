"""The pages of the JavaScript study, and where the rest of the site leads to them."""

from collections.abc import Mapping, Sequence

from ingest.formats.hosts.urls import is_ip_address, site_of_name
from ingest.kinds.offers import Question
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.pages.addresses import address, own_values
from studies.pages.declaration import Card, Glossary, Pages, Suggestions, Tab, first_names
from studies.pages.page import page_route
from studies.scripts import findings
from studies.scripts.charts import BREAKDOWNS
from studies.scripts.pages import finders, lists, report, search, sites, third_parties
from studies.scripts.tables import cooccurrence
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.columns import OWN_DOMAIN
from studies.scripts.tables.counts import LIBRARIES, SCRIPT_FILES
from studies.scripts.tables.hosts import EXPOSED_DOMAINS, SCRIPT_HOSTS, SCRIPT_OWNERS
from studies.scripts.tables.risk import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.scripts.tables.third_parties import SITE_THIRD_PARTIES, THIRD_PARTIES, THIRD_PARTY_OWNERS
from studies.tables.fields import Names
from studies.tables.only import write_only
from studies.tables.parameters import join_list
from studies.tables.selection import Selection

_ENOUGH_DOMAINS = 100  # for the home page to say what sites run


def _card(build: OpenBuild) -> Card:
    build.require(HAS_PAGES)
    chart = LIBRARIES.chart if LIBRARIES.table.is_in(build) else None
    is_thin = not chart or build.facts["crawled_domains"] < _ENOUGH_DOMAINS
    return Card(report.TITLE, findings.headline(build), "scripts", chart, {"by": "domains"}, is_thin)


def _file(build: OpenBuild, values: Mapping[str, str], *names: str) -> str:
    return address(build, "file-search", values=own_values(values, PageChoice) | {"having": join_list(names)})


def _script_host(build: OpenBuild, _: Mapping[str, str], host: str) -> str | None:
    host = host.removeprefix("*.")
    return address(build, "trust", values={"host": host}) if site_of_name(host) or is_ip_address(host) else None


def _advisories(build: OpenBuild, _: Mapping[str, str], library: str, version: str) -> str:
    values = {"library": library, "only": write_only([("version", version)])}
    return address(build, "table", ADVISORIES.name, values=values)


def _sites(build: OpenBuild, values: Mapping[str, str], *names_and_values: str) -> str | None:
    return address(build, "sites", values=_filters(values, names_and_values)) if SITE_SCRIPTS.is_in(build) else None


def _site_parties(build: OpenBuild, values: Mapping[str, str], *names_and_values: str) -> str:
    filters = {"what": values.get("what")} | _filters(values, names_and_values)
    return address(build, "table", SITE_THIRD_PARTIES.name, values=filters)


def _filters(values: Mapping[str, str], names_and_values: Sequence[str]) -> dict[str, str]:
    """A subject's own, and the reader's choice of pages."""
    return own_values(values, PageChoice) | dict(zip(names_and_values[::2], names_and_values[1::2], strict=True))


def _together(build: OpenBuild, _: Mapping[str, str], key: str, *names: str) -> str | None:
    url = address(build, "table", f"{key}-pages", values={"having": join_list(names)})
    return url if SITE_SCRIPTS.is_in(build) else None


def _typeable(found: Selection) -> list[str]:
    return [name for name in dict.fromkeys(first_names(found)) if name != OWN_DOMAIN and not name.startswith("*.")]


PAGES = Pages(
    [
        page_route("scripts/", lists.what_runs, "scripts"),
        page_route("scripts/library/", lists.library, "library"),
        page_route("scripts/libraries/", search.library_search, "library-search"),
        page_route("scripts/files/", search.file_search, "file-search"),
        page_route("scripts/trust/", third_parties.third_parties, "trust"),
        page_route("scripts/sites/", sites.site_scripts, "sites"),
        page_route("scripts/risk/", sites.risks, "risk"),
    ],
    [Tab("JavaScript", "scripts", HAS_PAGES, has_chart=lambda build: build.facts.get("pages"))],
    cards=[_card],
    answers={Question.SCRIPTS: _card},
    finders=finders.FINDERS,
    tables={
        "library-search": cooccurrence.TABLES,
        "library": [chart.table for chart in BREAKDOWNS],
        "trust": [
            SCRIPT_HOSTS.table,
            SCRIPT_OWNERS.table,
            EXPOSED_DOMAINS,
            THIRD_PARTIES,
            THIRD_PARTY_OWNERS,
            SITE_THIRD_PARTIES,
        ],
        "sites": [SITE_SCRIPTS],
        "risk": [ADVISORIES, COMPROMISED_HOSTS],
    },
    families=[search.SEARCHES],
    targets={
        "library": lambda build, _, name: address(build, "library", values={"library": name}),
        "advisories": _advisories,
        "file": _file,
        "script-host": _script_host,
        "owner": lambda build, _, name: address(build, "trust", values={"owner": name}),
        "sites": _sites,
        "site-parties": _site_parties,
        "together": _together,
    },
    suggestions={
        Names.LIBRARIES: Suggestions(LIBRARIES.table),
        Names.FILES: Suggestions(SCRIPT_FILES.table, _typeable),
        Names.SCRIPT_HOSTS: Suggestions(SCRIPT_HOSTS.table, _typeable),
        Names.THIRD_PARTIES: Suggestions(THIRD_PARTIES, _typeable),
        Names.OWNERS: Suggestions(THIRD_PARTY_OWNERS),
    },
    chapters=[report.what_runs, report.third_parties, report.risks],
    glossary=Glossary("JavaScript", "on-scripts", "scripts/glossary.html"),
)
