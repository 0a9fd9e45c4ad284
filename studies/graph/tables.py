"""The domains of the whole graph."""

from dataclasses import dataclass, replace

from studies.crawl.typed_rows import TYPES_IN_WORDS, of_type, type_field
from studies.graph.limits import TOP_SITES
from studies.graph.small_samples import FEW_LINKERS, doubt_pagerank, has_few_linkers
from studies.index.manifest import TRAITS
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import domain_field
from studies.tables.filters import Search, equal_to_given
from studies.tables.presentation import Doubt, Presentation
from studies.tables.reading import fetch_once

_THIN_RANK = Doubt("thin", f"a top rank that rests on fewer than {FEW_LINKERS} linking domains")


@dataclass(frozen=True)
class DomainFilters(Search):
    domain: str = domain_field("Domain", "Only this domain.")
    type: str = type_field("Only the domains of this type.")


def _domains(basis: Basis, filters: DomainFilters) -> Query:
    chosen = filters.matching("domain") & equal_to_given(domain=filters.domain) & of_type(basis.index, filters.type)
    return chosen.applied_to("domains")


def _present(basis: Basis, _: DomainFilters) -> Presentation:
    sql = f"SELECT domain AS site, pagerank_rank AS rank, in_degree FROM domains ORDER BY rank, site LIMIT {TOP_SITES}"
    doubt = doubt_pagerank(fetch_once(basis.index, Query(sql)))
    return replace(
        TYPES_IN_WORDS,
        doubts=lambda row: [_THIN_RANK] if row["pagerank_rank"] <= TOP_SITES and has_few_linkers(row) else [],
        caveats=[doubt] if doubt else [],
    )


DOMAINS = Table(
    "domains",
    "Domains",
    "The vertices of the whole domain graph.",
    [
        Column("domain", Unit.TEXT, "A registered domain that was crawled or linked to.", subject="domain"),
        Column("pages", Unit.COUNT, "Its pages in the sample."),
        Column("pagerank_rank", Unit.COUNT, "Its place by PageRank. Equal values share the better place."),
        Column("pagerank", Unit.NUMBER, "Its PageRank, with damping 0.85."),
        Column("in_degree_rank", Unit.COUNT, "Its place by in-degree."),
        Column("in_degree", Unit.COUNT, "Domains that link to it."),
        Column("out_degree_rank", Unit.COUNT, "Its place by out-degree."),
        Column("out_degree", Unit.COUNT, "Domains that it links to."),
        Column(
            "type",
            Unit.TEXT,
            "government or education by suffix; else that of the hosts with 60% or more of its pages; else und.",
            need=TRAITS,
        ),
    ],
    "pagerank_rank, domain",
    _domains,
    DomainFilters,
    reads=["domains"],
    present=_present,
)
