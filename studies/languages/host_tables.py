"""The tables of the hosts and links behind the pairs of languages."""

from dataclasses import dataclass, replace

from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.crawl.needs import HAS_LANGUAGES
from studies.languages.coverage import coverage_caveats
from studies.languages.filters import Ends, OfLinks
from studies.languages.hosts import HOSTS
from studies.languages.limits import EVIDENCE_HOSTS
from studies.languages.linking import Way
from studies.languages.tables import SOURCE, TARGET
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import choice_field, language_field
from studies.tables.filters import all_of, equal_to_given


@dataclass(frozen=True)
class EvidenceFilters(OfLinks, Ends):
    side: str = choice_field("Side", "One end only.", [("", "Both"), ("linking", "Linking"), ("linked", "Linked")])


_PAIR_HOSTS_BY_PAGE = """(
    SELECT * REPLACE (
        CASE WHEN side = 'linking' THEN 'sample' WHEN host_language <> target THEN 'other language' ELSE language_source
        END AS language_source
    )
    FROM pair_hosts_by_page
)"""


def _pair_hosts(basis: Basis, filters: EvidenceFilters) -> Query:
    hosts = _PAIR_HOSTS_BY_PAGE if filters.way is Way.PAGES else "pair_hosts"
    rows = f"""(
        SELECT h.*, 100 * h.pairs / p.pairs AS share
        FROM {hosts} h JOIN {filters.way.of("language_pairs")} p USING (source, target)
    )"""
    return (filters.condition(basis.build) & equal_to_given(side=filters.side)).applied_to(rows)


PAIR_HOSTS = Table(
    "pair-hosts",
    "Hosts behind each pair",
    f"The evidence for each language pair: its top {EVIDENCE_HOSTS} linking and top {EVIDENCE_HOSTS} linked hosts.",
    [
        SOURCE,
        TARGET,
        Column("side", Unit.TEXT, "Whether the host is the linking or the linked one."),
        Column("host", Unit.TEXT, "A host at one end of the links.", subject="domain"),
        Column(
            "pairs",
            Unit.COUNT,
            "The links between the two languages that this host makes or gets, one for each host at the other end.",
            label="links",
        ),
        Column("share", Unit.PERCENT, "The host's share of all links from the one language to the other."),
        replace(
            HOSTS.column("language_source"),
            description="How the host's language is known: from a directory of the hosts in a crawl, or from its pages "
            "that were read. If links are counted by page, it may be one of the host's other languages.",
            words={**HOSTS.column("language_source").words, "other language": "it also publishes in it"},
        ),
        Column("example", Unit.URL, "A page that holds one of these links.", HAS_PAGES),
    ],
    order="source, target, side DESC, pairs DESC, host",
    query=_pair_hosts,
    parameters=EvidenceFilters,
    need=HAS_LINKS,
    further_need=HAS_LANGUAGES,
    reads=["pair_hosts", "language_pairs", "languages"],
    caveats=coverage_caveats,
)


@dataclass(frozen=True)
class LinkEnds(OfLinks, Ends):
    """The columns of these names hold hosts, so a reader may well give one here."""

    source: str = language_field("From language", "Only links from this language. For a host, use only=source:HOST.")
    target: str = language_field("To language", "Only links to this language. For a host, use only=target:HOST.")


_LINKS_BY_PAGE = "(FROM listed_links ANTI JOIN relisted_links USING (source, target) UNION ALL FROM relisted_links)"


def _host_links(basis: Basis, ends: LinkEnds) -> Query:
    chosen = all_of(ends.end_conditions(basis.build, column="{}_language").values())
    if ends.way is Way.PAGES:
        return chosen.applied_to(_LINKS_BY_PAGE)
    return chosen.applied_to("listed_links", follows=("listed_links", "source, target"))


HOST_LINKS = Table(
    "host-links",
    "Links between hosts",
    "Every pair of a linking and a linked host on two domains, whatever their languages. If links are counted by "
    "page, a pair has a row for each language of its linking pages.",
    [
        Column("source", Unit.TEXT, "The linking host.", subject="domain", label="from"),
        Column("target", Unit.TEXT, "The linked host.", subject="domain", label="to"),
        Column("source_language", Unit.LANGUAGE, "The linking host's language, or its pages'.", label="from language"),
        Column("target_language", Unit.LANGUAGE, "The language that the linked host counts as.", label="to language"),
        Column("page", Unit.URL, "The first page that holds the link."),
    ],
    order="source, target, source_language",
    query=_host_links,
    parameters=LinkEnds,
    reads=["listed_links", "languages"],
    caveats=lambda _, ends: [ends.way.in_words],
)
