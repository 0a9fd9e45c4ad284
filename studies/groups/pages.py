"""From groups to their sites, and from a site to its evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.http import HttpResponse

from ingest.formats.hosts.urls import site_of_typed
from studies.builds.errors import NotFoundError
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_SITES
from studies.crawl.tables import SELECTION
from studies.groups import findings
from studies.groups.charts import GROUP_SHARES, MAX_BARS
from studies.groups.conditions import Conditions, Grouped
from studies.groups.groupings import grouping_of
from studies.groups.tables import GROUPS, MATCHING, OTHERS, SITES, UNREAD, SiteChoice, count_unread
from studies.pages.addresses import address, own_values
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Pages, Tab
from studies.pages.listing import Listing
from studies.pages.page import PAGING, Absent, PageBuilder, page_route
from studies.pages.visits import Visit
from studies.scripts.needs import HAS_ADVISORIES
from studies.scripts.tables.parameters import LIBRARIES, most_used
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.scripts.tables.third_parties import SITE_THIRD_PARTIES, THIRD_PARTY_OWNERS
from studies.tables.declaration import AnyTable
from studies.tables.only import MOST_VALUES, write_only
from studies.tables.selection import Selection

_TITLE = "Which groups of sites load what"
_OPENING = {"category": "tracking"}  # asked until the reader asks something else
_COLUMNS = ["group", "sites", "matching", "share"]
_EVIDENCE = {  # the date comes early, so that a phone shows it
    SITE_THIRD_PARTIES.name: ["host", "captured", "page", "what", "owner"],
    SITE_SCRIPTS.name: ["library", "version", "captured", "page", "advisories", "how", "script"],
}
_COMPARING = (
    "A site counts if any of its pages that were read loads a service for analytics, tag management or advertising. "
    "The highest and the lowest group are held to Fisher's exact test, corrected for the number of pairs of groups."
)


def groups(visit: Visit) -> HttpResponse:
    build, visit = visit.build, visit.taking(Grouped, *PAGING)
    as_typed = PageBuilder(visit, "groups")
    asked = Conditions.given_in(visit.values) if as_typed.select(GROUPS).parameters.is_asked else _OPENING
    page = PageBuilder(replace(visit, values=visit.values | asked), "groups")
    fields = [name for name in Grouped.form_fields() if name != "vulnerable" or build.has(HAS_ADVISORIES)]
    finding = findings.headline(selection := page.select(GROUPS))
    has_unread = bool(count_unread(build)) and not grouping_of(build, selection.parameters.by).is_of_pages
    return page.render(
        "groups/groups.html",
        _TITLE,
        finding=finding,
        presets=[
            (label, address(build, "groups", values={"by": visit.values.get("by"), **values}), _asks(selection, values))
            for label, values in _presets(build)
        ],
        filters=as_typed.filters(Grouped, fields=fields),
        figure=page.figure(GROUP_SHARES),
        listing=page.listing(
            GROUPS,
            15,
            paged=True,
            columns=[*_COLUMNS, *["unread"] * has_unread],
            sort=visit.values.get("sort") or "-sites" * (selection.count() > MAX_BARS),  # as the chart chooses them
        ),
        all_sites_url=address(build, "group-sites"),
        caveats=[caveat for caveat in selection.caveats() if caveat not in finding],
    )


def _asks(selection: Selection[Grouped], values: Mapping[str, str]) -> bool:
    return Conditions.read(values, selection.build).in_words() == selection.parameters.in_words()


def _presets(build: OpenBuild) -> Iterator[tuple[str, dict[str, str]]]:
    yield "Any tracking", _OPENING
    for row in Selection(THIRD_PARTY_OWNERS, build, {}).rows(3, sort="-domains"):
        yield f"Anything from {row['owner']}", {"owner": row["owner"]}
    for library in most_used(build, LIBRARIES, 2):
        yield library, {"library": library}
    if build.has(HAS_ADVISORIES):
        yield "A vulnerable version", {"vulnerable": "1"}


def sites(visit: Visit) -> HttpResponse:
    build, visit = visit.build, visit.taking(SiteChoice, *PAGING)
    page = PageBuilder(visit, "groups")
    selection = page.select(SITES)
    chosen = selection.parameters
    views = {MATCHING: "Seen to load it", OTHERS: "Not seen to"} if chosen.is_asked else {MATCHING: "All"}
    views |= {UNREAD: "Not read"} if count_unread(build) and not findings.is_of_read_sites(selection) else {}
    return page.render(
        "groups/sites.html",
        findings.name_sites(selection),
        finding=findings.count_sites(selection),
        views=[
            (label, address(build, "group-sites", values=selection.given | {"which": which}), which == chosen.which)
            for which, label in views.items()
        ],
        groups_url=address(build, "groups", values=own_values(visit.values, Grouped)),
        reasons_url=chosen.which == UNREAD and build.has(HAS_SITES) and address(build, "table", SELECTION.name),
        listing=page.listing(SITES, 50, paged=True),
        caveats=selection.caveats(),
    )


def site(visit: Visit, host: str) -> HttpResponse:
    build, visit = visit.build, visit.taking(Conditions)
    chosen = PageBuilder(visit, "groups").select(SITES).parameters
    page = PageBuilder(replace(visit, values={}), "groups")  # each piece of evidence takes one condition
    labels = typed.host.split(".")[-MOST_VALUES:] if (typed := site_of_typed(host)) else []
    above = page.select(SITES, only=write_only(("site", ".".join(labels[start:])) for start in range(len(labels))))
    if not (labels and (rows := above.rows())):
        raise NotFoundError(f"{host} is no site of {build.name}.")
    row = max(rows, key=lambda one: len(one["site"]))
    return page.render(
        "groups/site.html",
        row["site"],
        facts=[
            (column.heading, above.readable(row, column.name))
            for column in above.columns[1:]
            if above.has(column) and row[column.name] is not None
        ],
        is_read=bool(row["pages"]),
        asked=chosen.in_words(),
        evidence=list(_evidence(page, row["site"], chosen, visit.values)) if row["pages"] else [],
        everything_url=address(build, "site", row["site"]),
        caveats=SITES.caveats(above.basis, chosen),
    )


def _evidence(page: PageBuilder, name: str, chosen: Conditions, given: Mapping[str, str]) -> Iterator[Listing | Absent]:
    """One table for each condition, or with none, all that the site loads."""

    def listing(table: AnyTable, title: str, values: Mapping[str, str]) -> Listing | Absent:
        about = replace(page, fixed={"site": name, **values})
        return about.listing(table, 25, columns=_EVIDENCE[table.name], title=title)

    if not chosen.is_asked:
        yield listing(SITE_THIRD_PARTIES, "Its third parties", {})
        yield listing(SITE_SCRIPTS, "Its libraries and scripts", {})
    for condition in (one for one in Conditions.form_fields() if getattr(chosen, one)):
        alone = {condition: given[condition]}
        title = f"Where it was seen to {Conditions.read(alone, page.visit.build).in_words()}"
        yield listing(SITE_THIRD_PARTIES if condition in ("owner", "host") else SITE_SCRIPTS, title, alone)


def _has_own_groups(build: OpenBuild) -> bool:
    return bool(build.exists and build.manifest.headings and GROUPS.is_in(build) and build.facts["pages"])


def _card(build: OpenBuild) -> Card | None:
    """Only a list's own groups are a finding of the whole dataset."""
    if not _has_own_groups(build):
        return None
    return Card(_TITLE, findings.headline(Selection(GROUPS, build, _OPENING)), "groups", GROUP_SHARES, _OPENING)


def _chapter(build: OpenBuild) -> Chapter | None:
    selection = Selection(GROUPS, build, _OPENING)
    if findings.summarise(selection).groups < 2:
        return None
    values = {"by": grouping_of(build, "").name, **_OPENING, "sort": "-sites"}
    return Chapter(_TITLE, findings.headline(selection), [_COMPARING], [Exhibit(GROUP_SHARES, _COLUMNS, values)])


def _group(build: OpenBuild, values: Mapping[str, str], group: str, which: str) -> str:
    return address(build, "group-sites", values=own_values(values, Grouped) | {"group": group, "which": which})


PAGES = Pages(
    [
        page_route("groups/", groups, "groups"),
        page_route("groups/sites/", sites, "group-sites"),
        page_route("groups/sites/<str:host>/", site, "site"),
    ],
    [Tab("Groups", "groups", HAS_PAGES, is_wanted=_has_own_groups)],
    cards=[_card],
    targets={
        "group": _group,
        "site": lambda build, values, name: address(build, "site", name, values=own_values(values, Conditions)),
    },
    chapters=[_chapter],
    not_for_robots=["groups/sites/*/"],  # there may be millions of sites
)
