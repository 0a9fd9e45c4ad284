"""The JavaScript study's chapters of the report."""

from studies.builds.reader import OpenBuild
from studies.pages.chapters import Chapter, Exhibit
from studies.scripts import charts, findings
from studies.scripts.needs import HAS_RESOURCES
from studies.scripts.tables.counts import LIBRARIES
from studies.scripts.tables.hosts import SCRIPT_HOSTS, SCRIPT_OWNERS
from studies.scripts.tables.risk import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.tables.third_parties import KINDS, THIRD_PARTIES, HostChoice
from studies.scripts.tables.top_lists import TopList
from studies.tables.declaration import AnyTable
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

TITLE = "What the web runs"

_LOADING = (
    "A page loads a library if its HTML names it, carries its markup, or loads a library that needs it. Pages are read "
    "and never run, so real use is at least what is counted. The lists are by domains, since one large site can fill a "
    "list by pages."
)
_HOSTS = "Whoever controls a script's host runs code on every page that loads from it."
_OWNERS = "One company can stand behind many hosts, so the hosts on a list of owners are also counted together."
_THIRD_PARTIES = (
    "A third party is a host of another domain that a page makes a browser contact, for a script, a stylesheet, a font "
    "or a frame. It learns the visitor's IP address. A link is none."
)
_ADVISORIES = (
    "An advisory is a published report of a security flaw in some versions of a library. A site whose stated version "
    "is in that range may still be safe: it may be patched, or not use the flawed part."
)
_RISKS: list[tuple[AnyTable, list[str]]] = [
    (ADVISORIES, ["library", "version", "domains", "advisory", "severity"]),
    (COMPROMISED_HOSTS, ["host", "domains", "pages", "severity"]),
]


def what_runs(build: OpenBuild) -> Chapter:
    build.require(LIBRARIES.need)
    of_hosts = sentences(_HOSTS, findings.describe_dependence(build))
    exhibits = [_top(LIBRARIES), _top(SCRIPT_HOSTS, of_hosts), _top(SCRIPT_OWNERS, _OWNERS)]
    return Chapter(TITLE, findings.headline(build), [_LOADING], exhibits)


def third_parties(build: OpenBuild) -> Chapter | None:
    """With scripts alone, it would repeat the chapter before it."""
    if not (build.has(HAS_RESOURCES) and THIRD_PARTIES.is_in(build)):
        return None
    by_domains = {"sort": "-domains"}
    exhibits = [
        Exhibit(charts.TOP_OWNERS, ["owner", "domains", *(f"{what}_domains" for what in KINDS)], by_domains),
        Exhibit(THIRD_PARTIES, ["host", "owner", "what", "domains", "domain_share"], by_domains),
    ]
    return Chapter("Whom pages depend on", findings.describe_contacts(build, HostChoice()), [_THIRD_PARTIES], exhibits)


def risks(build: OpenBuild) -> Chapter | None:
    if not (build.facts.get("pages") and (finding := findings.describe_risk(build))):
        return None
    # That none was found is a finding too, so the chapter must not go with its empty tables.
    found = [
        Exhibit(table, columns)
        for table, columns in _RISKS
        if table.is_in(build) and Selection(table, build, {}).count()
    ]
    return Chapter("Known risks", finding, [_ADVISORIES], found)


def _top(top: TopList, text: str = "") -> Exhibit:
    columns = [top.key.name, "domains", "domain_share", "pages", "page_share"]
    return Exhibit(top.chart, columns, {"by": "domains", "sort": "-domains"}, text)
