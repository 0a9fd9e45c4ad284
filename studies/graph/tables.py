"""The domains of the whole graph."""

from dataclasses import dataclass

from studies.crawl.typed_rows import of_type, type_column, type_field
from studies.graph.limits import TOP_SITES
from studies.graph.small_samples import FEW_LINKERS, doubt_pagerank, has_few_linkers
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
    return Presentation(
        doubts=lambda row: [_THIN_RANK] if row["pagerank_rank"] <= TOP_SITES and has_few_linkers(row) else [],
        caveats=[doubt] if doubt else [],
    )


DOMAINS = Table(
    "domains",
    "Domains",
    "Every domain that was read or linked to, ranked by its links.",
    [
        Column("domain", Unit.TEXT, "A registered domain that was read or linked to.", subject="domain"),
        Column("pages", Unit.COUNT, "The domain's pages that were read."),
        Column(
            "pagerank_rank",
            Unit.COUNT,
            "The domain's place by PageRank. Equal values share the better place.",
            label="place by PageRank",
        ),
        Column(
            "pagerank",
            Unit.NUMBER,
            "The share of its time that a visitor who follows links at random spends on the site. At each step "
            "the visitor follows a link with a chance of 0.85, and otherwise jumps to any site.",
            label="PageRank",
        ),
        Column(
            "in_degree_rank",
            Unit.COUNT,
            "The domain's place by the number of domains that link to it.",
            label="place by links in",
        ),
        Column(
            "in_degree",
            Unit.COUNT,
            "The number of domains that link to this one, also called its in-degree.",
            label="links in",
        ),
        Column(
            "out_degree_rank",
            Unit.COUNT,
            "The domain's place by the number of domains that it links to.",
            label="place by links out",
        ),
        Column(
            "out_degree",
            Unit.COUNT,
            "The number of domains that this one links to, also called its out-degree.",
            label="links out",
        ),
        type_column(
            "The kind of site. Government and education are known by the end of the name. Otherwise it is the type of "
            "the hosts with 60% or more of the domain's pages."
        ),
    ],
    "pagerank_rank, domain",
    _domains,
    DomainFilters,
    reads=["domains"],
    present=_present,
    export_description="The vertices of the whole domain graph.",
)
