"""A whole graph's tab, and the page of each of its domains."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from django.http import HttpResponse

from ingest.errors import InputError
from studies.builds.errors import NotFoundError
from studies.builds.reader import OpenBuild
from studies.domain_graph.basis import HAS_WHOLE_GRAPH, Beside, release_of
from studies.domain_graph.degrees import DEGREE_CHART, WHOLE_FITS, DegreeFilters, has_degrees
from studies.domain_graph.lookups import FIRST_ROWS, find_domain, spelled
from studies.domain_graph.study import describe_size
from studies.domain_graph.tables import DOMAINS, GONE, LINK_CHANGES, LINKS, NEW, ChangeFilters, two_releases
from studies.pages.addresses import address
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Pages, StandIn, Suggestions, Tab, first_names
from studies.pages.filters import Filters
from studies.pages.listing import Listing
from studies.pages.page import Absent, PageBuilder, page_route
from studies.pages.visits import Visit
from studies.tables.declaration import Row
from studies.tables.description import date_of
from studies.tables.fields import Names
from studies.tables.formatting import counted, sentences
from studies.tables.parameters import OpenSelect
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection
from studies.versions.access import open_build, visible_datasets

_TITLE = "Every domain and its links"
_TOP_COLUMNS = ["domain", "harmonic_rank", "pagerank_rank", "in_degree", "out_degree"]
_DATASETS_SEARCHED = 50  # the newest, for those to offer. A URL may name any.
_LINKS_SHOWN, _CHANGES_SHOWN = 15, 10
_COMPARED = FIRST_ROWS - 1  # of a domain's links, on its page. All of them may be millions.


def whole_graph(visit: Visit) -> HttpResponse:
    visit.build.require(HAS_WHOLE_GRAPH)
    samples = _others(visit := visit.taking(DegreeFilters), has_degrees)
    samples.sort(key=lambda build: (build.has(HAS_WHOLE_GRAPH), -build.facts.get("pages", 0)))
    page = _beside_the_first(visit, samples)
    return page.render(
        "domain_graph/study.html",
        _TITLE,
        finding=_finding(visit.build),
        domains=page.listing(DOMAINS, columns=_TOP_COLUMNS, title="Top domains"),
        filters=_offering(page.filters(DegreeFilters, fields=["direction", *["other"] * bool(samples)]), samples),
        has_sample=bool(samples),
        figure=page.figure(DEGREE_CHART),
        fits=page.listing(WHOLE_FITS, columns=["dataset", "verdict", "sentence"]),
    )


def domain(visit: Visit, host: str) -> HttpResponse:
    build = (visit := visit.taking("suffix", "other", "other_v")).build
    if not (row := find_domain(build, name := spelled(build, host))):
        raise NotFoundError(f"{host} is not in the domain graph {release_of(build)}.")
    releases = _others(visit, lambda other: other.has(HAS_WHOLE_GRAPH) and release_of(other) != release_of(build))
    # The release before this one, or else the next.
    releases.sort(key=lambda other: date_of(other) or "")
    earlier = [other for other in releases if (date_of(other) or "") < (date_of(build) or "")]
    page = _beside_the_first(visit, releases := [*reversed(earlier), *releases[len(earlier) :]])

    def links(title: str, shown: str, **end: str) -> Listing | Absent:
        return page.listing(LINKS, _LINKS_SHOWN, columns=[shown, "harmonic_rank"], title=title, **end)

    return page.render(
        "domain_graph/domain.html",
        name,
        row=row,
        finding=_describe_place(build, row),
        filters=_offering(page.filters(ChangeFilters, fields=["suffix", *["other"] * bool(releases)]), releases),
        incoming=links("Linked from", "source", target=name),
        outgoing=links("Links to", "target", source=name),
        **_changes(page, name) if page.values.get("other") else {},
    )


def _changes(page: PageBuilder, name: str) -> dict[str, object]:
    build = page.visit.build
    both = two_releases(build, ChangeFilters.read(page.values, build))

    def changes(direction: str, shown: str, **end: str) -> dict[str, object]:
        values = {**end, "top": str(_COMPARED)}
        listings = [
            page.listing(
                LINK_CHANGES,
                _CHANGES_SHOWN,
                columns=[shown, "harmonic_rank"],
                title=f"Links {direction} that are {change}",
                change=change,
                **values,
            )
            for change in (NEW, GONE)
        ]
        complete = page.select(LINK_CHANGES, **end).given
        return {
            "direction": direction,
            "listings": listings,
            "csv": address(build, "csv", LINK_CHANGES.name, values=complete),
        }

    return {
        "change": _describe_change(both, name),
        "changes": [changes("in", "source", target=name), changes("out", "target", source=name)],
        "change_caveats": page.select(LINK_CHANGES, target=name, top=str(_COMPARED)).caveats(),
    }


def _describe_place(build: OpenBuild, row: Row) -> str:
    return (
        f"{row['domain']} is number {row['harmonic_rank']:,} of {counted(build.facts['whole_domains'], 'domain')} by "
        f"harmonic centrality, and number {row['pagerank_rank']:,} by PageRank."
    )


def _describe_change(both: Beside, name: str) -> str:
    (old, new), (older, newer) = (find_domain(one, name) for one in both.oldest_first()), both.oldest_first()
    if not (old and new):
        return f"It is {'no longer in ' + release_of(newer) if old else 'not yet in ' + release_of(older)}."

    def moved(rank: str) -> str:
        if old[rank] == new[rank]:
            return f"stayed number {new[rank]:,}"
        return f"{'rose' if new[rank] < old[rank] else 'fell'} from number {old[rank]:,} to {new[rank]:,}"

    return sentences(
        f"From {release_of(older)} to {release_of(newer)}, it {moved('harmonic_rank')} by harmonic centrality, and "
        f"{moved('pagerank_rank')} by PageRank.",
        f"Its links in went from {old['in_degree']:,} to {new['in_degree']:,}, and those of the whole graph from "
        f"{older.facts['whole_links']:,} to {newer.facts['whole_links']:,}.",
    )


def _others(visit: Visit, is_wanted: Callable[[OpenBuild], bool]) -> list[OpenBuild]:
    """Those of real data that the reader may see."""
    build, found = visit.build, []
    datasets = visible_datasets(build.sees_private).exclude(name=build.name).filter(synthetic=False)
    for name in datasets.order_by("-pk").values_list("name", flat=True)[:_DATASETS_SEARCHED]:
        with suppress(InputError):  # one that is lost or of a newer format must not take this page down
            if is_wanted(other := open_build(name, sees_private=build.sees_private)):
                found.append(other)
    return found


def _beside_the_first(visit: Visit, others: list[OpenBuild]) -> PageBuilder:
    """Unless the URL names another."""
    other = visit.values.get("other") or next((one.name for one in others), "")
    return PageBuilder(replace(visit, values=visit.values | ({"other": other} if other else {})), "whole-graph")


def _offering(filters: Filters, others: list[OpenBuild]) -> Filters:
    for field in (*filters.in_view, *filters.more):
        if field.name == "other":
            field.field.widget = OpenSelect(choices=[(one.name, one.title) for one in others])
    return filters


def _finding(build: OpenBuild) -> str:
    (first,) = Selection(DOMAINS, build, {}).rows(1)
    return (
        f"The graph has {describe_size(build)}. {first['domain']} ranks first, with links from "
        f"{counted(first['in_degree'], 'domain')}."
    )


def _card(page: PageBuilder) -> Card:
    return Card(_TITLE, f"{_finding(page.visit.build)} Look any domain up.", page.figure(DEGREE_CHART))


def _chapter(build: OpenBuild) -> Chapter:
    build.require(HAS_WHOLE_GRAPH)
    return Chapter(
        _TITLE,
        _finding(build),
        ["A domain's rank is its place by harmonic centrality, which is high if short chains of links lead to it."],
        [
            Exhibit(DOMAINS, _TOP_COLUMNS, title="Top domains"),
            Exhibit(DEGREE_CHART),
            Exhibit(WHOLE_FITS, ["verdict", "sentence"]),
        ],
    )


def _suggested(found: Selection) -> list[str]:
    """Of a whole graph, only the well ranked: a search of all takes seconds, and this runs at every key."""
    first = found.table.shortcut(found.basis, found.parameters, "")
    return [row["domain"] for row in fetch_once(found.build, first)] if first else first_names(found)


PAGES = Pages(
    [page_route("whole-graph/", whole_graph, "whole-graph")],
    [Tab("Domains", "whole-graph", HAS_WHOLE_GRAPH, _card)],
    stand_ins=[StandIn("domain", HAS_WHOLE_GRAPH, domain)],
    suggestions={Names.DOMAINS: Suggestions(DOMAINS, _suggested)},
    chapters=[_chapter],
)
