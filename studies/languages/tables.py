"""The tables of languages, and of pairs of them."""

from dataclasses import replace

from ingest.recipes.origin import PageChoice
from ingest.recipes.relations import DIRECTORY
from studies.builds.needs import HAS_LINKS, Need
from studies.crawl.needs import HAS_LANGUAGES, HAS_OTHER_LANGUAGES, HAS_TEXT
from studies.languages.coverage import coverage_caveats
from studies.languages.filters import LinkFilters, OneLinkFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.lists import ASSET_LIST, PLATFORM_LIST
from studies.languages.measured import unmeasured_sides
from studies.languages.presentation import present_languages, present_pairs
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Table, Unit
from studies.tables.intervals import bounds_sql, interval_caveats, interval_columns

SOURCE = Column(
    "source",
    Unit.LANGUAGE,
    "The language of the linking hosts or, if links are counted by page, of the linking pages.",
    subject="language",
    label="from",
)
TARGET = Column(
    "target",
    Unit.LANGUAGE,
    "The language of the linked hosts. If links are counted by page, a host that is known to publish in the "
    "page's language counts as that language.",
    subject="language",
    label="to",
)

_PAIR_SHARE = Column(
    "pair_share",
    Unit.PERCENT,
    "Of the links from one language to hosts of known language, the share that goes to the other language.",
    label="share of links",
)
_WITH_INTERVALS = f"""(
    SELECT *, {bounds_sql("pair_share", "size")} FROM (
        SELECT *, effective_size(pairs, source_pairs, part_squares, products, whole_squares) AS size
        FROM {{pairs}} JOIN {{spreads}} USING (source, target)
    )
)"""


def _language_pairs(basis: Basis, filters: OneLinkFilters) -> Query:
    rows = _WITH_INTERVALS.format(pairs=filters.way.of("language_pairs"), spreads=filters.way.of("pair_spreads"))
    return filters.condition(basis.build).applied_to(rows)


LANGUAGE_PAIRS = Table(
    "language-pairs",
    "Language pairs",
    "Links from the hosts of one language to the hosts of another. Filters hide rows, and change no share.",
    [
        SOURCE,
        TARGET,
        Column(
            "pairs",
            Unit.COUNT,
            "The links from one language to the other. All such links between the same two hosts count as one.",
            label="links",
        ),
        Column(
            "source_pairs",
            Unit.COUNT,
            "All links from the linking language to hosts of known language.",
            label="out of",
        ),
        _PAIR_SHARE,
        Column(
            "domains",
            Unit.COUNT,
            "The number of different domains that the links come from.",
            HAS_LINKS,
            label="linking domains",
        ),
        Column(
            "source_domains",
            Unit.COUNT,
            "All domains with a host in the linking language, or a page if links are counted by page: those that were "
            "read or, in a web graph, those that link out.",
            HAS_LINKS,
            label="out of domains",
        ),
        Column(
            "domain_share",
            Unit.PERCENT,
            "Of the domains of one language, the share that links to the other. More pages would show "
            "more links, so the true share is at least this.",
            HAS_LINKS,
            lower_bound=True,
            label="share of domains",
        ),
        Column(
            "lift",
            Unit.NUMBER,
            "How much the linking language favours the linked one: its share of links, divided by the share that "
            "all other languages give. At 2 it links there twice as often. Empty if no other language links "
            "there.",
            HAS_OTHER_LANGUAGES,
            blank="–",
            label="times the usual",
        ),
        Column(
            "top_target_share",
            Unit.PERCENT,
            "The share of the links that go to the one host that gets the most.",
            HAS_LINKS,
            label="to the top host",
        ),
        Column(
            "thin",
            Unit.FLAG,
            f"Whether the links come from fewer than {THIN_DOMAINS} domains, or at least half of them go to one host.",
            HAS_LINKS,
            label="thin evidence",
        ),
        *interval_columns(_PAIR_SHARE),
    ],
    order="pairs DESC, source, target",
    query=_language_pairs,
    parameters=OneLinkFilters,
    need=HAS_LANGUAGES,
    reads=["language_pairs", "languages", "pair_spreads"],
    made_from=["links", "language", DIRECTORY, PLATFORM_LIST.name, ASSET_LIST.name],
    row_subject=lambda row: ("pair", row["source"], row["target"]),
    caveats=lambda basis, filters: [*coverage_caveats(basis, filters), *interval_caveats(basis.build, of_links=True)],
    present=present_pairs,
)


# Chosen sites with no directory have no shares of links, but their pages have languages.
_HAS_ANY_LANGUAGES = replace(HAS_LANGUAGES, is_met=lambda build: build.has(HAS_LANGUAGES) or build.has(HAS_TEXT))
_HAS_COVERAGE = Need(HAS_LINKS.name, lambda build: build.has(HAS_LINKS) and build.has(HAS_LANGUAGES))


def _languages(basis: Basis, filters: LinkFilters) -> Query:
    build, manifest = basis.build, basis.build.manifest
    pairs = filters.condition(build).applied_to(filters.way.of("language_pairs"))
    sql = f"""
        WITH crossing AS (FROM ({pairs.sql}) WHERE source <> target)
        SELECT language, pages, hosts,
            if($chosen IN ('', language), COLUMNS('coverage|_share$'), NULL),
            CASE WHEN NOT list_contains($incoming::VARCHAR[], language) THEN
                (SELECT coalesce(sum(pairs), 0)::BIGINT FROM crossing WHERE target = language)
            END AS incoming,
            CASE WHEN NOT list_contains($outgoing::VARCHAR[], language) THEN
                (SELECT coalesce(sum(pairs), 0)::BIGINT FROM crossing WHERE source = language)
            END AS outgoing
        FROM {filters.way.of("languages")} WHERE NOT list_contains($left_out::VARCHAR[], language)
    """
    # In whole files, a zero is a count over the sample's own graph.
    is_chosen = any(choice != PageChoice() for choice in manifest.choices) or manifest.has_picked_domains
    empty = (
        unmeasured_sides(build, filters.way)
        if is_chosen or not build.has(HAS_LINKS)
        else {"incoming": [], "outgoing": []}
    )
    codes = {"left_out": filters.covered(build, filters.exclude), "chosen": manifest.chosen_language}
    return Query(sql, {**pairs.arguments, **codes, **empty})


def _links_with_others(name: str, ends: str, label: str) -> Column:
    description = (
        f"The links from {ends}. All links between the same two hosts count as one. Empty if the dataset's choice of "
        "pages rules them out."
    )
    return Column(name, Unit.COUNT, description, HAS_LANGUAGES, blank=NOT_IN_DATA, label=label)


def _share_leading_to(name: str, hosts: str, label: str) -> Column:
    description = f"Of all links from this language, the share that leads to a host {hosts}."
    return Column(name, Unit.PERCENT, description, _HAS_COVERAGE, blank="–", label=label)


LANGUAGES = Table(
    "languages",
    "Languages",
    "Each language's size, and its links with other languages among the pairs that pass the filters.",
    [
        Column(
            "language",
            Unit.LANGUAGE,
            "The language. Hosts whose language is unknown, and those with multiple languages, have a row each.",
            subject="language",
        ),
        Column("pages", Unit.COUNT, "The pages in this language.", HAS_TEXT),
        Column("hosts", Unit.COUNT, "The hosts in this language, whether they were read or only linked to.", HAS_LINKS),
        _links_with_others("incoming", "other languages to this one", "links in"),
        _links_with_others("outgoing", "this language to other ones", "links out"),
        _share_leading_to("coverage", "of known language", "to known language"),
        _share_leading_to("mixed_share", "with multiple languages", "to multilingual"),
        _share_leading_to("unknown_share", "of unknown language", "to unknown"),
    ],
    order="pages DESC, coalesce(incoming, 0) DESC, language",
    query=_languages,
    parameters=LinkFilters,
    need=_HAS_ANY_LANGUAGES,
    reads=["language_pairs", "languages"],
    caveats=lambda basis, filters: (
        coverage_caveats(basis, filters) if basis.build.has(HAS_LANGUAGES) else [HAS_LANGUAGES.why_not(basis.build)]
    ),
    present=present_languages,
)
