"""What runs together: one page, with a switch between libraries and files."""

from django.http import HttpResponse

from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart
from studies.pages.addresses import address, own_values, subject_address
from studies.pages.page import PAGING
from studies.pages.rows import Link
from studies.pages.visits import Visit
from studies.scripts import charts, findings
from studies.scripts.pages.frame import open_page, render
from studies.scripts.tables import cooccurrence, counts
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.parameters import Combination, Pairs
from studies.scripts.tables.search import hints
from studies.scripts.tables.site_scripts import SITE_SCRIPTS
from studies.scripts.tables.top_lists import TopList, sites
from studies.tables.declaration import Row, Table
from studies.tables.formatting import sentences
from studies.tables.parameters import join_list, split_list

_SWITCH = {"library-search": "Libraries", "file-search": "Files"}


def library_search(visit: Visit) -> HttpResponse:
    return _search(
        visit, charts.LIBRARY_COMPANIONS, cooccurrence.LIBRARY_EXAMPLES, charts.LIBRARY_MATRIX, counts.LIBRARIES
    )


def file_search(visit: Visit) -> HttpResponse:
    return _search(visit, charts.FILE_COMPANIONS, cooccurrence.FILE_EXAMPLES, charts.FILE_MATRIX, counts.SCRIPT_FILES)


def _search(
    visit: Visit,
    companions: Chart[Combination],
    examples: Table[Combination],
    matrix: Chart[Pairs],
    names: TopList,
) -> HttpResponse:
    visit, build, route = visit.taking(companions.parameters, "among"), visit.build, companions.table.name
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
        columns = [key, "pages", "share", "lift"]
        context = {
            "companion_chart": page.figure(companions),
            "finding": sentences(findings.describe_search(build, search), *said),
            "lists": _lists(build, search, selection.given),
            "companions": page.listing(
                companions.table, 15, paged=True, columns=columns, title="What else they load", actions=narrow
            ),
            "examples": page.listing(examples, title="Example pages"),
        }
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
        switch=[(label, address(build, name, values=choice), name == route) for name, label in _SWITCH.items()],
        filters=filters,
        matrix=page.figure(matrix),
    )


def _lists(build: OpenBuild, search: Combination, given: dict[str, str]) -> list[Link]:
    key = search.items.column
    is_of_one = len(search.having) == 1 and not search.lacking
    urls = {
        "All matching pages": SITE_SCRIPTS.is_in(build) and address(build, "table", f"{key}-pages", values=given),
        "The sites that load it": is_of_one and subject_address(build, sites(**{key: search.having[0]}), given),
    }
    return [Link(text, url) for text, url in urls.items() if url]
