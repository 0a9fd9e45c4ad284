"""What runs together: one page, with a switch between libraries and files."""

from dataclasses import dataclass

from django.http import HttpResponse

from studies.charts.declaration import Chart
from studies.pages.addresses import address, own_values, subject_address
from studies.pages.declaration import Family
from studies.pages.page import PAGING
from studies.pages.rows import Link
from studies.pages.shelves import Choice
from studies.pages.visits import Visit
from studies.scripts import charts, findings
from studies.scripts.pages.frame import open_page, render
from studies.scripts.tables import cooccurrence, counts
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.parameters import Combination, Pairs
from studies.scripts.tables.search import hints
from studies.scripts.tables.top_lists import TopList, sites
from studies.tables.declaration import Row
from studies.tables.fields import choice_field
from studies.tables.formatting import with_remarks
from studies.tables.parameters import Parameters, join_list, split_list

_COMPANIONS, _EXAMPLES, _ALL = "What else they load", "Example pages", "All pages"
_VIEWS = {"": _COMPANIONS, "examples": _EXAMPLES, "pages": _ALL}
_ROUTES = {"Libraries": "library-search", "Files": "file-search"}

SEARCHES = Family(
    "Search results",
    {
        ("Libraries", _COMPANIONS): cooccurrence.LIBRARY_SEARCH,
        ("Libraries", _EXAMPLES): cooccurrence.LIBRARY_EXAMPLES,
        ("Libraries", _ALL): cooccurrence.LIBRARY_PAGES,
        ("Files", _COMPANIONS): cooccurrence.FILE_SEARCH,
        ("Files", _EXAMPLES): cooccurrence.FILE_EXAMPLES,
        ("Files", _ALL): cooccurrence.FILE_PAGES,
    },
)


@dataclass(frozen=True)
class _View(Parameters):
    show: str = choice_field("Show", "Which of a search's tables.", list(_VIEWS.items()))


def library_search(visit: Visit) -> HttpResponse:
    return _search(visit, "Libraries", charts.LIBRARY_COMPANIONS, charts.LIBRARY_MATRIX, counts.LIBRARIES)


def file_search(visit: Visit) -> HttpResponse:
    return _search(visit, "Files", charts.FILE_COMPANIONS, charts.FILE_MATRIX, counts.SCRIPT_FILES)


def _search(
    visit: Visit, kind: str, companions: Chart[Combination], matrix: Chart[Pairs], names: TopList
) -> HttpResponse:
    visit, build, route = visit.taking(companions.parameters, "among", _View), visit.build, _ROUTES[kind]
    view = _VIEWS[_View.read(visit.values, build).show]
    is_searching = any(split_list(visit.values.get(side, "")) for side in ("having", "lacking"))
    page = open_page(visit.taking(*PAGING) if is_searching else visit)
    selection = companions.select(build, page.values)
    search, choice = selection.parameters, own_values(visit.values, PageChoice)
    key, said = search.items.column, hints(build, search)

    def narrow(row: Row) -> list[Link]:
        sides = {"having": search.having, "lacking": search.lacking}
        terms = choice | {side: join_list(chosen) for side, chosen in sides.items()}
        return [
            Link(
                word,
                address(build, route, values=terms | {side: join_list([*sides[side], row[key]])}),
                f"{word} {row[key]}",
                is_button=is_searching,
            )
            for side, word in (("having", "with"), ("lacking", "without"))
        ]

    context: dict[str, object] = {}
    if is_searching:
        is_of_one = len(search.having) == 1 and not search.lacking
        context = {
            "finding": with_remarks(findings.describe_search(build, search), *said),
            "views": [
                Choice(label, address(build, route, values=selection.given | {"show": show}), label == view)
                for show, label in _VIEWS.items()
                if SEARCHES.members[kind, label].is_in(build)
            ],
            "sites_url": is_of_one and subject_address(build, sites(**{key: search.having[0]}), selection.given),
        }
        if view == _COMPANIONS:
            columns = [key, "pages", "share", "lift"]
            context["figure"] = page.figure(companions)
            context["listing"] = page.listing(
                companions.table, 15, paged=True, columns=columns, title=view, actions=narrow
            )
        else:
            context["listing"] = page.listing(SEARCHES.members[kind, view], 15, paged=True, title=view)
    else:
        context["starters"] = page.listing(
            names.table,
            columns=[key, "domains", "domain_share"],
            title="Start from one of these",
            actions=narrow,
            sort="-domains",
        )
    # The form leaves out the order, which an emptied search has no use for.
    shown = ("having", "lacking", "language", "suffix", "among")
    filters = open_page(visit).filters(companions.parameters, matrix.parameters, fields=shown)
    return render(
        page,
        "library-search",
        "search",
        "What runs together",
        [caveat for caveat in selection.caveats() if caveat not in said],
        **context,
        switches=[
            [Choice(label, address(build, name, values=choice), name == route) for label, name in _ROUTES.items()]
        ],
        filters=filters,
        matrix=page.figure(matrix),
    )
