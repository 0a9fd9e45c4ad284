"""A dataset's overview."""

from collections.abc import Iterator
from contextlib import suppress

from django.http import HttpResponse

from ingest.datasets.progress import measure_progress
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.crawl.findings import describe_repeats, describe_selection, skipped_records, why_no_dates, why_no_pages
from studies.crawl.needs import HAS_LANGUAGES
from studies.crawl.pages.report import what_was_read
from studies.crawl.tables import SELECTION, SHARDS
from studies.pages.addresses import absolute, address
from studies.pages.citation import cite_dataset, terms
from studies.pages.declaration import Card, Pages, Tab, all_pages
from studies.pages.page import PageBuilder, page_route, show_card
from studies.pages.visits import Visit
from studies.tables.description import describe_dates
from studies.tables.formatting import counted
from studies.tables.intervals import interval_caveats
from studies.versions import current_builds
from studies.versions.access import visible_builds
from studies.versions.chosen_lists import all_lists
from studies.versions.schedule import is_awaiting_index

_MOST_SHARDS_LISTED = 5000  # sorting more is too slow for a page that polls; their table still has them


def overview(visit: Visit) -> HttpResponse:
    build, kind, words = visit.build, visit.build.kind, visit.build.kind.words
    page, holds = PageBuilder(visit, "dataset"), words.holds or kind.label
    progress = None if build.pinned else measure_progress(build.dataset)
    columns = [] if kind.has_pages else ["source", "state", "reason"]
    context: dict[str, object] = {
        "progress": progress,
        "latest_build": None if build.pinned else build.dataset.builds.order_by("pk").last(),
        "is_awaiting_index": not build.pinned and is_awaiting_index(build.dataset),
        "is_preparing": not build.pinned and kind.preparation.active().exists(),
        "why_empty": not build.exists and kind.status(current_builds).why_empty,
        "all_shards": progress and counted(progress.total, words.unit, words.units) + words.of,
        "shards": None if progress and progress.total > _MOST_SHARDS_LISTED else page.listing(SHARDS, columns=columns),
    }
    if build.exists:
        stated, found = build.manifest.provenance.lists, list(_cards(build))
        cards = [show_card(visit, card, with_chart=card is found[0]) for card in found]
        builds = visible_builds(build.sees_private).filter(dataset=build.dataset)
        pinned_address = address(build, "dataset", values={"v": build.version})
        context |= {
            "manifest": build.manifest,
            "format": (build.dataset.get_format_display() or "no captures") if kind.has_pages else holds,
            "skipped": skipped_records(build),
            "records": build.facts.get("pages", 0) + sum(build.manifest.skipped.values()),
            "dates": describe_dates(build) or why_no_dates(build),
            "remarks": list(filter(None, [why_no_pages(build), describe_repeats(build)])),
            "versions": builds.exclude(number=None).order_by("-number")[:20],
            "selection": describe_selection(build) if SELECTION.is_in(build) else "",
            "interval_caveats": interval_caveats(build, of_links=build.has(HAS_LANGUAGES)),
            "lists": [(one.title, stated[one.name]) for one in all_lists() if one.title and one.name in stated],
            "cards": cards,
            "terms": terms(build),
            "citation": build.version and cite_dataset(build, absolute(visit.request, pinned_address)),
            "leading_figure": cards[0].figure if cards else None,
        }
    return page.render("crawl/overview.html", build.title, **context)


def _cards(build: OpenBuild) -> Iterator[Card]:
    for make in (make for pages in all_pages() for make in pages.cards):
        with suppress(NotInDataError):
            if card := make(build):
                yield card


PAGES = Pages(
    [page_route("", overview, "dataset", offers_directory=True)], [Tab("Overview", "dataset")], chapters=[what_was_read]
)
