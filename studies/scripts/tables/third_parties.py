"""Third parties: the hosts of other domains that pages make a browser contact, and the owners of those."""

from dataclasses import dataclass, replace
from difflib import get_close_matches

from django import forms

from ingest.formats.hosts.urls import site_of_name
from studies.builds.reader import OpenBuild
from studies.charts.counted import Counts
from studies.crawl.needs import HAS_DATES
from studies.scripts.needs import HAS_RESOURCES, OF_SCRIPTS
from studies.scripts.owners import OWNER_LIST
from studies.scripts.tables.caveats import describe_whole, gaps
from studies.scripts.tables.chosen_pages import NARROWING, PageChoice
from studies.scripts.tables.hosts import SCRIPT_HOSTS, under_host
from studies.scripts.tables.large_builds import early_domain
from studies.scripts.tables.near_matches import host_hint
from studies.scripts.tables.site_scripts import without_middle
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Query, Subject, Table, Unit
from studies.tables.fields import Names, choice_field, domain_field, host_field, site_field, text_field
from studies.tables.filters import Condition, Search, all_of, equal_to_given
from studies.tables.formatting import sentences
from studies.tables.parameters import Parameters
from studies.tables.presentation import Presentation
from studies.tables.reading import fetch_once

KINDS = {"script": "script", "style": "stylesheet", "font": "font", "frame": "frame"}  # in words, by `what`
READS = ("contacts", "third_parties", "third_party_owners", "known_owners", "known_hosts", "script_hosts", *NARROWING)

_MADE_FROM = (*OF_SCRIPTS, "resources", OWNER_LIST.name)
_BY_OWNER = """
    SELECT owner, sum(pages) FILTER (what = $total)::BIGINT AS pages,
        sum(domains) FILTER (what = $total)::BIGINT AS domains, {by_kind}
    FROM third_party_owners WHERE {condition} GROUP BY owner HAVING bool_or(what = $total)
"""
_DOMAINS_BY_KIND = ", ".join(f"sum(if(what = '{what}', domains, 0))::BIGINT AS {what}_domains" for what in KINDS)
_BY_SITE = """
    SELECT site, host, owner, what, unnest(min({{'page': page, 'captured': captured, 'url': url}})),
        sum(pages)::BIGINT AS pages
    FROM contacts WHERE {condition} GROUP BY site, host, owner, what
"""


def _listed_owner(build: OpenBuild, typed: str) -> str:
    """As the list spells it. Any other name is refused, since no rows for it would read as an all-clear."""
    if not typed:
        return ""
    build.require_products(["known_owners"])
    listed = fetch_once(build, Query("FROM known_owners ORDER BY domains DESC, host"))
    spelling, wanted = {row["owner"].lower(): row["owner"] for row in listed}, typed.lower()
    if wanted in spelling:
        return str(spelling[wanted])
    of_host = [row["owner"] for row in listed if wanted in (row["host"], row["host"].partition(".")[0])]
    meant = of_host or [spelling[name] for name in get_close_matches(wanted, spelling, n=1, cutoff=0.75)]
    hint = f"Did you mean {meant[0]}?" if meant else ""
    raise forms.ValidationError(sentences(f"The list of owners has none named “{typed}”.", hint))


def owner_field(label: str, help_text: str) -> str:
    """A table that has one reads `known_owners`."""
    return text_field(label, help_text, 200, _listed_owner, Names.OWNERS)


@dataclass(frozen=True)
class PartyChoice(PageChoice, Search):
    foremost = ("what", "owner", "language")

    what: str = choice_field(
        "Kind", "Only this kind of thing.", [("", "Any"), *((what, f"{one.title()}s") for what, one in KINDS.items())]
    )
    owner: str = owner_field("Owner", "Only the hosts of this company or project, in any letter case.")


@dataclass(frozen=True)
class HostChoice(PartyChoice):
    foremost = ("host", "what", "owner")

    host: str = host_field("Host", "Only this host and those under it.", Names.THIRD_PARTIES)

    def in_words(self) -> str:
        """Whom it is about."""
        if not self.host:
            return self.owner or "a third party"
        return f"{self.host} or a host under it" + (f" that {self.owner} owns" if self.owner else "")


@dataclass(frozen=True)
class SiteChoice(HostChoice):
    foremost = ("site", "host", "owner")

    site: str = site_field("Site", "Only the pages of this site.")
    domain: str = domain_field("Domain", "Only the pages of this domain, with any listed sites below it.")
    only_host: str = text_field("Exact host", "Only this host, and none under it.", 300)


def counted_kind(build: OpenBuild, what: str = "") -> str:
    """The one kind that counts, or empty for all. Where only some files were read for the others, they are left out."""
    build.require(HAS_RESOURCES if what not in ("", "script") else None)
    return what if build.has(HAS_RESOURCES) else "script"


def contacts_with(build: OpenBuild, host: str = "", owner: str = "", what: str = "") -> Condition:
    """For `contacts` or `third_parties`."""
    owned = Condition("lower(owner) = lower($owner)", {"owner": owner}) if owner else Condition()
    return equal_to_given(what=counted_kind(build, what)) & under_host(host, "host_domain") & owned


def chosen_contacts(build: OpenBuild, chosen: HostChoice) -> Condition:
    return _parties(build, chosen) & chosen.condition(build, "page_host")


def _parties(build: OpenBuild, chosen: HostChoice) -> Condition:
    return contacts_with(build, chosen.host, chosen.owner, chosen.what) & chosen.matching("host")


def kind_caveats(build: OpenBuild) -> list[str]:
    lack = "Stylesheets, fonts and frames are not in this data, so only scripts count"
    return [] if build.has(HAS_RESOURCES) else [f"{lack}: {HAS_RESOURCES.why_not(build)}"]


def host_hints(build: OpenBuild, host: str) -> list[str]:
    """A near match, if no page contacts the host."""
    seen = contacts_with(build, host).applied_to("third_parties")
    if not host or fetch_once(build, Query(f"SELECT 1 {seen.sql} LIMIT 1", seen.arguments)):
        return []
    hint = host_hint(build, host, "third_parties")
    return [f"No page was seen to load from {host}. {hint}"] if hint else []


def site_parties(**filters: str) -> Subject:
    """The rows of site-third-parties that pass these filters."""
    return ("site-parties", *(part for pair in filters.items() for part in pair))


def _caveats(basis: Basis, chosen: PartyChoice) -> list[str]:
    build = basis.build
    return [
        *host_hints(build, chosen.host if isinstance(chosen, HostChoice) else ""),
        *kind_caveats(build),
        f"Lower bounds from static HTML, out of {describe_whole(build, chosen)}: what scripts, stylesheets and frames "
        "load in turn is not seen.",
        *(gaps(build) if chosen.what in ("", "script") else []),
    ]


def _with_shares(build: OpenBuild, chosen: PageChoice, product: str, rows: Query) -> Query:
    rows = chosen.counted_again(build, [product], rows) if chosen.is_narrowed else rows
    return Counts(rows, *chosen.totals(build)).with_shares(intervals=False)


def _hosts(basis: Basis, chosen: HostChoice) -> Query:
    rows = _parties(basis.build, chosen).applied_to("third_parties")
    return _with_shares(basis.build, chosen, "third_parties", rows)


def _owners(basis: Basis, chosen: PartyChoice) -> Query:
    owned = equal_to_given(owner=chosen.owner) & chosen.matching("owner")
    rows = Query(
        _BY_OWNER.format(by_kind=_DOMAINS_BY_KIND, condition=owned.sql),
        {**owned.arguments, "total": counted_kind(basis.build, chosen.what) or "any"},
    )
    return _with_shares(basis.build, chosen, "third_party_owners", rows)


def _sites(basis: Basis, chosen: SiteChoice, *more: Condition) -> Query:
    passing = [*more, chosen_contacts(basis.build, chosen), equal_to_given(site=chosen.site, domain=chosen.domain)]
    if chosen.only_host:
        passing.append(Condition("host = $only_host", {"only_host": chosen.only_host.lower()}))
    if site := site_of_name(chosen.site or chosen.domain):  # so that DuckDB skips most rows
        stored_under = {"its_tld": site.domain.rpartition(".")[2], "its_domain": site.domain}
        passing.append(Condition("tld = $its_tld AND domain = $its_domain", stored_under))
    condition = all_of(passing)
    return Query(_BY_SITE.format(condition=condition.sql), condition.arguments)


def _first_sites(basis: Basis, chosen: SiteChoice, sort: str) -> Query | None:
    """Of a large table, the rows of the first sites."""
    if sort or chosen.site or chosen.domain or not (last := early_domain(basis.build)):
        return None
    return _sites(basis, chosen, Condition("site <= $last", {"last": last}))


def count_by_kind(build: OpenBuild, chosen: HostChoice) -> dict[str, int]:
    """The domains that contact any of the chosen hosts, and under `any` those that do for any kind that counts."""
    only = counted_kind(build, chosen.what)
    if chosen.host or chosen.q or not build.holds(["contact_kinds"]):
        rows = chosen_contacts(build, chosen).applied_to("contacts")
        by_kind = "SELECT coalesce(what, 'any') AS what, count(DISTINCT domain) AS domains"
        rows = replace(rows, sql=f"{by_kind} {rows.sql} GROUP BY ROLLUP (what)")
    else:
        product = "third_party_owners" if chosen.owner else "contact_kinds"
        rows = equal_to_given(owner=chosen.owner).applied_to(product)
        rows = chosen.counted_again(build, [product], rows) if chosen.is_narrowed else rows
    found = {row["what"]: row["domains"] for row in fetch_once(build, rows)}
    return {what: found.get(what, 0) for what in KINDS} | {"any": found.get(only or "any", 0)}


def _present_sites(basis: Basis, _: Parameters) -> Presentation:
    formats = {"url": without_middle, "captured": lambda time: time[:10]}
    return Presentation(formats=formats, note="Downloads have the whole of each URL and time.")


def _domains_of_kind(what: str) -> Column:
    return Column(
        f"{what}_domains",
        Unit.COUNT,
        f"The domains with a page that takes a {KINDS[what]} from it.",
        None if what == "script" else HAS_RESOURCES,
        evidence=lambda row: site_parties(owner=row["owner"], what=what),
        label=f"for {KINDS[what]}s",
    )


_HOST = Column("host", Unit.TEXT, "The host of another domain that a browser contacts.", subject="script-host")
_OWNER = Column(
    "owner", Unit.TEXT, "The company or project behind the host, if it is on the list.", subject="owner", blank="–"
)
_WHAT = Column(
    "what",
    Unit.TEXT,
    "What the page takes from the host: a script, a stylesheet, a font file or a frame. Google Fonts' lists of fonts "
    "are stylesheets.",
    label="kind",
    words=KINDS,
)
_PAGES = Column("pages", Unit.COUNT, "The pages that contact it, each counted once.")
_DOMAINS = Column("domains", Unit.COUNT, "The domains with a page that contacts it, each counted once.")
_SHARES = [SCRIPT_HOSTS.table.column(name) for name in ("page_share", "domain_share")]

THIRD_PARTIES = Table(
    "third-parties",
    "Third parties",
    "The hosts of other domains that pages make a browser contact. A host has a row for each kind of thing that it "
    "serves, and one page can be in several rows.",
    [
        *(_HOST, _OWNER, _WHAT, _PAGES),
        replace(_DOMAINS, evidence=lambda row: site_parties(only_host=row["host"], what=row["what"])),
        *_SHARES,
    ],
    "pages DESC, host, what",
    _hosts,
    HostChoice,
    reads=READS,
    made_from=_MADE_FROM,
    costly=lambda chosen: chosen.is_narrowed,
    caveats=_caveats,
)
THIRD_PARTY_OWNERS = Table(
    "third-party-owners",
    "Owners of third parties",
    "The companies and projects that pages make a browser contact, over all their hosts. Hosts with no listed owner "
    "are left out.",
    [
        replace(_OWNER, description="The company or project behind the hosts."),
        _PAGES,
        replace(_DOMAINS, evidence=lambda row: site_parties(owner=row["owner"])),
        *_SHARES,
        *map(_domains_of_kind, KINDS),
    ],
    "pages DESC, owner",
    _owners,
    PartyChoice,
    reads=READS,
    made_from=_MADE_FROM,
    costly=lambda chosen: chosen.is_narrowed,
    caveats=_caveats,
)
SITE_THIRD_PARTIES = Table(
    "site-third-parties",
    "Each site's third parties",
    "Each host of another domain that a site's pages make a browser contact, with a page to check it on.",
    [
        Column(
            "site", Unit.TEXT, "The pages' domain, or the listed site below it that they belong to.", subject="domain"
        ),
        *(_HOST, _OWNER, _WHAT),
        Column(
            "url",
            Unit.TEXT,
            "One such address that the page names. For inline code, only its host and path.",
            label="address",
        ),
        Column("page", Unit.URL, "One page that names it: the first by address."),
        Column("captured", Unit.TEXT, "When that page was captured.", HAS_DATES),
        replace(_PAGES, description="The site's pages that take this kind of thing from the host."),
    ],
    "site, owner NULLS LAST, host, what",
    _sites,
    SiteChoice,
    reads=READS,
    made_from=_MADE_FROM,
    costly=True,
    shortcut=_first_sites,
    caveats=_caveats,
    present=_present_sites,
)

TABLES: list[AnyTable] = [THIRD_PARTIES, THIRD_PARTY_OWNERS, SITE_THIRD_PARTIES]
