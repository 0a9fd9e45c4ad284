"""Whom pages trust: the external hosts whose code they run."""

from ingest.reading.criteria import is_under
from ingest.reading.urls import site_of_name
from studies.charts.counted import CountedTable
from studies.index.manifest import Need
from studies.scripts.parameters import ScriptHost
from studies.scripts.tables import counted_scripts, script_caveats
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Query, Table, Unit
from studies.tables.filters import Condition
from studies.tables.formatting import counted, percent
from studies.tables.selection import Selection

_HOST = Column("host", Unit.TEXT, "The script's host, with its www.", subject="script-host")

SCRIPT_HOSTS = counted_scripts(
    name="script-hosts",
    title="External script hosts",
    description=(
        "Hosts that serve scripts to pages on other domains. Whoever controls one runs code on all of those pages."
    ),
    key=_HOST,
    more=[
        Column(
            "without_integrity_share",
            Unit.PERCENT,
            "The share of those domains that load one of its scripts with no integrity attribute.",
            Need.MARKUP,
        ),
        Column("over_http_share", Unit.PERCENT, "The share of those domains that load one over plain http."),
    ],
    chart_title="The most trusted script hosts",
)


def _exposure(_: Basis, parameters: ScriptHost) -> Query:
    host = parameters.host
    if not (site := site_of_name(host)):
        return Query("FROM exposure")
    if not is_under(host, site.domain):  # a public suffix, such as gov.uk
        return Condition("host = $host OR ends_with(host, '.' || $host)", {"host": host}).applied_to("exposure")
    test = "script_domain = $domain AND (host = $host OR ends_with(host, '.' || $host))"
    return Condition(test, {"domain": site.domain, "host": host}).applied_to("exposure")


EXPOSED_DOMAINS = Table(
    "exposed-domains",
    "Exposed domains",
    "The domains that would run the code of each external host.",
    [
        _HOST,
        Column("domain", Unit.TEXT, "A domain whose pages load a script from it.", subject="domain"),
        Column("pages", Unit.COUNT, "Those pages."),
        Column("without_integrity", Unit.COUNT, "Pages that load one with no integrity attribute.", Need.MARKUP),
        Column("over_http", Unit.COUNT, "Pages that load one over plain http."),
    ],
    "pages DESC, host, domain",
    _exposure,
    ScriptHost,
    reads=["exposure"],
    caveats=script_caveats,
)

TABLES: list[AnyTable | CountedTable] = [SCRIPT_HOSTS, EXPOSED_DOMAINS]


def describe_exposure(exposed: Selection[ScriptHost]) -> str:
    host, index = exposed.parameters.host, exposed.index
    totals = exposed.summarise(
        """count(DISTINCT domain) AS domains, count(DISTINCT domain) FILTER (without_integrity > 0) AS unchecked,
           count(DISTINCT domain) FILTER (over_http > 0) AS plain, list(DISTINCT host) AS hosts"""
    )
    if not (domains := totals["domains"]):
        return f"No other domain in this sample names {host} in a script tag."
    ways = f"{percent(100 * totals['plain'] / domains)} of them load a script over plain http"
    if index.has(Need.MARKUP):
        ways += f", and {percent(100 * totals['unchecked'] / domains)} with no integrity check"
    share = percent(100 * domains / index.facts["crawled_domains"])
    hosts = host if totals["hosts"] == [host] else f"{host} or a host under it"
    return f"At least {counted(domains, 'domain')} ({share}) would run code from {hosts}: {ways}."
