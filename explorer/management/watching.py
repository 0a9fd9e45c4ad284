"""Waiting for jobs at the command line, with a progress bar."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from explorer.fleet.status import servers_out_of_reach, why_waiting
from explorer.fleet.work import Work, held_up
from ingest.datasets.progress import measure_progress
from ingest.errors import InputError
from ingest.jobs.interruptions import describe_interruption, despite_interruptions
from ingest.jobs.model import ACTIVE, State
from ingest.kinds.registry import kind_of
from ingest.models import Dataset, Directory
from ingest.network.servers import familiar_name
from studies.builds.runs import read_run
from studies.crawl.findings import why_no_pages
from studies.models import WITHDRAWN, ScalingRun
from studies.tables.description import describe_contents
from studies.tables.formatting import counted, sentences
from studies.versions.access import open_build
from studies.versions.schedule import current_build, is_awaiting_index

_FAILURES_LISTED = 20
_POLL_SECONDS, _LONG_POLL_SECONDS = 0.2, 1.0
_QUIET_TIME = timedelta(seconds=5)  # workers take a moment to appear


class Reading(NamedTuple):
    completed: float
    total: int | None
    detail: str
    is_over: bool
    held_up: Dataset | None = None  # of several, the one to explain a wait by


class _Commentary:
    """Says why the work waits, each time that changes."""

    def __init__(self, downloads: bool) -> None:
        self.console = Console(stderr=True)
        self._downloads = downloads
        self._started = timezone.now()
        self._in_touch_since: datetime | None = None  # with the database
        self._told = ""

    def update(self, dataset: Dataset) -> None:
        self._in_touch_since = self._in_touch_since or timezone.now()
        if timezone.now() - self._in_touch_since < _QUIET_TIME:
            return
        if self._downloads and (servers := servers_out_of_reach(dataset, self._started)):
            names = " and ".join(map(familiar_name, servers))
            raise InputError(f"{names} cannot be reached. Are you offline? The work stays queued, so run this again.")
        self._tell(why_waiting(dataset, is_reading=self._downloads))

    def note_interruption(self, reason: str) -> None:
        self._in_touch_since = None
        self._tell(describe_interruption(reason))

    def _tell(self, obstacle: str) -> None:
        if obstacle and obstacle != self._told:
            self.console.print(obstacle, markup=False, soft_wrap=True)
        self._told = obstacle


def _refresh(row: Dataset | ScalingRun, name: str) -> None:
    try:
        row.refresh_from_db()
    except row.DoesNotExist:
        raise InputError(f"{name} was deleted.") from None


def _watch(label: str, read: Callable[[], Reading], dataset: Dataset, downloads: bool = False) -> None:
    commentary, started = _Commentary(downloads), time.monotonic()

    def look() -> tuple[Reading, float]:
        began = time.monotonic()
        _refresh(dataset, dataset.name)
        if not (reading := read()).is_over:
            commentary.update(reading.held_up or dataset)
        return reading, time.monotonic() - began

    columns = TextColumn(label), BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=commentary.console, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        while True:
            reading, seconds = despite_interruptions(look, commentary.note_interruption)
            bar.update(task, completed=reading.completed, total=reading.total, description=reading.detail)
            if reading.is_over:
                return
            # Looking takes time from the workers, the more for a large dataset, and a long wait is in no hurry.
            time.sleep(max(_POLL_SECONDS, 10 * seconds, min((time.monotonic() - started) / 20, _LONG_POLL_SECONDS)))


def resuming(dataset: Dataset) -> str:
    """The command that fetches the rest of a dataset that counts only when it is whole. Empty for any other."""
    options = kind_of(dataset).words.resumed_by
    return options and f"`crawl-atlas ingest {dataset} {options}`"


def wait_for_shards(dataset: Dataset) -> None:
    kind = kind_of(dataset)

    def read() -> Reading:
        progress = measure_progress(dataset)
        detail = f"{progress.total - progress.active:,}/{progress.total:,} {kind.words.units}, "
        detail += f"{counted(progress.pages, 'page')}, " if kind.has_pages else ""
        detail += filesizeformat(progress.bytes_read) + (f", {progress.time_left} left" if progress.time_left else "")
        return Reading(progress.completed, progress.total, detail, not progress.active)

    _watch("Reading", read, dataset, downloads=True)


def wait_for_preparation(dataset: Dataset) -> None:
    """For the job that makes its shards, if it has one, with any directory that this needs."""
    if not (kind := kind_of(dataset)).preparation.exists():
        return None

    def awaited_directory() -> Directory | None:
        directory = dataset.next_directory
        return directory if directory and directory.parts.filter(state__in=ACTIVE).exists() else None

    def read() -> Reading:
        job = kind.preparation.get()
        return Reading(not job.is_active, 1, job.reason, not job.is_active or bool(awaited_directory()))

    while True:
        _watch(kind.words.preparing.verb, read, dataset, downloads=True)
        if directory := awaited_directory():
            wait_for_directory(directory, dataset)
        elif not kind.preparation.get().is_active:
            return check_prepared(dataset)


def check_prepared(dataset: Dataset) -> None:
    if job := (kind := kind_of(dataset)).preparation.exclude(state=State.DONE).first():
        raise InputError(f"{kind.words.preparing.failure}: {job.reason or job.state}")


def wait_for_series(datasets: list[Dataset]) -> None:
    """For all the work of all of them, under one bar."""

    def read() -> Reading:
        for dataset in datasets:
            _refresh(dataset, dataset.name)
        members = list(map(Work.of, datasets))
        busy = [one for one in members if one.is_busy]
        pages, size = sum(one.progress.pages for one in members), sum(one.progress.bytes_read for one in members)
        detail = f"{len(members) - len(busy)}/{len(members)} crawls"
        detail += f", {counted(pages, 'page')}, {filesizeformat(size)}" * bool(pages or size)
        return Reading(sum(one.share for one in members), len(members), detail, not busy, held_up(members))

    _watch("Reading", read, datasets[0], downloads=True)


def wait_for_directory(directory: Directory, dataset: Dataset) -> None:
    def read() -> Reading:
        total, left = directory.parts.count(), directory.parts.filter(state__in=ACTIVE).count()
        return Reading(
            total - left, total, f"{total - left}/{total} parts", not left or bool(dataset.stopped_directory)
        )

    _watch("Directory", read, dataset, downloads=True)
    unread = directory.parts.exclude(state=State.DONE)
    if count := unread.count():
        failures = [part.explanation for part in unread.filter(state=State.FAILED).order_by("pk")[:_FAILURES_LISTED]]
        summary = f"The directory is incomplete, with {counted(count, 'part')} unread. Run this again to resume."
        raise InputError("\n".join([summary, *failures]))


def wait_for_index(dataset: Dataset) -> str:
    """Returns a sentence on what the dataset now holds."""

    def read() -> Reading:
        build, is_over = current_build(dataset), not is_awaiting_index(dataset)
        return Reading(build.made if build else is_over, 1, build.reason if build else "", is_over)

    _watch("Indexing", read, dataset)
    return describe_index(dataset)


def describe_index(dataset: Dataset) -> str:
    if (row := current_build(dataset)) is None:
        if command := resuming(dataset):
            raise InputError(f"{dataset} is not counted while a part or its directory is unread. {command} resumes it.")
        return f"{dataset} has no pages to index."
    if row.state == WITHDRAWN:
        advice = f"`crawl-atlas reindex {dataset}` makes another of its data."
        raise InputError(f"Version {row.number} of {dataset} was withdrawn. {advice}")
    if row.state != State.DONE:
        raise InputError(f"The index of {dataset} could not be built: {row.reason or row.state}")
    build = open_build(dataset.name, row.number, sees_private=True)
    contents = f"{dataset}, version {build.version}: {describe_contents(build)}."
    if build.dataset.public and not build.is_public:
        contents += " Only staff see this version, since it holds what was to be replaced."
    missing = build.manifest.provenance.missing_originals or ""
    if reasons := why_no_pages(build):
        return sentences(contents, reasons, missing)
    return sentences(contents, missing, f"Browse it at /d/{dataset}/.")


def wait_for_study(study: ScalingRun) -> None:
    def read() -> Reading:
        _refresh(study, f"Study {study.pk}")
        run = read_run(study.folder, study.request)
        return Reading(
            run.measured, run.sample_count, f"{run.measured}/{run.sample_count} samples", not study.is_active
        )

    _watch("Studying", read, study.build.dataset)
    if study.state != State.DONE:
        raise InputError(f"Study {study.pk} ended as {study.state}. {study.reason}".strip())
