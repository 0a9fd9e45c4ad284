"""How the work on a dataset stands, alone or in a series, for commands and the admin."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from django.db.models import Count, Q, QuerySet
from django.template.defaultfilters import capfirst
from django.urls import reverse

from ingest.datasets.progress import Progress, measure_progress
from ingest.formats.dataset_names import MAX_DATASETS
from ingest.jobs.model import ACTIVE, Job, State
from ingest.kinds.interface import Action, Kind, Status
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from ingest.models.shards import DUPLICATE, UNREAD
from ingest.recipes.relations import SHARDS
from studies.models import Build
from studies.tables.formatting import counted, sentences
from studies.versions import current_builds
from studies.versions.schedule import is_awaiting_index

FINISHED = "Finished."
LABELS = {
    "resume": "Resume",
    "pause": "Pause",
    "cancel": "Cancel",
    "retry_failed": "Retry",
    "retry_damaged": "Read the damaged files again",
}

_REASONS_OF_A_KIND = 10


class Work(NamedTuple):
    dataset: Dataset
    progress: Progress
    parts: dict[str, int]  # of a directory that it waits for
    build: Build | None
    is_busy: bool
    preparation: Job | None  # unless it is done
    faults: Sequence[str]  # those that only its kind knows of, once it is at rest

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        # Each step's work is queued as the one before it ends, so in this order none is missed.
        parts = dataset.awaited_parts().aggregate(
            total=Count("pk"),
            failed=Count("pk", filter=Q(state=State.FAILED)),
            done=Count("pk", filter=Q(state=State.DONE)),
            active=Count("pk", filter=Q(state__in=ACTIVE)),
        )
        preparation = (kind := kind_of(dataset)).preparation.exclude(state=State.DONE).first()
        is_preparing, progress = preparation and preparation.is_active, measure_progress(dataset)
        dataset.refresh_from_db()
        is_busy = bool(parts["active"] or is_preparing or progress.active or is_awaiting_index(dataset))
        build = builds_of(dataset).order_by("pk").last()
        status = Status() if is_busy else kind.status(current_builds)
        return cls(dataset, progress, parts, build, is_busy, preparation, [*status.faults, *status.gaps])

    @property
    def outcome(self) -> str:
        """It is finished only if all that it asked for was read and counted."""
        if self.dataset.paused and (self.progress.active or self.parts["active"]):
            return "Paused."
        if self.progress.active:
            return "Reading."
        if self.is_busy:
            return "Working."
        shortfalls = sentences(
            "Stopped." * bool(self.preparation),
            _of_files(kind_of(self.dataset), self.progress),
            "The directory is incomplete." * self.dataset.lacks_directory,
        )
        return shortfalls or self._of_counting() or ("Incomplete." if self.faults else FINISHED)

    @property
    def has_fallen_short(self) -> bool:
        return not self.is_busy and self.outcome != FINISHED

    def _of_counting(self) -> str:
        """Empty if it has a version of all that it holds."""
        build = self.build
        if build and build.state == State.FAILED:
            return "The index could not be built."
        if build and build.state == State.CANCELLED:
            return "The counting was cancelled."
        is_counted = build and build.number and build.revision == self.dataset.revision
        return "Not counted." * bool(kind_of(self.dataset).words.resumed_by and not is_counted)

    @property
    def controls(self) -> dict[str, str]:
        """The buttons that steer it now, with their labels."""
        dataset, shards, refusals = self.dataset, self.progress.shards, kind_of(self.dataset).refusals
        has_unread = self.parts["failed"] or any(shards[state] for state in UNREAD)
        is_reading = self.progress.active or self.parts["active"] or (self.preparation and self.preparation.is_active)
        has_ended_short = not self.is_busy and (
            self.preparation or dataset.lacks_directory or self.faults or self._of_counting()
        )
        is_offered = {
            "resume": dataset.paused,
            "pause": not dataset.paused and is_reading,
            "cancel": self.is_busy,
            "retry_failed": Action.RETRY not in refusals and (has_unread or has_ended_short),
            "retry_damaged": Action.REREAD not in refusals and shards[State.DAMAGED] and not self.progress.active,
        }
        return {control: label for control, label in LABELS.items() if is_offered[control]}

    @property
    def reasons(self) -> list[str]:
        """Why files were not read, or do not count. They are for staff, since they name folders."""
        shards, kind = self.dataset.shards.order_by("source"), kind_of(self.dataset)
        parts = self.dataset.awaited_parts().filter(state=State.FAILED).order_by("pk")
        lines = [*self.faults, *(part.explanation for part in parts[:_REASONS_OF_A_KIND])]
        for states in ([State.FAILED, State.DAMAGED], [DUPLICATE]):
            for shard in shards.filter(state__in=states)[:_REASONS_OF_A_KIND]:
                lines.append(sentences(shard.explanation, shard.folder and f"It is in {shard.folder}."))
        if self.has_fallen_short and Action.RETRY in kind.refusals:
            lines.append(kind.refusals[Action.RETRY])
        return list(dict.fromkeys(lines))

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
        if job := self.preparation:
            return f"{kind.words.preparing.under_way}." if job.is_active else capfirst(job.reason)
        if not self.has_fallen_short:
            return ""
        return sentences(*self.reasons[:2]) or (capfirst(self.build.reason) if self.build else "")


def held_up(members: Sequence[Work]) -> Dataset | None:
    """The newest that is at work, since the others may be waiting for its sites."""
    return next((one.dataset for one in reversed(members) if one.is_busy), None)


def trend_address(datasets: Sequence[Dataset]) -> str:
    """Of those that have figures, which are oldest first. Empty if they are fewer than two."""
    names = [one.name for one in datasets if builds_of(one).filter(state=State.DONE).exists()][-MAX_DATASETS:]
    return f"{reverse('compare', args=names[-1:])}?with={','.join(names[:-1])}" if names[1:] else ""


def builds_of(dataset: Dataset) -> QuerySet[Build]:
    return dataset.builds.filter(revision__gte=dataset.emptied_at_revision)


def _of_files(kind: Kind, progress: Progress) -> str:
    """Empty if every one was read whole."""
    faults = [f"{count:,} {state}" for state in (*UNREAD, State.DAMAGED) if (count := progress.shards[state])]
    if not faults:
        return ""
    word = "Cancelled" if progress.shards[State.CANCELLED] else "Incomplete" if progress.read else "Failed"
    return f"{word}: of {counted(progress.total, kind.words.unit, kind.words.units)}, {', '.join(faults)}."
