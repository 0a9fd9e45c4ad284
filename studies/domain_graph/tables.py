"""`domains` and `links` as a whole graph answers them, and the links that differ between two releases."""

from dataclasses import dataclass, replace

import pyarrow as pa

from studies.builds.errors import NotInDataError
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.crawl import tables as crawl
from studies.domain_graph.basis import HAS_WHOLE_GRAPH, Beside, release_of
from studies.domain_graph.lookups import FEW, FIRST_ROWS, NEIGHBOUR, Neighbours, as_query, find_domain, spelled
from studies.graph import tables as graph
from studies.site_types.typed_rows import of_type
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Table, Unit
from studies.tables.fields import Names, choice_field, integer_field, optional_integer_field, text_field
from studies.tables.filters import Condition, equal_to_given

_READS = ["whole_domains", "whole_names", "whole_links_in", "whole_links_out"]
_HARMONIC = "by harmonic centrality, which is high if short chains of links lead to it from many domains"
_WELL_RANKED = 2**20  # among these, a search finds its first rows at once
NEW, GONE = "new", "gone"
SEEN_OR_MISSED = "Each release reads other pages, so a link may be new or gone only in that it was seen or missed."


def _domain_field(label: str, help_text: str) -> str:
    return text_field(label, help_text, check=spelled, names=Names.DOMAINS)


@dataclass(frozen=True)
class DomainFilters(graph.DomainFilters):
    domain: str = _domain_field("Domain", "Only this domain.")


def _domains(basis: Basis, filters: DomainFilters, limit: str = "true") -> Query:
    chosen = of_type(basis.build, filters.type) & Condition(limit)
    if filters.q:  # the names are in lower case already, and to make them so would be most of the work
        chosen &= Condition("contains(domain, $q)", {"q": filters.q.lower()})
    if filters.domain:
        found = find_domain(basis.build, filters.domain)
        chosen &= Condition(f"id = {found['id']:d}" if found else "false")
    unread = "NULL::BIGINT AS pages, NULL::VARCHAR AS type, NULL::VARCHAR AS language"
    return chosen.applied_to(f"(SELECT *, {unread} FROM whole_domains)", follows=("whole_domains", "id"))


def _first_domains(basis: Basis, filters: DomainFilters, sort: str) -> Query | None:
    if sort or filters.domain:
        return None
    rows = _domains(basis, filters, f"id < {_WELL_RANKED if filters.q else FIRST_ROWS}")
    return replace(rows, sql=f"{rows.sql} ORDER BY id LIMIT {FIRST_ROWS}")


def _as_published(column: Column) -> Column:
    if column.name in ("pages", "language"):
        return replace(column, need=HAS_PAGES)
    if column.name == "harmonic_rank":  # which every domain has here
        return Column(column.name, Unit.COUNT, f"The domain's place {_HARMONIC}.", label="rank")
    meanings = {
        "domain": "A registered domain that Common Crawl read or saw a link to.",
        "pagerank_rank": "The domain's place by Common Crawl's PageRank.",
        "in_degree": "The number of domains that link to this one, also called its in-degree.",
        "out_degree": "The number of domains that this one links to, also called its out-degree. It is 0 for a "
        "domain of which Common Crawl read no page.",
    }
    need = column.need if column.name == "type" else None
    return replace(column, description=meanings.get(column.name, column.description), need=need)


DOMAINS = Table(
    graph.DOMAINS.name,
    graph.DOMAINS.title,
    "Every domain of the graph, with the best ranked first.",
    [_as_published(column) for column in graph.DOMAINS.columns],
    "id",
    _domains,
    DomainFilters,
    HAS_WHOLE_GRAPH,
    reads=_READS,
    costly=lambda filters: bool(filters.q),
    shortcut=_first_domains,
    known_count=lambda basis, filters: basis.build.facts["whole_domains"] if filters == DomainFilters() else None,
)


@dataclass(frozen=True)
class LinkFilters(crawl.LinkFilters):
    source: str = _domain_field("From", "Only links from this domain.")
    target: str = _domain_field("To", "Only links to this domain.")

    def neighbours(self, build: OpenBuild) -> Neighbours:
        if not (name := self.source or self.target):
            raise NotInDataError(
                "A domain graph has too many links to list. Name a domain, with the parameter source or target."
            )
        # Between two domains, the second is sought as a suffix is.
        suffix = self.target if self.source and self.target else self.suffix
        return Neighbours(build, find_domain(build, name), "out" if self.source else "in", suffix)

    def ends(self, rows: Query) -> Query:
        """Neighbours as links."""
        source, target = ("$own", "domain") if self.source else ("domain", "$own")
        chosen = equal_to_given(target=self.source and self.target) & self.with_suffix()
        links = chosen.applied_to(f"(SELECT *, {source} AS source, {target} AS target FROM ({rows.sql}))")
        return replace(rows, sql=links.sql, arguments={**links.arguments, "own": self.source or self.target})


def _links(basis: Basis, filters: LinkFilters) -> Query:
    return _with_pages(filters.ends(filters.neighbours(basis.build).all_rows()))


def _first_links(basis: Basis, filters: LinkFilters, sort: str) -> Query | None:
    return None if sort else _with_pages(filters.ends(as_query(filters.neighbours(basis.build).best())))


def _with_pages(links: Query) -> Query:
    return replace(links, sql=f"SELECT *, NULL::BIGINT AS pages FROM ({links.sql})")


_ENDS = crawl.LINKS.columns[:2]
_RANK = Column("harmonic_rank", Unit.COUNT, f"The place of the domain at the other end, {_HARMONIC}.", label="rank")

LINKS = Table(
    crawl.LINKS.name,
    crawl.LINKS.title,
    "The links to or from one domain, with the best ranked first.",
    [*_ENDS, replace(crawl.LINKS.column("pages"), need=HAS_PAGES, blank=NOT_IN_DATA), _RANK],
    "id",
    _links,
    LinkFilters,
    HAS_WHOLE_GRAPH,
    reads=_READS,
    shortcut=_first_links,
    known_count=lambda basis, one: None if one.source and one.target else one.neighbours(basis.build).count(),
)


@dataclass(frozen=True)
class ChangeFilters(LinkFilters):
    foremost = ("source", "target", "other")

    other: str = text_field("Compared with", "The dataset of another release.", 64)
    other_v: int | None = optional_integer_field("Its version", "Which version of that. By default, its latest.")
    change: str = choice_field("Change", "Only this change.", [("", "Both"), (NEW, "New"), (GONE, "Gone")])
    top: int = integer_field(
        "Among the best", "Only among so many of the best ranked links of each release. 0 is all.", 0, most=FEW
    )


def two_releases(build: OpenBuild, filters: ChangeFilters) -> Beside:
    if not filters.other:
        raise NotInDataError("A comparison needs a second release: name its dataset with the parameter other.")
    (other := build.open_other(filters.other, filters.other_v)).require(HAS_WHOLE_GRAPH)
    if release_of(other) == release_of(build):
        raise NotInDataError(f"{other.name} holds the same release, {release_of(build)}, so nothing has changed.")
    return Beside(build, other)


def _changes(both: Beside, filters: ChangeFilters) -> Query:
    older, newer = map(filters.neighbours, both.oldest_first())
    sides = {NEW: (newer, older), GONE: (older, newer)}
    wanted = [filters.change] if filters.change else list(sides)
    if filters.top:
        rows = []
        for change in wanted:
            best = sides[change][0].best(filters.top)
            kept = sides[change][1].among([row["domain"] for row in best])
            rows += [row | {"change": change} for row in best if row["domain"] not in kept]
        return filters.ends(as_query(rows, schema=NEIGHBOUR.append(pa.field("change", pa.string()))))
    new, old = (one.all_rows("" if one.build is both.build else "other_") for one in (newer, older))
    differences = {NEW: "newer ANTI JOIN older", GONE: "older ANTI JOIN newer"}
    parts = (f"SELECT *, '{change}' AS change FROM {differences[change]} USING (domain)" for change in wanted)
    sql = f"WITH newer AS ({new.sql}), older AS ({old.sql}) {' UNION ALL '.join(parts)}"
    return filters.ends(Query(sql, frames={**new.frames, **old.frames}, beside={"other": both.builds()[1]}))


def _describe_changes(both: Beside, filters: ChangeFilters) -> list[str]:
    older, newer = map(release_of, both.oldest_first())
    return [
        f"From {older} to {newer}. {SEEN_OR_MISSED}",
        *[f"Only the {filters.top:,} best ranked links of each release were compared."] * bool(filters.top),
        *both.describe_other(),
    ]


_CHANGE = Column(
    "change", Unit.TEXT, "A link is new if only the newer release has it, and gone if only the older does."
)

LINK_CHANGES = Table(
    "link-changes",
    "Links that are new or gone",
    "The links to or from one domain that only one of two releases has, with the best ranked first.",
    [*_ENDS, _CHANGE, replace(_RANK, description=f"{_RANK.description} It is from the release that has the link.")],
    "change DESC, id",
    _changes,
    ChangeFilters,
    HAS_WHOLE_GRAPH,
    reads=_READS,
    costly=lambda filters: not filters.top,
    in_package=False,
    rests_on=two_releases,
    caveats=_describe_changes,
)
