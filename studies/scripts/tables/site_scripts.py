"""Which domain loads what from where: the rows behind every count of domains in the study."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from typing import Self

from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_DATES
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES, HAS_MARKUP, HAS_PARTS
from studies.scripts.tables import risk
from studies.scripts.tables.categories import category_field, describe_categories, of_categories
from studies.scripts.tables.caveats import script_caveats
from studies.scripts.tables.chosen_pages import NARROWING, PageChoice
from studies.scripts.tables.columns import HOST, LIBRARY, NO_VERSION, OWN_DOMAIN, SCRIPT_WAYS, VERSION, WAY, WAY_NEEDS
from studies.scripts.tables.hosts import host_hints, under_host
from studies.scripts.tables.large_builds import early_domain, is_large
from studies.scripts.tables.near_matches import file_hint
from studies.scripts.tables.parameters import OneLibrary
from studies.scripts.tables.version_series import meant_version, of_version
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Row, Table, Unit
from studies.tables.fields import choice_field, domain_field, flag_field, host_field, site_field, text_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.formatting import sentences
from studies.tables.presentation import Presentation
from studies.tables.reading import fetch_once

_URL_END = 32  # characters
_FIRST_DOMAINS = 110  # they have more rows than most readers page through

_ROWS = f"""
    WITH once_for_each_layout AS (
        SELECT DISTINCT domain, layout, library, version, how, host, script, plain_http, has_integrity,
            {{is_part}} AS is_part
        FROM loads WHERE {{condition}}
    ),
    counted AS (
        SELECT domain, subsite, library, version, how, host, script,
            bool_and(is_part) AS only_part,
            min(example) AS page,
            first(captured ORDER BY example, layout) AS captured,
            sum(pages)::BIGINT AS pages,
            sum(pages * plain_http::INTEGER)::BIGINT AS over_http,
            sum(pages * (NOT has_integrity)::INTEGER)::BIGINT AS without_integrity
        FROM once_for_each_layout JOIN layouts USING (domain, layout)
        LEFT JOIN (SELECT host AS site, subsite FROM subsites) USING (site)
        GROUP BY domain, subsite, library, version, how, host, script, has_integrity
    )
    SELECT counted.*, coalesce(subsite, domain) AS site, advisories, owner, compromise IS NOT NULL AS compromised
    FROM counted LEFT JOIN {risk.VERDICTS} USING (library, version) LEFT JOIN host_notes USING (host)
"""


_PROTOCOLS = ("https", "http", "protocol-relative", "relative")
_SPECIAL_VALUES = {
    ("version", NO_VERSION): "no stated version",
    ("only_host", OWN_DOMAIN): "from the page's own domain",
    **{("how", how): f"loaded by {WAY.words[how]}" for how in SCRIPT_WAYS},
    ("how", "markup"): "known from its markup",
    ("how", "implied"): "implied by a library that needs it",
}


@dataclass(frozen=True)
class SiteFilters(PageChoice, OneLibrary):
    foremost = ("library", "host", "domain")

    version: str = text_field(
        "Version", f"Only this version as it is stated, a series such as 3.x, or “{NO_VERSION}” where none is.", 100
    )
    host: str = host_field("Script host", "Only what other domains load from this host, or from those under it.")
    domain: str = domain_field("Domain", "Only the pages of this domain.")
    site: str = site_field("Site", "Only the pages of this site: a domain, or an entry of the list below one.")
    over_http: str = flag_field("Over plain http", "Only scripts that are loaded over plain http.")
    without_integrity: str = flag_field("With no integrity check", "Only tags that would run a changed file.")
    vulnerable: str = flag_field("In an advisory", "Only versions in the range of an advisory.")
    compromised: str = flag_field("From a compromised host", "Only what other domains load from such a host.")
    bare_ip: str = flag_field("From an IP address", "Only scripts whose host is a bare IP address.")
    unrecognised: str = flag_field("Unrecognised", "Only scripts that no rule recognises.")
    how: str = choice_field("Known from", "Only this way of loading.", [("", "Any"), *WAY.words.items()])
    only_host: str = text_field("Exact host", f"Only this external host, or “{OWN_DOMAIN}” for the page's domain.", 300)
    owner: str = text_field("Owner", "Only the external hosts of this company or project.", 200)
    file: str = text_field("File", "Only tags with this file name, in any letter case.", 8192)
    url: str = text_field("Script URL", "Only tags with this URL, without port or query string.", 8192)
    protocol: str = choice_field(
        "Protocol", "Only tags whose address begins in this way.", [("", "Any"), *((one, one) for one in _PROTOCOLS)]
    )
    category: tuple[str, ...] = category_field()

    @classmethod
    def read(cls, values: Mapping[str, str], build: OpenBuild) -> Self:
        chosen = super().read(values, build)
        return replace(chosen, version=meant_version(build, chosen.library, chosen.version))

    def in_words(self) -> list[str]:
        """Each filter in use, but the choice of pages."""
        names = [name for name in self.form_fields() if name not in PageChoice.form_fields()]
        values = vars(self) | {"category": describe_categories(self.category, joined_by="or")}
        return [self._phrase(name, values[name]) for name in names if values[name]]

    def _phrase(self, name: str, value: str) -> str:
        if phrase := _SPECIAL_VALUES.get((name, value.lower())):
            return phrase
        label = str(self.form_fields()[name].label)
        return sentences(label[0].lower() + label[1:], "" if name in _FLAGS else value)


# In `loads`, `site` is the page's host.
_ON_SITE = """tld = $site_tld AND domain IN (SELECT unnest($above_site)) AND (
    loads.site IN (SELECT host FROM subsites WHERE subsite = $site)
    OR (domain = $site AND loads.site NOT IN (SELECT host FROM subsites))
)"""
_VULNERABLE = "(library, version) IN (SELECT (library, version) FROM version_advisories WHERE advisory IS NOT NULL)"
# Each flag's test, and what the data needs for it.
_FLAGS = {
    "over_http": ("plain_http", None),
    "without_integrity": ("NOT has_integrity", HAS_MARKUP),
    "vulnerable": (_VULNERABLE, HAS_ADVISORIES),
    "compromised": (
        "external AND host IN (SELECT host FROM host_notes WHERE compromise IS NOT NULL)",
        HAS_COMPROMISES,
    ),
    "bare_ip": ("rtrim(host, '0123456789.') = '' OR starts_with(host, '[')", None),
    "unrecognised": ("library IS NULL", None),
}


def _conditions(build: OpenBuild, chosen: SiteFilters) -> Iterator[Condition]:
    build.require(WAY_NEEDS.get(chosen.how))
    yield chosen.condition(build) & of_categories(chosen.category)
    yield equal_to_given(
        domain=chosen.domain,
        library=chosen.library,
        how=chosen.how,
        file=chosen.file.lower(),
        url=chosen.url,
        protocol=chosen.protocol,
    )
    for name, (test, need) in _FLAGS.items():
        if getattr(chosen, name):
            build.require(need)
            yield Condition(test)
    if chosen.domain:  # so that DuckDB skips most rows
        yield Condition("tld = $its_tld", {"its_tld": chosen.domain.rpartition(".")[2]})
    if chosen.site:
        labels = chosen.site.split(".")
        above = [".".join(labels[start:]) for start in range(len(labels) - 1)]  # so that DuckDB skips most rows
        yield Condition(_ON_SITE, {"site": chosen.site, "site_tld": labels[-1], "above_site": above})
    if chosen.version:
        yield (
            Condition("version IS NULL") if chosen.version.lower() == NO_VERSION else of_version(chosen.version.lower())
        )
    if chosen.host:
        yield Condition("external") & under_host(chosen.host)
    if chosen.only_host:
        yield Condition(
            f"if(external, host, '{OWN_DOMAIN}') = $only_host AND host IS NOT NULL",
            {"only_host": chosen.only_host.lower()},
        )
    if chosen.owner:
        owned = "external AND host IN (SELECT host FROM host_notes WHERE lower(owner) = lower($owner))"
        yield Condition(owned, {"owner": chosen.owner})


def _passing(build: OpenBuild, chosen: SiteFilters) -> Condition:
    return reduce(and_, _conditions(build, chosen))


def _rows(build: OpenBuild, condition: Condition) -> Query:
    return Query(_ROWS.format(condition=condition.sql, is_part=risk.is_part(build)), condition.arguments)


def _first_rows(basis: Basis, chosen: SiteFilters, sort: str) -> Query | None:
    """Of a large table, those of the first domains."""
    build = basis.build
    if sort or chosen.domain or chosen.site or not is_large(build):
        return None
    last = _matching_domains(build, chosen)["last"] if chosen.in_words() else early_domain(build)
    return _rows(build, _passing(build, chosen) & Condition("domain <= $last", {"last": last})) if last else None


def _matching_domains(build: OpenBuild, chosen: SiteFilters) -> Row:
    """Their `count`, and the `last` of the first few by name."""
    loads = _passing(build, chosen).applied_to("loads")
    summary = f"count(*) AS count, list_max(min(domain, {_FIRST_DOMAINS})) AS last"
    return fetch_once(build, Query(f"SELECT {summary} FROM (SELECT DISTINCT domain {loads.sql})", loads.arguments))[0]


def count_domains(build: OpenBuild, chosen: SiteFilters) -> int:
    return int(_matching_domains(build, chosen)["count"])


def has_subsites(build: OpenBuild) -> bool:
    """If not, sites and domains are the same."""
    return bool(fetch_once(build, Query("FROM subsites LIMIT 1")))


def count_sites(build: OpenBuild, chosen: SiteFilters) -> tuple[int, int]:
    """Those that have rows, and all that have any of the chosen pages."""
    if not has_subsites(build):
        return count_domains(build, chosen), chosen.totals(build).domains

    def count(rows: Query) -> int:
        sql = f"""
            SELECT count(DISTINCT coalesce(subsite, domain)) AS n
            FROM ({rows.sql}) AS kept LEFT JOIN subsites ON subsites.host = kept.site
        """
        return int(fetch_once(build, Query(sql, rows.arguments))[0]["n"])

    return count(_passing(build, chosen).applied_to("loads")), count(chosen.condition(build).applied_to("layouts"))


def hints(build: OpenBuild, chosen: SiteFilters) -> list[str]:
    is_unseen = chosen.file and not count_domains(build, SiteFilters(file=chosen.file))
    hint = file_hint(build, chosen.file.lower()) if is_unseen else ""
    return [*host_hints(build, chosen.host), *([f"No page has a script tag for {chosen.file}. {hint}"] if hint else [])]


def _caveats(basis: Basis, chosen: SiteFilters) -> list[str]:
    build, is_short = basis.build, chosen.version.replace(".", "", 1).isdecimal()
    return [
        *hints(build, chosen),
        *[f"Only what states just {chosen.version} counts. The whole series is {chosen.version}.x."] * is_short,
        *script_caveats(basis, chosen),
        *risk.version_caveats(build),
        *risk.host_caveats(build),
    ]


def without_middle(url: str) -> str:
    return url if len(url) <= 2 * _URL_END else f"{url[:_URL_END]}…{url[-_URL_END:]}"


def _present(basis: Basis, chosen: SiteFilters) -> Presentation:
    formats = {
        **risk.present_advisories(basis, chosen).formats,
        "script": without_middle,
        "captured": lambda time: time[:10],
    }
    note = "Downloads have the whole of each URL, time and list."
    if basis.build.has(HAS_PARTS) and basis.build.has(HAS_ADVISORIES):
        note += f" “{risk.PART.mark.capitalize()}” marks {risk.PART.meaning}."
    return Presentation(risk.part_doubts, formats, note)


SITE_SCRIPTS = Table(
    "site-scripts",
    "What each site loads",
    "Each script or library that a site's pages load, with a page to check it on. A //host/ tag on an http page "
    "counts as plain http.",
    [
        Column("domain", Unit.TEXT, "The domain of the pages.", subject="domain"),
        replace(LIBRARY, description="The library or service. Empty if no rule recognises it.", blank="unrecognised"),
        replace(VERSION, blank="–"),
        WAY,
        HOST,
        Column(
            "script",
            Unit.TEXT,
            "The script's address. For inline code, only its host and path. With no script, the markup that shows the "
            "library, or a library that needs it.",
            label="script or evidence",
        ),
        Column("page", Unit.URL, "One page that loads it: the first by address.", on_site="domain"),
        Column("captured", Unit.TEXT, "When that page was captured.", HAS_DATES),
        Column("pages", Unit.COUNT, "The site's pages that load it in this way."),
        Column(
            "over_http",
            Unit.COUNT,
            "The pages that load it unencrypted. Empty if no tag loads it.",
            blank="–",
            label="over plain http",
        ),
        Column(
            "without_integrity",
            Unit.COUNT,
            "The pages that load it with no integrity check, so that the browser would run a changed file. Empty "
            "if no tag loads it.",
            HAS_MARKUP,
            blank="–",
            label="no integrity check",
        ),
        risk.ADVISORY_LIST,
        Column(
            "owner", Unit.TEXT, "The company or project behind an external host, if it is on the list.", holds="owner"
        ),
        Column(
            "compromised",
            Unit.FLAG,
            "Whether the host is known to have served malicious code at some time.",
            HAS_COMPROMISES,
        ),
        risk.ONLY_PART,
        Column(
            "site",
            Unit.TEXT,
            "The site of the pages: their domain, or an entry of the list below it.",
            subject="site",
            holds="domain",
        ),
    ],
    "domain, site, library NULLS LAST, version NULLS LAST, how DESC, script, without_integrity DESC",
    lambda basis, chosen: _rows(basis.build, _passing(basis.build, chosen)),
    SiteFilters,
    reads=[
        *NARROWING,
        "subsites",
        "host_notes",
        "library_versions",
        "version_advisories",
        "known_libraries",
        "known_hosts",
    ],
    costly=True,
    shortcut=_first_rows,
    caveats=_caveats,
    present=_present,
)
