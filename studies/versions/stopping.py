"""Cancelling a dataset's work, and going on with it, in the same way for every kind."""

from django.db import transaction

from ingest.commoncrawl.columnar_index import attach_crawl_directory, part_locations
from ingest.jobs.model import State
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.kinds.requests import Plan
from ingest.models import Dataset
from studies.versions.changes import asking_for, make_plan
from studies.versions.schedule import current_build, is_awaiting_index


def cancel(dataset: Dataset) -> None:
    """What was read by then is still counted. If counting is all that is left, that is what stops."""
    with transaction.atomic():
        dataset.lock()
        if not dataset.cancel():
            dataset.builds.all().cancel()
            if is_awaiting_index(dataset):  # or the sweep would start one
                dataset.builds.create(revision=dataset.revision, state=State.CANCELLED)


def retry(*datasets: Dataset) -> None:
    """In one transaction, or in a series a choice of sites could start before the one that it follows."""
    steps = [(dataset, *_prepare(dataset)) for dataset in datasets]
    with transaction.atomic():
        for dataset, plan, crawl in steps:
            dataset.lock()
            if plan:
                plan.queue(dataset)
            if crawl:
                attach_crawl_directory(dataset, asking_for(dataset.name).catalogue, crawl)
            dataset.retry_failed()
            count_again_if_stopped(dataset)


def count_again_if_stopped(dataset: Dataset) -> None:
    if (build := current_build(dataset)) and build.state in (State.FAILED, State.CANCELLED):
        dataset.revise()


def _prepare(dataset: Dataset) -> tuple[Plan | None, str]:
    """Its request's plan, and the crawl of a directory that it lacks. No transaction may wait on a server."""
    (kind := kind_of(dataset)).check(Action.RETRY)
    asking, plan = asking_for(dataset.name, notify=lambda _: None), None
    if kind.is_retried_by_request:
        (plan := make_plan(kind.request.of(dataset), asking)).fetch()
    if crawl := dataset.next_directory.crawl if dataset.next_directory else dataset.stopped_directory:
        part_locations(asking.catalogue, crawl)
    return plan, crawl
