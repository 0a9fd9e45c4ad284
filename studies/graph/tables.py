"""The domains of the whole graph."""

from dataclasses import dataclass

from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import domain_field
from studies.tables.filters import Search, equal_to_given


@dataclass(frozen=True)
class DomainFilters(Search):
    domain: str = domain_field("Domain", "Only this domain.")


def _domains(_: Basis, filters: DomainFilters) -> Query:
    return (filters.matching("domain") & equal_to_given(domain=filters.domain)).applied_to("domains")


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
    ],
    "pagerank_rank, domain",
    _domains,
    DomainFilters,
    reads=["domains"],
)
