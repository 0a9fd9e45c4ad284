"""Every host, with its language and its type."""

from dataclasses import dataclass

from studies.site_types.typed_rows import of_type, type_column, type_field
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import domain_field
from studies.tables.filters import Search, equal_to_given

_LANGUAGE_SOURCES = {
    "platform list": "list of platforms",
    "directory": "language directory",
    "sample": "its pages",
    "none": "–",
}


@dataclass(frozen=True)
class HostFilters(Search):
    domain: str = domain_field("Domain", "Only the hosts of this domain.")
    type: str = type_field("Only the hosts of this type.")


def _hosts(basis: Basis, filters: HostFilters) -> Query:
    chosen = filters.matching("host") & equal_to_given(domain=filters.domain) & of_type(basis.build, filters.type)
    return chosen.applied_to("hosts", follows=("hosts", "host_id"))  # hosts are numbered by the alphabet


HOSTS = Table(
    "hosts",
    "Hosts",
    "Every host that was crawled or linked to.",
    [
        Column("host", Unit.TEXT, "A name that serves pages, such as news.example.org.", holds="domain"),
        Column(
            "domain", Unit.TEXT, "The registered name that the host belongs to, such as example.org.", subject="domain"
        ),
        Column("pages", Unit.COUNT, "The host's pages that were read. It has none if it is only linked to."),
        Column(
            "language",
            Unit.LANGUAGE,
            "The language of 60% or more of the host's pages. If none has that many, it has multiple languages.",
        ),
        Column(
            "language_source",
            Unit.TEXT,
            "How the host's language is known: from the list of multilingual platforms, from a directory of the "
            "hosts in a crawl, or from its pages that were read.",
            label="language known from",
            words=_LANGUAGE_SOURCES,
        ),
        type_column(
            "The kind of site. Government and education are known by the end of the name. Otherwise it is a model's "
            "estimate for 60% or more of the host's pages that have one."
        ),
    ],
    order="host",
    query=_hosts,
    parameters=HostFilters,
    reads=["hosts"],
)
