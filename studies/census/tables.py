"""Each product is stored by public suffix, such as gov.uk, so a figure under any suffix is a sum of a few rows."""

from dataclasses import replace
from typing import Any

from ingest.formats.hosts.urls import suffix_name
from ingest.recipes.relations import DIRECTORY
from studies.census.filters import DomainFilters, OfLanguage, SharedFilters, Under
from studies.census.methods import rests_on
from studies.census.needs import HAS_PUBLISHING
from studies.languages.limits import MOST_LANGUAGES, THIN_DOMAINS
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, AnyTable, Column, Query, Table, Unit
from studies.tables.filters import Condition, equal_to_given
from studies.tables.intervals import bounds_sql, interval_caveats, interval_columns
from studies.tables.presentation import Presentation, thin_doubts
from studies.tables.reading import fetch_once

_MADE_FROM = ["language", "alternates", DIRECTORY]

_LANGUAGE = Column("language", Unit.LANGUAGE, "The language.", subject="published", holds="language")
_PAGES = Column("pages", Unit.COUNT, "All pages in the language, whether or not their domain publishes in it.")
_DOMAINS = Column("domains", Unit.COUNT, "The domains that publish in the language.")


def _caveats(basis: Basis, _: Any) -> list[str]:
    return rests_on(basis.build)


def _is_read(basis: Basis) -> Condition:
    """Where pages were chosen by language, all domains have that one, so any other would seem to share all of its."""
    return Condition("$chosen IN ('', language)", {"chosen": basis.build.manifest.chosen_language})


def _sizes(basis: Basis, chosen: Under) -> Query:
    is_read = _is_read(basis)
    sql = f"""
        SELECT *, 100 * pages / nullif(sum(pages) OVER (), 0) AS page_share,
            if({is_read.sql}, 100 * multilingual_domains / nullif(domains, 0), NULL) AS multilingual_share
        FROM (
            SELECT language, sum(COLUMNS('^pages$|domains$'))::BIGINT
            FROM language_sizes WHERE {chosen.under_suffix.sql} GROUP BY language
        )
    """
    return Query(sql, (chosen.under_suffix & is_read).arguments)


LANGUAGE_SIZES = Table(
    "language-sizes",
    "Sizes of languages",
    "Each language's pages, and the domains that publish in it.",
    [
        _LANGUAGE,
        _PAGES,
        _DOMAINS,
        Column(
            "multilingual_domains",
            Unit.COUNT,
            "Of the domains that publish in the language, those that publish in another too.",
            label="also in another",
        ),
        Column(
            "page_share",
            Unit.PERCENT,
            "Of the pages of known language, the share in this one.",
            blank="–",
            label="share of pages",
        ),
        Column(
            "multilingual_share",
            Unit.PERCENT,
            "Of the domains that publish in the language, the share that publishes in another too. More pages would "
            "show more languages, so the true share is at least this.",
            blank="–",
            lower_bound=True,
            label="share also in another",
        ),
        Column(
            "apart_domains",
            Unit.COUNT,
            f"The domains that have this language among over {MOST_LANGUAGES}. No other count of domains has them.",
            label="counted apart",
        ),
    ],
    order="pages DESC, domains DESC, language",
    query=_sizes,
    parameters=Under,
    need=HAS_PUBLISHING,
    reads=["language_sizes"],
    made_from=_MADE_FROM,
    caveats=_caveats,
)


def _suffixes(_: Basis, chosen: OfLanguage) -> Query:
    suffix = "suffix" if chosen.suffix else "split_part(suffix, '.', -1)"
    rows = f"""(
        SELECT *, 100 * pages / nullif(sum(pages) OVER (PARTITION BY language), 0) AS share,
            100 * pages / nullif(sum(pages) OVER (PARTITION BY suffix), 0) AS suffix_share
        FROM (
            SELECT {suffix} AS suffix, language, sum(pages)::BIGINT AS pages, sum(domains)::BIGINT AS domains
            FROM language_sizes WHERE {chosen.under_suffix.sql} GROUP BY 1, 2
        )
    )"""
    return _picked(equal_to_given(language=chosen.language), rows, chosen.under_suffix)


def _picked(condition: Condition, rows: str, counted: Condition) -> Query:
    """Of rows that were `counted` under a condition of their own."""
    query = condition.applied_to(rows)
    return replace(query, arguments={**query.arguments, **counted.arguments})


LANGUAGE_SUFFIXES = Table(
    "language-suffixes",
    "Where languages live",
    "Each language under each top-level domain or, within a suffix, under each of its parts, such as .gov.uk.",
    [
        Column("suffix", Unit.TEXT, "The ending of the domains.", subject="census", holds="suffixes"),
        _LANGUAGE,
        _PAGES,
        _DOMAINS,
        Column(
            "share",
            Unit.PERCENT,
            "Of the language's pages, the share under this suffix.",
            blank="–",
            label="share of the language",
        ),
        Column(
            "suffix_share",
            Unit.PERCENT,
            "Of the suffix's pages of known language, the share in this one.",
            blank="–",
            label="share of the suffix",
        ),
    ],
    order="pages DESC, suffix, language",
    query=_suffixes,
    parameters=OfLanguage,
    need=HAS_PUBLISHING,
    reads=["language_sizes"],
    caveats=_caveats,
    present=lambda *_: Presentation(formats={"suffix": suffix_name}),
)

_DOMAIN_SHARE = Column(
    "domain_share",
    Unit.PERCENT,
    "Of the domains that publish in one language, the share that publishes in the other too. More pages would show "
    "more languages, so the true share is at least this.",
    blank=NOT_IN_DATA,
    lower_bound=True,
    label="share of domains",
)


def _shared_sites(basis: Basis, filters: SharedFilters) -> Query:
    under, read = filters.under_suffix.sql, filters.under_suffix & _is_read(basis)
    rows = f"""(
        SELECT *, 100 * domains / source_domains AS domain_share, domains < {THIN_DOMAINS} AS thin,
            {bounds_sql("domain_share", "source_domains")}
        FROM (SELECT source, target, sum(domains)::BIGINT AS domains FROM shared_sites WHERE {under} GROUP BY ALL)
        LEFT JOIN (
            SELECT language AS source, sum(domains)::BIGINT AS source_domains
            FROM language_sizes WHERE {read.sql} GROUP BY ALL
        ) USING (source)
    )"""
    return _picked(filters.condition(basis.build), rows, read)


SHARED_SITES = Table(
    "shared-sites",
    "Shared sites",
    "Of the domains that publish in one language, those that also publish in another. Only the suffix changes a share.",
    [
        replace(_LANGUAGE, name="source", description="The language whose domains the share is of.", label="language"),
        replace(_LANGUAGE, name="target", description="The language that they also publish in.", label="also in"),
        replace(_DOMAINS, description="The domains that publish in both languages."),
        Column("source_domains", Unit.COUNT, "All domains of the first language.", blank=NOT_IN_DATA, label="out of"),
        _DOMAIN_SHARE,
        Column("thin", Unit.FLAG, f"Whether fewer than {THIN_DOMAINS} domains publish in both.", label="thin evidence"),
        *interval_columns(_DOMAIN_SHARE),
    ],
    order="domains DESC, source_domains, source, target",
    query=_shared_sites,
    parameters=SharedFilters,
    need=HAS_PUBLISHING,
    reads=["shared_sites", "language_sizes"],
    made_from=_MADE_FROM,
    row_subject=lambda row: ("shared", row["source"], row["target"]),
    caveats=lambda basis, _: [*rests_on(basis.build), *interval_caveats(basis.build)],
    present=lambda *_: Presentation(thin_doubts),
)


def _domains(_: Basis, chosen: DomainFilters) -> Query:
    which = chosen.under_suffix & equal_to_given(language=chosen.language, other_language=chosen.also)
    if chosen.also:
        return which.applied_to("shared_domains")
    rows = "(SELECT *, NULL::BIGINT AS other_pages FROM language_domains)"
    return (which & Condition("is_apart" if chosen.apart == "1" else "NOT is_apart")).applied_to(rows)


def _number_of_domains(basis: Basis, chosen: DomainFilters) -> int:
    """From the sums, since a large language has millions."""
    if chosen.also:
        rows = (chosen.under_suffix & equal_to_given(source=chosen.language, target=chosen.also)).applied_to(
            "shared_sites"
        )
    else:
        rows = (chosen.under_suffix & equal_to_given(language=chosen.language)).applied_to("language_sizes")
    column = "apart_domains" if chosen.apart == "1" else "domains"
    (row,) = fetch_once(basis.build, replace(rows, sql=f"SELECT sum({column}) AS total {rows.sql}"))
    return int(row["total"] or 0)


LANGUAGE_DOMAINS = Table(
    "language-domains",
    "Domains of each language",
    "The domains that publish in a language, from the one with the most pages in it.",
    [
        Column(
            "domain", Unit.TEXT, "A registered name, such as example.org.", subject="published-domain", holds="domain"
        ),
        _LANGUAGE,
        Column("pages", Unit.COUNT, "The domain's pages in the language. With 0, only its alternates declare it."),
        Column(
            "share",
            Unit.PERCENT,
            "Of the domain's pages of known language, the share in this one.",
            blank="–",
            label="share of its pages",
        ),
        Column(
            "other_pages",
            Unit.COUNT,
            "Its pages in the second language, if one is asked for.",
            blank="–",
            label="pages in the other",
        ),
    ],
    order="pages DESC, domain, language",
    query=_domains,
    parameters=DomainFilters,
    need=HAS_PUBLISHING,
    reads=["language_domains", "shared_domains", "shared_sites", "language_sizes"],
    known_count=_number_of_domains,
    caveats=_caveats,
)

TABLES: list[AnyTable] = [LANGUAGE_SIZES, LANGUAGE_SUFFIXES, SHARED_SITES, LANGUAGE_DOMAINS]
