"""How the work on a dataset stands, alone or in a series, for commands and the admin."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from django.db.models import Count, Q, QuerySet
from django.template.defaultfilters import capfirst
from django.urls import reverse

from ingest.datasets.progress import Progress, measure_progress
from ingest.formats.dataset_names import MAX_DATASETS
from ingest.jobs.model import ACTIVE, State
from ingest.kinds.interface import Kind
from ingest.kinds.registry import kind_of
from ingest.models import Dataset, DirectoryPart
from ingest.models.shards import UNREAD
from ingest.recipes.relations import SHARDS
from studies.models import Build
from studies.tables.formatting import counted, sentences
from studies.versions import current_builds
from studies.versions.schedule import is_awaiting_index

FINISHED = "Finished."


class Work(NamedTuple):
    dataset: Dataset
    progress: Progress
    parts: dict[str, int]  # of a directory that it waits for
    build: Build | None
    is_busy: bool
    outcome: str

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        # Each step's work is queued as the one before it ends, so in this order none is missed.
        parts = awaited_parts(dataset).aggregate(
            total=Count("pk"),
            failed=Count("pk", filter=Q(state=State.FAILED)),
            done=Count("pk", filter=Q(state=State.DONE)),
            active=Count("pk", filter=Q(state__in=ACTIVE)),
        )
        is_preparing, progress = (kind := kind_of(dataset)).preparation.active().exists(), measure_progress(dataset)
        dataset.refresh_from_db(fields=["revision"])
        is_busy = bool(parts["active"] or is_preparing or progress.active or is_awaiting_index(dataset))
        build = builds_of(dataset).order_by("pk").last()
        return cls(dataset, progress, parts, build, is_busy, _outcome(kind, progress, build, is_busy=is_busy))

    @property
    def share(self) -> float:
        """Of its work, what is behind it. Counting takes the last tenth."""
        done, total = self.progress.completed, self.progress.total
        if SHARDS not in kind_of(self.dataset).gives:  # all that it reads is its directory
            done, total = (self.parts["done"], self.parts["total"]) if self.parts["total"] else (1, 1)
        return 0.9 * done / max(1, total) if self.is_busy else 1

    @property
    def remark(self) -> str:
        """What a row of a series says after the outcome."""
        kind, parts = kind_of(self.dataset), self.parts
        if parts["active"]:
            return f"Of its directory, {parts['done']:,} of {counted(parts['total'], 'part')} are read."
        if job := kind.preparation.exclude(state=State.DONE).first():
            return f"{kind.words.preparing.under_way}." if job.is_active else capfirst(job.reason)
        return "" if self.is_busy else sentences(*kind.status(current_builds).faults)


def held_up(members: Sequence[Work]) -> Dataset | None:
    """The newest that is at work, since the others may be waiting for its sites."""
    return next((one.dataset for one in reversed(members) if one.is_busy), None)


def trend_address(datasets: Sequence[Dataset]) -> str:
    """Of those that have figures, which are oldest first. Empty if they are fewer than two."""
    names = [one.name for one in datasets if builds_of(one).filter(state=State.DONE).exists()][-MAX_DATASETS:]
    return f"{reverse('compare', args=names[-1:])}?with={','.join(names[:-1])}" if names[1:] else ""


def awaited_parts(dataset: Dataset) -> QuerySet[DirectoryPart]:
    return DirectoryPart.objects.filter(directory__waiting_datasets=dataset)


def builds_of(dataset: Dataset) -> QuerySet[Build]:
    return dataset.builds.filter(revision__gte=dataset.emptied_at_revision)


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
    return _of_files(kind, progress) or ("The index could not be built." if build and not build.number else FINISHED)


def _of_files(kind: Kind, progress: Progress) -> str:
    """Empty if every one was read whole."""
    faults = [f"{count:,} {state}" for state in (*UNREAD, State.DAMAGED) if (count := progress.shards[state])]
    if not faults:
        return ""
    word = "Cancelled" if progress.shards[State.CANCELLED] else "Incomplete" if progress.read else "Failed"
    return f"{word}: of {counted(progress.total, kind.words.unit, kind.words.units)}, {', '.join(faults)}."
