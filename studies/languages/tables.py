from dataclasses import dataclass
from functools import reduce
from operator import and_

from studies.index.manifest import Need
from studies.languages.filters import Ends, OnePairFilters, PairFilters, coverage_caveats
from studies.languages.limits import EVIDENCE_HOSTS, THIN_DOMAINS
from studies.languages.presentation import present_languages, present_pairs
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Query, Table, Unit
from studies.tables.fields import choice_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.intervals import bounds_sql, interval_caveats, interval_columns

SOURCE = Column("source", Unit.LANGUAGE, "The language of the linking hosts.", subject="language")
TARGET = Column("target", Unit.LANGUAGE, "The language of the linked hosts.", subject="language")

_PAIR_SHARE = Column("pair_share", Unit.PERCENT, "pairs over source_pairs.")
_WITH_INTERVALS = f"""(
    SELECT *, {bounds_sql("pair_share", "size")} FROM (
        SELECT *, effective_size(pairs, source_pairs, part_squares, products, whole_squares) AS size
        FROM language_pairs JOIN pair_spreads USING (source, target)
    )
)"""


LANGUAGE_PAIRS = Table(
    "language-pairs",
    "Language pairs",
    "Links from the hosts of one language to the hosts of another. Filters never change a denominator.",
    [
        SOURCE,
        TARGET,
        Column("pairs", Unit.COUNT, "Distinct pairs of a linking and a linked host."),
        Column("source_pairs", Unit.COUNT, "All pairs from the source language to a known language."),
        _PAIR_SHARE,
        Column("domains", Unit.COUNT, "Distinct linking domains behind the pairs.", Need.LINKS),
        Column(
            "source_domains",
            Unit.COUNT,
            "Domains with a host in the source language: those crawled or, in a web graph, those that link out.",
            Need.LINKS,
        ),
        Column(
            "domain_share",
            Unit.PERCENT,
            "domains over source_domains. It grows with the sample, so it is a lower bound.",
            Need.LINKS,
            lower_bound=True,
        ),
        Column(
            "lift",
            Unit.NUMBER,
            "pair_share over the target's share of the pairs from all other languages. Empty if that is zero.",
            blank="–",
        ),
        Column("top_target_share", Unit.PERCENT, "The share of the pairs that go to one host.", Need.LINKS),
        Column(
            "thin",
            Unit.FLAG,
            f"Whether it rests on fewer than {THIN_DOMAINS} domains, or half of it goes to one host.",
            Need.LINKS,
        ),
        *interval_columns(_PAIR_SHARE),
    ],
    order="pairs DESC, source, target",
    query=lambda basis, filters: filters.condition(basis.index).applied_to(_WITH_INTERVALS),
    parameters=OnePairFilters,
    need=Need.LANGUAGES,
    reads=["language_pairs", "languages", "pair_spreads"],
    row_subject=lambda row: ("pair", row["source"], row["target"]),
    caveats=lambda basis, filters: [*coverage_caveats(basis, filters), *interval_caveats(basis.index, of_links=True)],
    present=present_pairs,
)


def _languages(basis: Basis, filters: PairFilters) -> Query:
    pairs = filters.condition(basis.index).applied_to("language_pairs")
    sql = f"""
        WITH crossing AS (FROM ({pairs.sql}) WHERE source <> target)
        SELECT *,
            (SELECT coalesce(sum(pairs), 0)::BIGINT FROM crossing WHERE target = language) AS incoming,
            (SELECT coalesce(sum(pairs), 0)::BIGINT FROM crossing WHERE source = language) AS outgoing
        FROM languages WHERE NOT list_contains($left_out::VARCHAR[], language)
    """
    return Query(sql, {**pairs.arguments, "left_out": filters.covered(basis.index, filters.exclude)})


LANGUAGES = Table(
    "languages",
    "Languages",
    "Each language's size, and its links with other languages among the pairs that pass the filters.",
    [
        Column("language", Unit.LANGUAGE, "The language. und is unknown and mul is mixed.", subject="language"),
        Column("pages", Unit.COUNT, "Pages in this language.", Need.TEXT),
        Column("hosts", Unit.COUNT, "Hosts in this language, crawled or linked to.", Need.LINKS),
        Column("incoming", Unit.COUNT, "Host pairs from other languages to this one."),
        Column("outgoing", Unit.COUNT, "Host pairs from this language to other ones."),
        Column(
            "coverage",
            Unit.PERCENT,
            "The share of all host pairs from this language whose linked host has a known language.",
            Need.LINKS,
            blank="–",
        ),
        Column("mixed_share", Unit.PERCENT, "The share of those whose linked host is mul.", Need.LINKS, blank="–"),
        Column("unknown_share", Unit.PERCENT, "The share of those whose linked host is und.", Need.LINKS, blank="–"),
    ],
    order="pages DESC, incoming DESC, language",
    query=_languages,
    parameters=PairFilters,
    need=Need.LANGUAGES,
    reads=["language_pairs", "languages"],
    caveats=coverage_caveats,
    present=present_languages,
)


@dataclass(frozen=True)
class EvidenceFilters(Ends):
    side: str = choice_field("Side", "One end only.", [("", "Both"), ("linking", "Linking"), ("linked", "Linked")])


def _pair_hosts(basis: Basis, filters: EvidenceFilters) -> Query:
    basis.index.require(Need.LANGUAGES)
    rows = """(
        SELECT h.*, 100 * h.pairs / p.pairs AS share FROM pair_hosts h JOIN language_pairs p USING (source, target)
    )"""
    ends = filters.end_conditions(basis.index).values()
    return reduce(and_, ends, equal_to_given(side=filters.side)).applied_to(rows)


PAIR_HOSTS = Table(
    "pair-hosts",
    "Hosts behind each pair",
    f"The evidence for each language pair: its top {EVIDENCE_HOSTS} linking and top {EVIDENCE_HOSTS} linked hosts.",
    [
        SOURCE,
        TARGET,
        Column("side", Unit.TEXT, "linking or linked."),
        Column("host", Unit.TEXT, "The host.", subject="domain"),
        Column("pairs", Unit.COUNT, "The host pairs that it is part of."),
        Column("share", Unit.PERCENT, "Its share of the language pair's host pairs."),
        Column("language_source", Unit.TEXT, "Where the host's language came from: directory or sample."),
        Column("example", Unit.URL, "A page that holds one of these links.", Need.PAGES),
    ],
    order="source, target, side DESC, pairs DESC, host",
    query=_pair_hosts,
    parameters=EvidenceFilters,
    need=Need.LINKS,
    reads=["pair_hosts", "language_pairs", "languages"],
    caveats=coverage_caveats,
)


def _host_links(basis: Basis, ends: Ends) -> Query:
    wanted = {f"{end}_language": code for end, code in ends.ends().items()}
    conditions = (
        Condition(f"list_contains(${column}::VARCHAR[], {column})", {column: ends.covered(basis.index, [code])})
        for column, code in wanted.items()
    )
    return reduce(and_, conditions, Condition()).applied_to("listed_links")


HOST_LINKS = Table(
    "host-links",
    "Links between hosts",
    "Every pair of a linking and a linked host on two domains, whatever their languages.",
    [
        Column("source", Unit.TEXT, "The linking host.", subject="domain"),
        Column("target", Unit.TEXT, "The linked host.", subject="domain"),
        Column("source_language", Unit.LANGUAGE, "The linking host's language: mul if mixed, und if unknown."),
        Column("target_language", Unit.LANGUAGE, "The linked host's language."),
        Column("page", Unit.URL, "The first page that holds the link."),
    ],
    order="source, target",
    query=_host_links,
    parameters=Ends,
    reads=["listed_links", "languages"],
)

TABLES: list[AnyTable] = [LANGUAGE_PAIRS, LANGUAGES, PAIR_HOSTS, HOST_LINKS]
