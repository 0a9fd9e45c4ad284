"""What the JavaScript study says in words."""

from collections.abc import Mapping

from ingest.formats.criteria import is_under
from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES
from studies.scripts.tables import third_parties
from studies.scripts.tables.columns import SCRIPT_WAYS, WAY
from studies.scripts.tables.counts import LIBRARIES
from studies.scripts.tables.hosts import SCRIPT_HOSTS, SCRIPT_OWNERS
from studies.scripts.tables.parameters import FILES, Combination
from studies.scripts.tables.risk import NONE_KNOWN, VERDICTS, is_part
from studies.scripts.tables.search import matching_pages
from studies.scripts.tables.site_scripts import SiteFilters, count_domains, count_sites, has_subsites
from studies.scripts.tables.top_lists import TopList
from studies.tables.declaration import Query, Row
from studies.tables.formatting import counted, listed, percent, sentences
from studies.tables.intervals import interval_of
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_SHARES = {"domains": "domain_share", "pages": "page_share"}
_TOP_LIBRARY = "By {by}, {name} {verb} the most used library: at least {share} load it{margin}."
_TOP_OF_CATEGORY = "By {by}, {name} {verb} the most used library of this kind: at least {share} load it{margin}."
_LEADERS = [
    (LIBRARIES, _TOP_LIBRARY),
    (SCRIPT_HOSTS, "By {by}, {name} {verb} the host most depended on: at least {share} run its code."),
    (SCRIPT_OWNERS, "{name} {verb} the listed owner most depended on for scripts, at {share}."),
]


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
        found = _leader(LIBRARIES, build, given, _TOP_OF_CATEGORY if given["category"] else _TOP_LIBRARY)
        return sentences(found or "No page loads a library of that category.", among)
    found = sentences(*(_leader(top, build, given, sentence) for top, sentence in _LEADERS))
    return sentences(found or "No page in this sample loads a known library or an external script.", among)


def _leader(top: TopList, build: OpenBuild, values: Mapping[str, str], sentence: str) -> str:
    """The sentence, filled in from the list's first row. Empty if it has none."""
    by = values.get("by") or "domains"
    if not (top.table.is_in(build) and (rows := Selection(top.table, build, values).rows(2, sort=f"-{by}"))):
        return ""
    first, *others = rows
    verb = "ties for" if any(row[by] == first[by] for row in others) else "is"
    margin = f" (95% interval {interval})" if (interval := interval_of(first, _SHARES[by])) else ""
    return sentence.format(by=by, name=first[top.key.name], verb=verb, share=percent(first[_SHARES[by]]), margin=margin)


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


def describe_contacts(build: OpenBuild, chosen: third_parties.HostChoice) -> str:
    """Each domain counts once, however many of the hosts it contacts, and for however many kinds."""
    if not (whole := chosen.totals(build).domains):
        return f"This sample has no {chosen.describe()}."
    kinds, only = third_parties.KINDS, third_parties.counted_kind(build, chosen.what)
    rows = third_parties.chosen_contacts(build, chosen).applied_to("contacts")
    by_kind = ", ".join(f"count(DISTINCT domain) FILTER (what = '{what}') AS {what}" for what in kinds)
    (found,) = fetch_once(build, Query(f"SELECT count(DISTINCT domain) AS total, {by_kind} {rows.sql}", rows.arguments))
    whom = chosen.in_words() + (f" for a {kinds[only]}" if only else "")
    of_all = f"Of {counted(whole, 'domain')}{chosen.describe(' with pages') if chosen.is_narrowed else ''}"
    if not (total := found["total"]):
        unseen = f"{of_all}, none was seen to load from {whom}, though static HTML can miss it."
        return sentences(*third_parties.host_hints(build, chosen.host)) or unseen
    split = "" if only else ": " + listed([f"{found[what]:,} for a {kinds[what]}" for what in kinds if found[what]])
    return sentences(
        f"{of_all}, at least {total:,} ({percent(100 * total / whole)}) {'loads' if total == 1 else 'load'} from "
        f"{whom}{split}.",
        "" if chosen.host or chosen.owner else _leading_owner(build, chosen, is_split=not only),
    )


def _leading_owner(build: OpenBuild, chosen: third_parties.PartyChoice, *, is_split: bool) -> str:
    values = {"what": chosen.what, "language": chosen.language, "suffix": chosen.suffix}
    if not (rows := Selection(third_parties.THIRD_PARTY_OWNERS, build, values).rows(2, sort="-domains")):
        return ""
    first, *others = rows
    verb = "ties for" if any(row["domains"] == first["domains"] for row in others) else "is"
    no_script = is_split and first["domains"] - first["script_domains"]
    return (
        f"{first['owner']} {verb} the listed owner most depended on, by {counted(first['domains'], 'domain')} "
        f"({percent(first['domain_share'])})"
        + (f", {no_script:,} of them with no script from it." if no_script else ".")
    )


def describe_sites(build: OpenBuild, chosen: SiteFilters) -> str:
    if chosen.site or not (filters := chosen.in_words()):  # one site is no share of them all
        return ""
    (sites, whole), unit = count_sites(build, chosen), "site" if has_subsites(build) else "domain"
    of_all = f"{counted(whole, unit)}{chosen.describe(' with pages') if chosen.is_narrowed else ''}"
    if not sites:
        return f"Of {of_all}, none was seen to load a script that matches: {listed(filters)}."
    found = f"{sites:,} ({percent(100 * sites / whole)}) {'loads' if sites == 1 else 'load'}"
    return f"Of {of_all}, at least {found} a script that matches: {listed(filters)}."


def describe_risk(build: OpenBuild) -> str:
    parts = []
    if build.has(HAS_ADVISORIES):
        judged = Query(f"""
            SELECT count(DISTINCT domain) AS judged,
                count(DISTINCT domain) FILTER (advisories <> '{NONE_KNOWN}') AS in_range,
                count(DISTINCT domain) FILTER (advisories <> '{NONE_KNOWN}' AND NOT {is_part(build)}) AS whole
            FROM loads JOIN {VERDICTS} USING (library, version)
        """)
        (row,) = fetch_once(build, judged)
        parts.append(
            f"Of {counted(build.facts['crawled_domains'], 'domain')}, {row['judged']:,} state a version that can be "
            f"judged, and {row['in_range']:,} of those load one in an advisory's range. Nothing is known of the rest."
        )
        if in_parts := row["in_range"] - row["whole"]:
            parts.append(
                f"On {counted(in_parts, 'domain')} in a range, only parts of the library were seen, so the flawed "
                "part may be absent."
            )
    if build.has(HAS_COMPROMISES):
        domains = counted(count_domains(build, SiteFilters(compromised="1")), "domain was", "domains were")
        parts.append(f"{domains} seen to load from a host on the list of compromised ones.")
    return sentences(*parts)
