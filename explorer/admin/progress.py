"""How the work of a dataset stands, or of a series, for its page in the admin."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from django.db.models import QuerySet

from explorer.fleet.status import why_waiting
from explorer.fleet.work import FINISHED, Work, awaited_parts, builds_of, held_up, trend_address
from explorer.models import Worker
from ingest.commoncrawl.columnar_index import DirectoryCost
from ingest.jobs.model import State
from ingest.kinds.crawl_series import series_of
from ingest.kinds.registry import kind_of
from ingest.models import Dataset, DirectoryPart, Shard
from ingest.models.shards import DUPLICATE
from studies.builds.errors import LostFileError, NotInDataError, explaining_outage
from studies.pages.addresses import address
from studies.pages.declaration import all_tabs
from studies.tables.formatting import listed
from studies.versions import current_builds
from studies.versions.access import open_build

_REMARKS_OF_A_KIND = 10


def describe_series(datasets: Sequence[Dataset]) -> dict[str, object]:
    members = list(map(Work.of, datasets))
    finished = sum(one.outcome == FINISHED and not one.remark for one in members)
    waiting, is_paused = held_up(members), any(one.paused for one in datasets)
    word = "Paused" if is_paused and waiting else "Working" if waiting else "Incomplete"
    private = [one.name for one in datasets if not one.public]
    offered = {
        ("resume", "Resume"): is_paused,
        ("pause", "Pause"): waiting and not is_paused,
        ("cancel", "Cancel"): waiting,
        ("retry_failed", "Retry"): not waiting and finished < len(members),
        ("publish", "Make public"): private,
        ("make_private", "Make private"): len(private) < len(datasets),
    }
    but_some = f", but only staff see {listed(private)}" if private else ""
    return {
        "members": members,
        "newest": datasets[-1],
        "kind": kind_of(datasets[-1]),
        "share": sum(one.share for one in members) / len(members),
        "outcome": FINISHED if finished == len(members) else f"{word}: {finished} of {len(members)} crawls finished.",
        "is_finished": finished == len(members),
        "is_busy": bool(waiting),
        "obstacle": why_waiting(waiting) if waiting and not is_paused else "",
        "result_url": trend_address(datasets),
        "audience": "staff only" if len(private) == len(datasets) else f"everyone{but_some}",
        "controls": dict(control for control, is_offered in offered.items() if is_offered),
    }


def describe_progress(dataset: Dataset) -> dict[str, object]:
    kind, (_, progress, parts, build, is_busy, outcome) = kind_of(dataset), Work.of(dataset)
    remarkable: list[QuerySet[DirectoryPart] | QuerySet[Shard]] = [
        awaited_parts(dataset).filter(state=State.FAILED).order_by("pk"),
        dataset.shards.filter(state__in=[State.FAILED, State.DAMAGED]).order_by("source"),
        dataset.shards.filter(state=DUPLICATE).order_by("source"),
    ]
    return {
        "dataset": dataset,
        "series": series_of(dataset),
        "progress": progress,
        "bar": {"value": progress.read + parts["done"], "max": progress.total + parts["total"]},
        "build": build,
        "result_url": _first_chart(dataset) if builds_of(dataset).filter(state=State.DONE).exists() else "",
        "outcome": outcome,
        "is_finished": outcome == FINISHED,
        "parts": dataset.next_directory and parts,
        "kind": kind,
        "status": kind.status(current_builds),
        "preparation": kind.preparation.first(),
        "withheld": _withheld_versions(dataset),
        "is_busy": is_busy,
        "workers": Worker.alive().count(),
        "obstacle": why_waiting(dataset) if is_busy else "",
        "remarks": [job for jobs in remarkable for job in jobs[:_REMARKS_OF_A_KIND]],
        "directory_cost": DirectoryCost(),
    }


def _withheld_versions(dataset: Dataset) -> list[int | None]:
    withheld = dataset.builds.filter(dataset__public=True, withheld=True, state=State.DONE, provisional=False)
    return list(withheld.order_by("number").values_list("number", flat=True))


def _first_chart(dataset: Dataset) -> str:
    """The address of a page that has something to draw, or else of the overview, which says why none has."""
    build, route = open_build(dataset.name, sees_private=True), "dataset"
    with suppress(NotInDataError, LostFileError), explaining_outage():
        wanted = (tab.route for tab in all_tabs() if tab.is_wanted(build))
        route = next(chain(wanted, (tab.route for tab in all_tabs() if tab.has_chart(build))), route)
    return address(build, route)
