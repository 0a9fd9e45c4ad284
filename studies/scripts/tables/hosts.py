"""Whom pages depend on: the external hosts whose code they run, and the owners of those."""

from ingest.formats.criteria import is_under
from ingest.formats.hosts.urls import site_of_name
from studies.builds.reader import OpenBuild
from studies.charts.counted import CountedTable
from studies.scripts.needs import HAS_MARKUP
from studies.scripts.tables.caveats import script_caveats
from studies.scripts.tables.columns import HOST
from studies.scripts.tables.near_matches import host_hint
from studies.scripts.tables.parameters import ScriptHost
from studies.scripts.tables.top_lists import TopList, domains_leading_to, sites
from studies.tables.declaration import AnyTable, Column, Query, Table, Unit
from studies.tables.filters import Condition
from studies.tables.formatting import counted, percent, sentences
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

SCRIPT_HOSTS = TopList(
    name="script-hosts",
    title="External script hosts",
    description=(
        "Hosts that serve scripts to pages on other domains. Whoever controls one runs code on all of those pages."
    ),
    key=HOST,
    domains=domains_leading_to(lambda row: sites(only_host=row["host"])),
    more=[
        Column(
            "without_integrity_share",
            Unit.PERCENT,
            "Of the domains with a script tag for this host, the share with a tag that has no integrity check, so "
            "that the browser would run a changed file.",
            HAS_MARKUP,
            blank="no tag",
            label="no integrity check",
        ),
        Column(
            "over_http_share",
            Unit.PERCENT,
            "Of the domains with a script tag for this host, the share that loads a script from it unencrypted.",
            blank="no tag",
            label="over plain http",
        ),
    ],
    chart_title="The script hosts most depended on",
)
SCRIPT_OWNERS = TopList(
    name="script-owners",
    title="Script owners",
    description="The companies and projects behind external script hosts. Hosts with no listed owner are left out.",
    key=Column("owner", Unit.TEXT, "The company or project behind the script hosts.", holds="owner"),
    domains=domains_leading_to(lambda row: sites(owner=row["owner"])),
    chart_title="The owners most depended on",
    chart_note="All of an owner's hosts count together.",
)


def under_host(host: str, domain: str = "script_domain") -> Condition:
    """For a product with `host`, and that host's domain in the column `domain`, which lets DuckDB skip most rows."""
    if not host:
        return Condition()
    under, site = Condition("host = $host OR ends_with(host, '.' || $host)", {"host": host}), site_of_name(host)
    has_one_domain = site and is_under(host, site.domain)  # unlike an IP address, or a public suffix such as gov.uk
    return under & Condition(f"{domain} = $of_host", {"of_host": site.domain}) if site and has_one_domain else under


def host_hints(build: OpenBuild, host: str) -> list[str]:
    """A near match, if no page loads from the host."""
    exposed = under_host(host).applied_to("exposure")
    if not host or fetch_once(build, Query(f"SELECT 1 {exposed.sql} LIMIT 1", exposed.arguments)):
        return []
    return [f"No page was seen to load from {host}. {hint}"] if (hint := host_hint(build, host)) else []


EXPOSED_DOMAINS = Table(
    "exposed-domains",
    "Exposed domains",
    "The domains that would run the code of each external host.",
    [
        HOST,
        Column("domain", Unit.TEXT, "A domain whose pages load a script from the host.", subject="domain"),
        Column("pages", Unit.COUNT, "The domain's pages that load a script from the host."),
        Column(
            "without_integrity",
            Unit.COUNT,
            "The pages that load a script from the host with no integrity check, so that the browser would run a "
            "changed file.",
            HAS_MARKUP,
            blank="no tag",
            label="no integrity check",
        ),
        Column(
            "over_http",
            Unit.COUNT,
            "The pages that load a script from the host unencrypted.",
            blank="no tag",
            label="over plain http",
        ),
    ],
    "pages DESC, host, domain",
    lambda _, chosen: under_host(chosen.host).applied_to("exposure"),
    ScriptHost,
    reads=["exposure", "script_hosts"],
    caveats=lambda basis, chosen: [
        *host_hints(basis.build, chosen.host),
        *script_caveats(basis, chosen),
    ],
)

TABLES: list[AnyTable | CountedTable] = [SCRIPT_HOSTS, SCRIPT_OWNERS, EXPOSED_DOMAINS]


def describe_exposure(exposed: Selection[ScriptHost]) -> str:
    host, build = exposed.parameters.host, exposed.build
    totals = exposed.summarise(
        """count(DISTINCT domain) AS domains, count(DISTINCT domain) FILTER (over_http >= 0) AS with_tag,
           count(DISTINCT domain) FILTER (without_integrity > 0) AS unchecked,
           count(DISTINCT domain) FILTER (over_http > 0) AS plain, list(DISTINCT host) AS hosts"""
    )
    if not (domains := totals["domains"]):
        unseen = f"No other domain in this sample was seen to load from {host}, though static HTML can miss it."
        return sentences(*host_hints(build, host)) or unseen
    share = percent(100 * domains / build.facts["crawled_domains"])
    hosts = host if totals["hosts"] == [host] else f"{host} or a host under it"
    finding = f"At least {counted(domains, 'domain')} ({share}) would run code from {hosts}"
    if not (with_tag := totals["with_tag"]):
        return f"{finding}, all through inline code."
    those = "them" if with_tag == domains else f"the {with_tag:,} with a tag for it"
    ways = f"{percent(100 * totals['plain'] / with_tag)} of {those} load a script over plain http"
    if build.has(HAS_MARKUP):
        ways += f", and {percent(100 * totals['unchecked'] / with_tag)} with no integrity check"
    return f"{finding}: {ways}."
