"""What the JavaScript study says in words."""

from collections.abc import Mapping
from typing import NamedTuple

from ingest.formats.criteria import is_under
from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES
from studies.scripts.tables import third_parties
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.columns import SCRIPT_WAYS, WAY
from studies.scripts.tables.counts import LIBRARIES
from studies.scripts.tables.hosts import SCRIPT_HOSTS, SCRIPT_OWNERS
from studies.scripts.tables.parameters import FILES, Combination
from studies.scripts.tables.risk import NONE_KNOWN, VERDICTS, is_part
from studies.scripts.tables.search import matching_pages
from studies.scripts.tables.site_scripts import SiteFilters, count_domains, count_sites, has_subsites
from studies.scripts.tables.top_lists import TopList
from studies.tables.declaration import Query, Row
from studies.tables.description import dated
from studies.tables.formatting import counted, listed, percent, sentences, with_remarks
from studies.tables.intervals import interval_clause
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_SHARES = {"domains": "domain_share", "pages": "page_share"}


def headline(build: OpenBuild, values: Mapping[str, str] | None = None) -> str:
    """`values` may narrow it, as they do the top lists."""
    if not (LIBRARIES.table.is_in(build) and SCRIPT_HOSTS.table.is_in(build)):
        return "Some of the counts of scripts are not in this version."
    given = _narrowing(values)
    choice = LIBRARIES.chart.select(build, given).parameters
    if not choice.totals(build).pages:
        return f"This sample has no {choice.describe()}."
    kind = "library of this kind" if given.get("category") else "library"
    if not (leader := _leader(LIBRARIES, build, given)):
        return f"No page was seen to load a known {kind}."
    whole = _whole(build, choice, given["by"])
    first = dated(build, f"at least {leader.share} of the {whole} loaded {leader.name}")
    return (
        f"{first} That tied for the most of any {kind}."
        if leader.is_tied
        else f"{first} No other {kind} was as common."
    )


def describe_dependence(build: OpenBuild, values: Mapping[str, str] | None = None) -> str:
    """The leading owner and the leading host of scripts."""
    given = _narrowing(values)
    if given.get("category") or not (host := _leader(SCRIPT_HOSTS, build, given)):
        return ""
    whole = _whole(build, SCRIPT_HOSTS.chart.select(build, given).parameters, given["by"])
    if not (owner := _leader(SCRIPT_OWNERS, build, given)):
        first = dated(build, f"at least {host.share} of the {whole} ran code from {host.name}")
        return f"{first} No other host served more."
    first = dated(build, f"at least {owner.share} of the {whole} ran code from {owner.name}")
    return f"{first} No single host served more of them than {host.name}, at {host.share}."


class _Leader(NamedTuple):
    name: str
    share: str
    is_tied: bool


def _narrowing(values: Mapping[str, str] | None) -> dict[str, str]:
    given = {
        name: one for name, one in (values or {}).items() if one and name in ("language", "suffix", "category", "by")
    }
    return {"by": "domains"} | given


def _whole(build: OpenBuild, choice: PageChoice, by: str) -> str:
    totals = choice.totals(build)
    if by == "pages":
        pages = counted(totals.pages, "page")
        return choice.describe(pages) if choice.is_narrowed else f"{pages} examined"
    return counted(totals.domains, "domain") + (choice.describe(" with pages") if choice.is_narrowed else " examined")


def _leader(top: TopList, build: OpenBuild, values: Mapping[str, str]) -> _Leader | None:
    by = values["by"]
    if not (top.table.is_in(build) and (rows := Selection(top.table, build, values).rows(2, sort=f"-{by}"))):
        return None
    first, *others = rows
    return _Leader(first[top.key.name], percent(first[_SHARES[by]]), any(row[by] == first[by] for row in others))


def describe_library(build: OpenBuild, row: Row) -> str:
    whole, pages = _whole(build, PageChoice(), "domains"), counted(row["pages"], "page")
    return with_remarks(
        dated(build, f"at least {percent(row['domain_share'])} of the {whole} loaded {row['library']}"),
        f"That is {counted(row['domains'], 'domain')}{interval_clause(row, 'domain_share')}.",
        f"Its category is {row['category'].lower()}.",
        f"It runs on at least {pages} ({percent(row['page_share'])}{interval_clause(row, 'page_share')}).",
        describe_ways(row),
    )


def describe_ways(library: Row) -> str:
    """Empty where only tags were counted."""
    pages = {how: library.get(f"{how}_pages") or 0 for how in WAY.words}
    if library.get("inline_pages") is None and not (pages["markup"] or pages["implied"]):
        return ""
    by_scripts = [f"by {way} on {pages[how]:,}" for how, way in SCRIPT_WAYS.items() if pages[how]]
    return sentences(
        f"It is loaded {listed(by_scripts)} of those pages." if by_scripts else "",
        f"Its markup is on {counted(pages['markup'], 'page')}." * bool(pages["markup"]),
        "Some pages use more than one way." * (sum(pages.values()) > library["pages"]),
        f"On {counted(pages['implied'], 'page')} it is only implied, by a library that needs it."
        * bool(pages["implied"]),
    )


def describe_search(build: OpenBuild, search: Combination) -> str:
    pages, whole = matching_pages(build, search), search.totals(build).pages
    share, verb = percent(100 * pages / max(whole, 1)), "had a script tag for" if search.items == FILES else "loaded"
    return dated(build, f"{pages:,} of the {_whole(build, search, 'pages')} ({share}) {verb} {search.in_words()}")


def describe_compromise(build: OpenBuild, host: str) -> str:
    if not build.has(HAS_COMPROMISES):
        return ""
    query = Query("SELECT host FROM host_notes WHERE compromise IS NOT NULL ORDER BY host")
    hosts = [row["host"] for row in fetch_once(build, query) if is_under(row["host"], host)]
    return f"On retire.js's list of hosts that were compromised at some time: {listed(hosts)}." if hosts else ""


def describe_contacts(build: OpenBuild, chosen: third_parties.HostChoice) -> str:
    """Each domain counts once, however many of the hosts it contacts, and for however many kinds."""
    if not (whole := chosen.totals(build).domains):
        return f"This sample has no {chosen.describe()}."
    kinds, only = third_parties.KINDS, third_parties.counted_kind(build, chosen.what)
    found = third_parties.count_by_kind(build, chosen)
    whom = chosen.in_words() + (f" for a {kinds[only]}" if only else "")
    of_all = _whole(build, chosen, "domains")
    if not (total := found["any"]):
        unseen = f"None of the {of_all} was seen to load from {whom}, though static HTML can miss it."
        return sentences(*third_parties.host_hints(build, chosen.host)) or unseen
    split = "" if only else ": " + listed([f"{found[what]:,} for a {kinds[what]}" for what in kinds if found[what]])
    owner, of_owner = ("", "") if chosen.host or chosen.owner else _leading_owner(build, chosen, is_split=not only)
    finding = dated(build, f"at least {percent(100 * total / whole)} of the {of_all} loaded from {whom}")
    return with_remarks(sentences(finding, owner), f"That is {counted(total, 'domain')}{split}.", of_owner)


def _leading_owner(build: OpenBuild, chosen: third_parties.PartyChoice, *, is_split: bool) -> tuple[str, str]:
    """A sentence, and a remark."""
    values = {"what": chosen.what, "language": chosen.language, "suffix": chosen.suffix}
    if not (rows := Selection(third_parties.THIRD_PARTY_OWNERS, build, values).rows(1, sort="-domains")):
        return "", ""
    (first,) = rows
    no_script = is_split and first["domains"] - first["script_domains"]
    return (
        f"No listed owner reached more than {first['owner']}, at {percent(first['domain_share'])}.",
        f"Of the {first['domains']:,} that {first['owner']} reached, {no_script:,} took no script from it."
        * bool(no_script),
    )


def describe_sites(build: OpenBuild, chosen: SiteFilters) -> str:
    if chosen.site or not (filters := chosen.in_words()):  # one site is no share of them all
        return ""
    (sites, whole), unit = count_sites(build, chosen), "site" if has_subsites(build) else "domain"
    of_all = f"{counted(whole, unit)}{chosen.describe(' with pages') if chosen.is_narrowed else ''}"
    what = chosen.library if chosen.library and len(filters) == 1 else f"a script that matches: {listed(filters)}"
    if not sites:
        return f"Of {of_all}, none was seen to load {what}."
    found = f"at least {sites:,} of {of_all} ({percent(100 * sites / whole)})"
    return dated(build, f"{found} loaded {what}")


def describe_risk(build: OpenBuild) -> str:
    parts, remarks = [], []
    if build.has(HAS_ADVISORIES):
        judged = Query(f"""
            SELECT count(DISTINCT domain) AS judged,
                count(DISTINCT domain) FILTER (advisories <> '{NONE_KNOWN}') AS in_range,
                count(DISTINCT domain) FILTER (advisories <> '{NONE_KNOWN}' AND NOT {is_part(build)}) AS whole
            FROM loads JOIN {VERDICTS} USING (library, version)
        """)
        (row,) = fetch_once(build, judged)
        whole = f"{counted(row['judged'], 'domain')} whose versions could be judged"
        flawed = f"{row['in_range']:,} of the {whole} loaded one with a published security flaw"
        parts.append(dated(build, flawed) if row["judged"] else "No domain stated a version that could be judged.")
        if row["judged"] and (rest := build.facts["crawled_domains"] - row["judged"]):
            remarks.append(f"Nothing is known of the other {counted(rest, 'domain')}.")
        if in_parts := row["in_range"] - row["whole"]:
            remarks.append(
                f"On {counted(in_parts, 'domain')} with such a version, only parts of the library were seen, so the "
                "flawed part may be absent."
            )
    if build.has(HAS_COMPROMISES):
        domains = counted(count_domains(build, SiteFilters(compromised="1")), "domain was", "domains were")
        parts.append(f"{domains} seen to load from a host on the list of compromised ones.")
    return with_remarks(sentences(*parts), *remarks)
