"""How a dataset's work stands, for its page in the admin."""

from contextlib import suppress

from django.db.models import Count, Q, QuerySet

from explorer.fleet.status import why_waiting
from explorer.models import Worker
from ingest.commoncrawl.columnar_index import USUAL_PARTS, describe_cost
from ingest.datasets.progress import Progress, measure_progress
from ingest.jobs.model import ACTIVE, State
from ingest.kinds.interface import Kind
from ingest.kinds.registry import kind_of
from ingest.models import Dataset, DirectoryPart, Shard
from ingest.models.shards import DUPLICATE, UNREAD
from studies.builds.errors import LostFileError, NotInDataError, explaining_outage
from studies.models import Build
from studies.pages.addresses import address
from studies.pages.declaration import all_tabs
from studies.tables.formatting import counted
from studies.versions import current_builds
from studies.versions.access import open_build
from studies.versions.schedule import is_awaiting_index

_FINISHED = "Finished."
_REMARKS_OF_A_KIND = 10


def describe_progress(dataset: Dataset) -> dict[str, object]:
    kind, builds = kind_of(dataset), dataset.builds.filter(revision__gte=dataset.emptied_at_revision)
    progress, build = measure_progress(dataset), builds.order_by("pk").last()
    awaited_parts = DirectoryPart.objects.filter(directory__waiting_datasets=dataset)
    parts = awaited_parts.aggregate(
        total=Count("pk"),
        failed=Count("pk", filter=Q(state=State.FAILED)),
        done=Count("pk", filter=Q(state=State.DONE)),
        active=Count("pk", filter=Q(state__in=ACTIVE)),
    )
    is_busy = bool(progress.active or is_awaiting_index(dataset) or parts["active"])
    outcome = _outcome(kind, progress, build, is_busy=is_busy)
    remarkable: list[QuerySet[DirectoryPart] | QuerySet[Shard]] = [
        awaited_parts.filter(state=State.FAILED).order_by("pk"),
        dataset.shards.filter(state__in=[State.FAILED, State.DAMAGED]).order_by("source"),
        dataset.shards.filter(state=DUPLICATE).order_by("source"),
    ]
    return {
        "dataset": dataset,
        "progress": progress,
        "bar": {"value": progress.read + parts["done"], "max": progress.total + parts["total"]},
        "build": build,
        "result_url": _first_chart(dataset) if builds.filter(state=State.DONE).exists() else "",
        "outcome": outcome,
        "is_finished": outcome == _FINISHED,
        "parts": dataset.next_directory and parts,
        "kind": kind,
        "status": kind.status(current_builds),
        "preparation": kind.preparation.first(),
        "withheld": _withheld_versions(dataset),
        "is_busy": is_busy,
        "workers": Worker.alive().count(),
        "obstacle": why_waiting(dataset) if is_busy else "",
        "remarks": [job for jobs in remarkable for job in jobs[:_REMARKS_OF_A_KIND]],
        "directory_cost": describe_cost(USUAL_PARTS),
    }


def _withheld_versions(dataset: Dataset) -> list[int | None]:
    withheld = dataset.builds.filter(dataset__public=True, withheld=True, state=State.DONE, provisional=False)
    return list(withheld.order_by("number").values_list("number", flat=True))


def _first_chart(dataset: Dataset) -> str:
    """The address of a page that has something to draw, or else of the overview, which says why none has."""
    build, route = open_build(dataset.name, sees_private=True), "dataset"
    with suppress(NotInDataError, LostFileError), explaining_outage():
        route = next((tab.route for tab in all_tabs() if tab.has_chart(build)), route)
    return address(build, route)


def _outcome(kind: Kind, progress: Progress, build: Build | None, *, is_busy: bool) -> str:
    dataset = kind.dataset
    if progress.active:
        return "Paused." if dataset.paused else "Reading."
    if is_busy:
        return "Working."
    if kind.preparation.exclude(state=State.DONE).exists():
        return "Stopped."
    if dataset.next_directory:
        return "The directory is incomplete."
    if kind.words.resumed_by and not (build and build.number and build.revision == dataset.revision):
        return "Not counted."
    return _of_files(kind, progress) or ("The index could not be built." if build and not build.number else _FINISHED)


def _of_files(kind: Kind, progress: Progress) -> str:
    """Empty if every one was read whole."""
    faults = [f"{count:,} {state}" for state in (*UNREAD, State.DAMAGED) if (count := progress.shards[state])]
    if not faults:
        return ""
    word = "Cancelled" if progress.shards[State.CANCELLED] else "Incomplete" if progress.read else "Failed"
    return f"{word}: of {counted(progress.total, kind.words.unit, kind.words.units)}, {', '.join(faults)}."
