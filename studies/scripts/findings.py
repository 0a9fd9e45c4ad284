"""What the JavaScript study says in words."""

from collections.abc import Mapping

from ingest.formats.criteria import is_under
from studies.builds.manifest import Need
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
from studies.versions.access import Index

_SHARES = {"domains": "domain_share", "pages": "page_share"}


def headline(index: Index, values: Mapping[str, str] | None = None) -> str:
    """`values` may narrow it, as they do the top lists."""
    if not (LIBRARIES.table.is_in(index) and SCRIPT_HOSTS.table.is_in(index)):
        return "Some of the counts of scripts are not in this version."
    given = {name: value for name, value in (values or {}).items() if name in ("language", "suffix", "category", "by")}
    choice = LIBRARIES.chart.select(index, given).parameters
    if not (totals := choice.totals(index)).pages:
        return f"This sample has no {choice.describe()}."
    among = f"This is of {choice.describe(counted(totals.pages, 'page'))}." if choice.is_narrowed else ""
    if "category" in given:
        return sentences(_top_library(index, given) or "No page loads a library of that category.", among)
    found = sentences(_top_library(index, given), _top_host(index, given), _top_owner(index, given))
    return sentences(found or "No page in this sample loads a known library or an external script.", among)


def _leader(top: TopList, index: Index, values: Mapping[str, str]) -> tuple[Row, str, str] | None:
    """The first row, how it stands, and what it is first by."""
    by = values.get("by") or "domains"
    if not (top.table.is_in(index) and (rows := Selection(top.table, index, values).rows(2, sort=f"-{by}"))):
        return None
    first, *others = rows
    return first, "ties for" if any(row[by] == first[by] for row in others) else "is", by


def _top_library(index: Index, values: Mapping[str, str]) -> str:
    if not (leader := _leader(LIBRARIES, index, values)):
        return ""
    row, verb, by = leader
    share = _SHARES[by]
    margin = f" (95% interval {interval})" if (interval := interval_of(row, share)) else ""
    kind = "library of this kind" if values.get("category") else "library"
    return f"By {by}, {row['library']} {verb} the most used {kind}: at least {percent(row[share])} load it{margin}."


def _top_host(index: Index, values: Mapping[str, str]) -> str:
    if not (leader := _leader(SCRIPT_HOSTS, index, values)):
        return ""
    row, verb, by = leader
    share = percent(row[_SHARES[by]])
    return f"By {by}, {row['host']} {verb} the host most depended on: at least {share} run its code."


def _top_owner(index: Index, values: Mapping[str, str]) -> str:
    if not (leader := _leader(SCRIPT_OWNERS, index, values)):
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


def describe_search(index: Index, search: Combination) -> str:
    pages, whole = matching_pages(index, search), search.totals(index).pages
    of_those = f" of the {search.describe(counted(whole, 'page'))}" if search.is_narrowed else ""
    share = f"{percent(100 * pages / max(whole, 1))}{of_those}"
    verbs = ("has a script tag for", "have a script tag for") if search.items == FILES else ("loads", "load")
    return f"{counted(pages, 'page')} ({share}) {verbs[pages != 1]} {search.in_words()}."


def describe_compromise(index: Index, host: str) -> str:
    if not index.has(Need.COMPROMISES):
        return ""
    query = Query("SELECT host FROM host_notes WHERE compromise IS NOT NULL ORDER BY host")
    hosts = [row["host"] for row in fetch_once(index, query) if is_under(row["host"], host)]
    return f"On retire.js's list of hosts that were compromised at some time: {listed(hosts)}." if hosts else ""


def describe_sites(index: Index, chosen: SiteFilters) -> str:
    if not (filters := chosen.in_words()):
        return ""
    domains, whole = count_domains(index, chosen), chosen.totals(index).domains
    of_all = f"{counted(whole, 'domain')}{chosen.describe(' with pages') if chosen.is_narrowed else ''}"
    if not domains:
        return f"Of {of_all}, none was seen to load a script that matches: {listed(filters)}."
    found = f"{domains:,} ({percent(100 * domains / whole)}) {'loads' if domains == 1 else 'load'}"
    return f"Of {of_all}, at least {found} a script that matches: {listed(filters)}."


def describe_risk(index: Index) -> str:
    parts = []
    if index.has(Need.ADVISORIES):
        judged = Query(f"""
            SELECT count(DISTINCT domain) AS judged,
                count(DISTINCT domain) FILTER (advisories <> '{NONE_KNOWN}') AS in_range
            FROM loads JOIN {VERDICTS} USING (library, version)
        """)
        (row,) = fetch_once(index, judged)
        parts.append(
            f"Of {counted(index.facts['crawled_domains'], 'domain')}, {row['judged']:,} state a version that can be "
            f"judged, and {row['in_range']:,} of those load one in an advisory's range. Nothing is known of the rest."
        )
    if index.has(Need.COMPROMISES):
        domains = counted(count_domains(index, SiteFilters(compromised="1")), "domain was", "domains were")
        parts.append(f"{domains} seen to load from a host on the list of compromised ones.")
    return sentences(*parts)
