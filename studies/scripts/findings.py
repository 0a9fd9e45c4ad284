"""What the JavaScript study says in words."""

from collections.abc import Mapping

from ingest.formats.criteria import is_under
from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES
from studies.scripts.tables.columns import WAYS
from studies.scripts.tables.counts import LIBRARIES
from studies.scripts.tables.hosts import SCRIPT_HOSTS, SCRIPT_OWNERS
from studies.scripts.tables.parameters import FILES, Combination
from studies.scripts.tables.risk import NONE_KNOWN, VERDICTS
from studies.scripts.tables.search import matching_pages
from studies.scripts.tables.site_scripts import SiteFilters, count_domains
from studies.scripts.tables.top_lists import TopList
from studies.tables.declaration import Query, Row
from studies.tables.formatting import counted, listed, percent, sentences
from studies.tables.intervals import interval_of
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_SHARES = {"domains": "domain_share", "pages": "page_share"}


def headline(build: OpenBuild, values: Mapping[str, str] | None = None) -> str:
    """`values` may narrow it, as they do the top lists."""
    if not (LIBRARIES.table.is_in(build) and SCRIPT_HOSTS.table.is_in(build)):
        return "Some of the counts of scripts are not in this version."
    given = {name: value for name, value in (values or {}).items() if name in ("language", "suffix", "category", "by")}
    choice = LIBRARIES.chart.select(build, given).parameters
    if not (totals := choice.totals(build)).pages:
        return f"This sample has no {choice.describe()}."
    among = f"This is of {choice.describe(counted(totals.pages, 'page'))}." if choice.is_narrowed else ""
    if "category" in given:
        return sentences(_top_library(build, given) or "No page loads a library of that category.", among)
    found = sentences(_top_library(build, given), _top_host(build, given), _top_owner(build, given))
    return sentences(found or "No page in this sample loads a known library or an external script.", among)


def _leader(top: TopList, build: OpenBuild, values: Mapping[str, str]) -> tuple[Row, str, str] | None:
    """The first row, how it stands, and what it is first by."""
    by = values.get("by") or "domains"
    if not (top.table.is_in(build) and (rows := Selection(top.table, build, values).rows(2, sort=f"-{by}"))):
        return None
    first, *others = rows
    return first, "ties for" if any(row[by] == first[by] for row in others) else "is", by


def _top_library(build: OpenBuild, values: Mapping[str, str]) -> str:
    if not (leader := _leader(LIBRARIES, build, values)):
        return ""
    row, verb, by = leader
    share = _SHARES[by]
    margin = f" (95% interval {interval})" if (interval := interval_of(row, share)) else ""
    kind = "library of this kind" if values.get("category") else "library"
    return f"By {by}, {row['library']} {verb} the most used {kind}: at least {percent(row[share])} load it{margin}."


def _top_host(build: OpenBuild, values: Mapping[str, str]) -> str:
    if not (leader := _leader(SCRIPT_HOSTS, build, values)):
        return ""
    row, verb, by = leader
    share = percent(row[_SHARES[by]])
    return f"By {by}, {row['host']} {verb} the host most depended on: at least {share} run its code."


def _top_owner(build: OpenBuild, values: Mapping[str, str]) -> str:
    if not (leader := _leader(SCRIPT_OWNERS, build, values)):
        return ""
    row, verb, by = leader
    return f"{row['owner']} {verb} the listed owner most depended on, at {percent(row[_SHARES[by]])}."


def describe_ways(library: Row) -> str:
    """Empty where only tags were counted."""
    if library.get("inline_pages") is None:
        return ""
    used = {way: pages for how, way in WAYS.items() if (pages := library[f"{how}_pages"])}
    overlap = " Some pages use more than one way." * (sum(used.values()) > library["pages"])
    return f"It is loaded {listed([f'by {way} on {pages:,}' for way, pages in used.items()])} of those pages.{overlap}"


def describe_search(build: OpenBuild, search: Combination) -> str:
    pages, whole = matching_pages(build, search), search.totals(build).pages
    of_those = f" of the {search.describe(counted(whole, 'page'))}" if search.is_narrowed else ""
    share = f"{percent(100 * pages / max(whole, 1))}{of_those}"
    verbs = ("has a script tag for", "have a script tag for") if search.items == FILES else ("loads", "load")
    return f"{counted(pages, 'page')} ({share}) {verbs[pages != 1]} {search.in_words()}."


def describe_compromise(build: OpenBuild, host: str) -> str:
    if not build.has(HAS_COMPROMISES):
        return ""
    query = Query("SELECT host FROM host_notes WHERE compromise IS NOT NULL ORDER BY host")
    hosts = [row["host"] for row in fetch_once(build, query) if is_under(row["host"], host)]
    return f"On retire.js's list of hosts that were compromised at some time: {listed(hosts)}." if hosts else ""


def describe_sites(build: OpenBuild, chosen: SiteFilters) -> str:
    if not (filters := chosen.in_words()):
        return ""
    domains, whole = count_domains(build, chosen), chosen.totals(build).domains
    of_all = f"{counted(whole, 'domain')}{chosen.describe(' with pages') if chosen.is_narrowed else ''}"
    if not domains:
        return f"Of {of_all}, none was seen to load a script that matches: {listed(filters)}."
    found = f"{domains:,} ({percent(100 * domains / whole)}) {'loads' if domains == 1 else 'load'}"
    return f"Of {of_all}, at least {found} a script that matches: {listed(filters)}."


def describe_risk(build: OpenBuild) -> str:
    parts = []
    if build.has(HAS_ADVISORIES):
        judged = Query(f"""
            SELECT count(DISTINCT domain) AS judged,
                count(DISTINCT domain) FILTER (advisories <> '{NONE_KNOWN}') AS in_range
            FROM loads JOIN {VERDICTS} USING (library, version)
        """)
        (row,) = fetch_once(build, judged)
        parts.append(
            f"Of {counted(build.facts['crawled_domains'], 'domain')}, {row['judged']:,} state a version that can be "
            f"judged, and {row['in_range']:,} of those load one in an advisory's range. Nothing is known of the rest."
        )
    if build.has(HAS_COMPROMISES):
        domains = counted(count_domains(build, SiteFilters(compromised="1")), "domain was", "domains were")
        parts.append(f"{domains} seen to load from a host on the list of compromised ones.")
    return sentences(*parts)
