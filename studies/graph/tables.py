"""The domains of the whole graph."""

from dataclasses import dataclass

from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_OTHER_DOMAINS, HAS_WEB_RANKS
from studies.crawl.web_ranks import describe_ranks, rank_column
from studies.graph.limits import TOP_SITES
from studies.graph.needs import HAS_RANKS
from studies.graph.small_samples import FEW_LINKERS, doubt_pagerank, has_few_linkers
from studies.site_types.typed_rows import of_type, type_column, type_field
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Row, Table, Unit
from studies.tables.description import dated
from studies.tables.fields import domain_field
from studies.tables.filters import Search, equal_to_given
from studies.tables.formatting import counted
from studies.tables.presentation import Doubt, Presentation
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_THIN_RANK = Doubt("thin", f"a top rank that rests on fewer than {FEW_LINKERS} linking domains")


@dataclass(frozen=True)
class DomainFilters(Search):
    domain: str = domain_field("Domain", "Only this domain.")
    type: str = type_field("Only the domains of this type.")


def _domains(basis: Basis, filters: DomainFilters) -> Query:
    chosen = filters.matching("domain") & equal_to_given(domain=filters.domain) & of_type(basis.build, filters.type)
    if basis.build.has(HAS_RANKS):
        ranked = "(SELECT *, 0 AS unranked_place FROM domains)"
        return chosen.applied_to(ranked, follows=("domains", "pagerank_rank, domain_id"))
    # Only another domain that was read can have linked to one.
    in_degree = "in_degree" if basis.build.has(HAS_OTHER_DOMAINS) else "if(pages = 0, in_degree, NULL)"
    measured = f"{in_degree} AS in_degree, if(pages > 0, out_degree, NULL) AS out_degree"
    return chosen.applied_to(f"(SELECT * REPLACE ({measured}), -in_degree AS unranked_place FROM domains)")


def _present(basis: Basis, _: DomainFilters) -> Presentation:
    if not basis.build.has(HAS_RANKS):
        return Presentation()
    sql = f"SELECT domain AS site, pagerank_rank AS rank, in_degree FROM domains ORDER BY rank, site LIMIT {TOP_SITES}"
    doubt = doubt_pagerank(fetch_once(basis.build, Query(sql)))
    return Presentation(
        doubts=lambda row: [_THIN_RANK] if row["pagerank_rank"] <= TOP_SITES and has_few_linkers(row) else [],
        caveats=[doubt] if doubt else [],
    )


def _place(score: str, label: str, meaning: str) -> Column:
    return Column(
        f"{score}_rank", Unit.COUNT, f"The domain's place by {meaning}.", HAS_RANKS, label=f"place by {label}"
    )


DOMAINS = Table(
    "domains",
    "Domains",
    "Every domain that was read or linked to, with the best linked first. If none of its pages was read, its own "
    "links are unknown, and none is counted.",
    [
        Column("domain", Unit.TEXT, "A registered domain that was read or linked to.", subject="domain"),
        Column("pages", Unit.COUNT, "The domain's pages that were read."),
        _place("pagerank", "PageRank", "PageRank. Equal values share the better place"),
        Column(
            "pagerank",
            Unit.NUMBER,
            "The share of its time that a visitor who follows links at random spends on the site. At each step "
            "the visitor follows a link with a chance of 0.85, and otherwise jumps to any site.",
            HAS_RANKS,
            label="PageRank",
        ),
        _place("in_degree", "links in", "the number of domains that link to it"),
        Column(
            "in_degree",
            Unit.COUNT,
            "The number of domains that were read and link to this one, also called its in-degree.",
            blank=NOT_IN_DATA,
            label="links in",
        ),
        _place("out_degree", "links out", "the number of domains that it links to"),
        Column(
            "out_degree",
            Unit.COUNT,
            "The number of domains that this one's pages in the dataset link to, also called its out-degree.",
            blank=NOT_IN_DATA,
            label="links out",
        ),
        type_column(
            "The kind of site. Government and education are known by the end of the name. Otherwise it is a model's "
            "estimate for the hosts with 60% or more of the domain's pages."
        ),
        Column(
            "language",
            Unit.LANGUAGE,
            "The language of most of the domain's pages, going by their hosts, or else that of most of its hosts.",
        ),
        rank_column("harmonic_rank", "rank in the web"),
    ],
    "pagerank_rank, unranked_place, domain",
    _domains,
    DomainFilters,
    reads=["domains"],
    caveats=lambda basis, _: describe_ranks(basis.build),
    present=_present,
)


def describe_place(build: OpenBuild, domain: Row) -> str:
    """From its row of `domains`."""
    name, rank = domain["domain"], domain["pagerank_rank"]
    if rank is None:
        return f"{name} has no {'PageRank' if build.has(HAS_WEB_RANKS) else 'rank'} here: {why_no_ranks(build)}."
    ties = Selection(DOMAINS, build, {}).summarise(f"count(*) FILTER (pagerank_rank = {rank:d}) - 1 AS n")["n"]
    tied = f", tied with {counted(ties, 'other')}" if ties else ""
    return dated(build, f"the domain {name} was number {rank:,} of {build.facts['domains']:,} by PageRank{tied}")


def why_no_ranks(build: OpenBuild) -> str:
    read = (
        f"{build.facts['crawled_domains']:,} chosen domains were" if build.has(HAS_OTHER_DOMAINS) else "one domain was"
    )
    return f"only {read} read, so links from the rest of the web are not in this data"
