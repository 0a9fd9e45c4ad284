"""What all of the study's pages share."""

from collections.abc import Sequence

from django.http import HttpResponse

from studies.builds.needs import HAS_PAGES
from studies.pages.addresses import address, own_values
from studies.pages.page import PageBuilder
from studies.pages.visits import Visit
from studies.scripts.needs import HAS_LOADS, HAS_MARKUP
from studies.scripts.tables.chosen_pages import PageChoice

_PARTS = {
    "scripts": "What runs",
    "library-search": "What runs together",
    "trust": "Whom pages depend on",
    "sites": "Which sites",
    "risk": "Known risks",
}
_TAKING_A_CHOICE = ("scripts", "library-search", "trust", "sites")


def open_page(visit: Visit) -> PageBuilder:
    visit.build.require(HAS_PAGES)
    return PageBuilder(visit, "scripts")


def render(
    page: PageBuilder, part: str, template: str, title: str, caveats: Sequence[str], **context: object
) -> HttpResponse:
    build, choice = page.visit.build, own_values(page.visit.values, PageChoice)
    parts = [
        (label, address(build, name, values=choice if name in _TAKING_A_CHOICE else {}), name == part)
        for name, label in _PARTS.items()
    ]
    outdated = (
        ""
        if build.has(HAS_LOADS) or not build.has(HAS_MARKUP)
        else (
            "This version counts script tags only, and misses what deferred scripts and inline code load, such as most "
            "analytics. "
            + build.remedy(f"`crawl-atlas reindex {build.name}` makes one that counts more.", is_a_reindex=True)
        )
    )
    return page.render(f"scripts/{template}.html", title, parts=parts, caveats=caveats, outdated=outdated, **context)
