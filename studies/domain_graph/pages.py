"""A whole graph's tab, and the page of each of its domains."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from django.http import HttpResponse
from django.shortcuts import redirect

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_typed
from ingest.kinds.interface import Kind
from ingest.kinds.offers import Question
from ingest.kinds.registry import kind_of
from ingest.recipes.relations import WHOLE_TABLES
from studies.builds.errors import NotFoundError, NotInDataError
from studies.builds.needs import HAS_LINKS, HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.domain_graph.basis import HAS_WHOLE_GRAPH, Beside, release_of
from studies.domain_graph.degrees import DEGREE_CHART, WHOLE_FITS, DegreeFilters, has_degrees
from studies.domain_graph.lookups import FIRST_ROWS, find_domain, spelled
from studies.domain_graph.study import describe_size
from studies.domain_graph.tables import (
    DOMAINS,
    GONE,
    LINK_CHANGES,
    LINKS,
    NEW,
    SEEN_OR_MISSED,
    ChangeFilters,
    two_releases,
)
from studies.pages.addresses import address
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Pages, StandIn, Suggestions, Tab
from studies.pages.filters import Filters
from studies.pages.listing import Listing, make_listing
from studies.pages.page import PageBuilder, page_route
from studies.pages.searching import DOMAIN, Found
from studies.pages.table_files import table_files
from studies.pages.visits import Visit
from studies.tables.declaration import Row
from studies.tables.description import date_of, dated
from studies.tables.fields import Names
from studies.tables.formatting import counted, listed, sentences, with_remarks
from studies.tables.parameters import OpenSelect
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection
from studies.versions.access import InstalledBuild, open_build, visible_datasets

_HAS_ONLY_COUNTS = Need("counts of links alone", lambda build: build.has(HAS_LINKS) and not build.has(HAS_PAGES))
_TITLE = "Every domain and its links"
_TOP_COLUMNS = ["domain", "harmonic_rank", "pagerank_rank", "in_degree", "out_degree"]
_OFFERED = 30  # of the newest datasets, to compare with. A URL may name any.
_LINKS_SHOWN, _CHANGES_SHOWN = 15, 10
_COMPARED = FIRST_ROWS - 1  # of a domain's links, on its page. All of them may be millions.


def whole_graph(visit: Visit) -> HttpResponse:
    visit.build.require(HAS_WHOLE_GRAPH)
    samples = sorted(_others(visit.build, lambda kind: kind.has_pages), key=lambda build: -build.facts["pages"])
    others = [*samples, *_other_releases(visit.build)]
    page = _beside_the_first(visit.taking(DegreeFilters), others)
    return page.render(
        "domain_graph/study.html",
        _TITLE,
        finding=_finding(visit.build),
        domains=page.listing(DOMAINS, columns=_TOP_COLUMNS, title="Top domains"),
        filters=_offering(page.filters(DegreeFilters, fields=["direction", *["other"] * bool(others)]), others),
        has_sample=bool(samples),
        figure=page.figure(DEGREE_CHART),
        fits=page.listing(WHOLE_FITS, columns=["dataset", "verdict", "sentence"]),
    )


def search(visit: Visit) -> HttpResponse:
    """A whole name is only looked up, since a search through all of them takes seconds."""
    text = (visit := visit.taking("q")).values.get("q", "").strip()
    if "." in text and site_of_typed(text):
        return redirect(address(visit.build, "domain", spelled(visit.build, text), values=visit.ignored))
    return redirect(address(visit.build, "table", DOMAINS.name, values={**visit.ignored, "q": text}))


def domain(visit: Visit, host: str) -> HttpResponse:
    build = (visit := visit.taking("suffix", "other", "other_v")).build
    releases = _other_releases(build)
    if not (row := find_domain(build, name := spelled(build, host))):
        having = [f"the dataset {one.name}" for one in releases if find_domain(one, name)]
        raise NotFoundError(
            sentences(
                f"{host} is not in the domain graph {release_of(build)}, whose crawls neither read it nor saw a link "
                "to it.",
                f"It is in {listed(having)}." if having else "",
            )
        )
    page = _beside_the_first(visit, releases)
    return page.render(
        "domain_graph/domain.html",
        name,
        row=row,
        finding=_describe_place(build, row),
        times_the_average=row["pagerank"] * build.facts["whole_domains"],
        filters=_offering(page.filters(ChangeFilters, fields=["suffix", *["other"] * bool(releases)]), releases),
        incoming=_links(page, "Linked from", f"The domains that link to {name}", "source", target=name),
        outgoing=_links(page, "Links to", f"The domains that {name} links to", "target", source=name),
        **_changes(page, name) if page.values.get("other") else {},
    )


def domain_of_a_web_graph(visit: Visit, host: str) -> HttpResponse:
    graphs = _others(visit.build, _is_whole)
    way = (
        f"The dataset {graphs[0].name} has a page for every domain."
        if graphs
        else "`crawl-atlas ingest domains --domaingraph latest` makes a dataset with a page for every domain."
    )
    raise NotInDataError(f"The answer is not in this data: {visit.build.name} keeps no domain's own links. {way}")


def _links(page: PageBuilder, title: str, what: str, shown: str, **end: str) -> Listing:
    listing = make_listing(
        page.visit, page.select(LINKS, **end), _LINKS_SHOWN, paged=False, columns=[shown, "harmonic_rank"], title=title
    )
    return replace(listing, description=f"{what}, with the best ranked first.")


def _changes(page: PageBuilder, name: str) -> dict[str, object]:
    build = page.visit.build
    both = two_releases(build, ChangeFilters.read(page.values, build))
    return {
        "change": _describe_change(both, name),
        "changes": [[_changed_links(page, name, direction, one) for one in (NEW, GONE)] for direction in ("in", "out")],
        "seen_or_missed": SEEN_OR_MISSED,
    }


def _changed_links(page: PageBuilder, name: str, direction: str, change: str) -> Listing:
    """It shows those among the best ranked, which are the first rows of all that it leads to."""
    own, shown = ("target", "source") if direction == "in" else ("source", "target")
    values = {own: name, "change": change}
    first, complete = page.select(LINK_CHANGES, **values, top=str(_COMPARED)), page.select(LINK_CHANGES, **values)
    title, columns = f"Links {direction} that are {change}", [shown, "harmonic_rank"]
    listing = make_listing(page.visit, first, _CHANGES_SHOWN, paged=False, columns=columns, title=title)
    having = first.basis.oldest_first()[change == NEW]
    is_partial = len(first.parameters.neighbours(having).best()) > _COMPARED
    return replace(
        listing,
        description=sentences(
            f"They are in {release_of(having)} alone.",
            f"Only the {_COMPARED} best ranked links {direction} are compared here. The full table has all."
            * is_partial,
        ),
        total=None if is_partial else listing.total,
        table_url=address(page.visit.build, "table", LINK_CHANGES.name, values=complete.given),
        files=table_files(page.visit, complete, complete.given),
    )


def _describe_place(build: OpenBuild, row: Row) -> str:
    place = f"number {row['harmonic_rank']:,} of {build.facts['whole_domains']:,} by harmonic centrality"
    return dated(build, f"the domain {row['domain']} was {place}, and number {row['pagerank_rank']:,} by PageRank")


def _describe_change(both: Beside, name: str) -> str:
    (old, new), (older, newer) = (find_domain(one, name) for one in both.oldest_first()), both.oldest_first()
    if not (old and new):
        return f"It is not in the {'later' if old else 'earlier'} release {release_of(newer if old else older)}."

    def moved(rank: str) -> str:
        if old[rank] == new[rank]:
            return f"stayed number {new[rank]:,}"
        return f"{'rose' if new[rank] < old[rank] else 'fell'} from number {old[rank]:,} to {new[rank]:,}"

    return sentences(
        f"From {release_of(older)} to {release_of(newer)}, it {moved('harmonic_rank')} by harmonic centrality, and "
        f"{moved('pagerank_rank')} by PageRank.",
        f"It had {counted(old['in_degree'], 'link')} in, and then {new['in_degree']:,}. The whole graph had "
        f"{counted(older.facts['whole_links'], 'link')}, and then {newer.facts['whole_links']:,}.",
    )


def _is_whole(kind: Kind) -> bool:
    return kind.gives >= WHOLE_TABLES


def _other_releases(build: InstalledBuild) -> list[OpenBuild]:
    """The one before it is first, or else the next."""
    others = [one for one in _others(build, _is_whole) if release_of(one) != release_of(build)]
    earlier = [one for one in others if _month(one) < _month(build)]
    later = [one for one in others if _month(one) >= _month(build)]
    return [*sorted(earlier, key=_month, reverse=True), *sorted(later, key=_month)]


def _month(build: OpenBuild) -> str:
    return date_of(build) or ""


def _others(build: InstalledBuild, is_wanted: Callable[[Kind], bool]) -> list[OpenBuild]:
    """Those of real data that have degrees, and that the reader may see."""
    datasets = visible_datasets(build.sees_private).exclude(name=build.name).filter(synthetic=False).order_by("-pk")
    found: list[OpenBuild] = []
    for dataset in islice((one for one in datasets if is_wanted(kind_of(one))), _OFFERED):
        with suppress(InputError):  # one that is lost or of a newer format must not take this page down
            if has_degrees(other := open_build(dataset.name, sees_private=build.sees_private)):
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
    leader = f"{first['domain']} ranked first, with links from {counted(first['in_degree'], 'domain')}."
    return sentences(dated(build, f"the graph had {describe_size(build)}"), leader)


def _card(build: OpenBuild) -> Card:
    build.require(HAS_WHOLE_GRAPH)
    return Card(_TITLE, with_remarks(_finding(build), "Look any domain up."), "whole-graph", DEGREE_CHART)


def _find_domain(build: OpenBuild, name: str) -> Found | None:
    if not (build.has(HAS_WHOLE_GRAPH) and (row := find_domain(build, spelled(build, name)))):
        return None
    evidence = f"links from {counted(row['in_degree'], 'domain')}, and to {row['out_degree']:,}"
    return Found(address(build, "domain", row["domain"]), evidence, row["in_degree"] + row["out_degree"])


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
    return [row["domain"] for row in fetch_once(found.build, first)] if first else []


PAGES = Pages(
    [page_route("whole-graph/", whole_graph, "whole-graph")],
    [Tab("Domains", "whole-graph", HAS_WHOLE_GRAPH)],
    cards=[_card],
    answers={Question.DOMAIN: _card},
    finders={DOMAIN: _find_domain},
    stand_ins=[
        StandIn("find-domain", HAS_WHOLE_GRAPH, search),
        StandIn("domain", HAS_WHOLE_GRAPH, domain),
        StandIn("domain", _HAS_ONLY_COUNTS, domain_of_a_web_graph),
    ],
    suggestions={Names.DOMAINS: Suggestions(DOMAINS, _suggested)},
    chapters=[_chapter],
)
