"""When a dataset gets a new build, and when a provisional one goes."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from ingest import storage
from ingest.jobs.model import ACTIVE, FINISHED, State
from ingest.kinds.registry import kind_of
from ingest.models import Dataset, Shard
from studies.models import Build


def current_build(dataset: Dataset) -> Build | None:
    """The numbered build of the dataset as it now is, in whatever state."""
    return dataset.builds.filter(revision=dataset.revision, provisional=False).order_by("pk").last()


def is_awaiting_index(dataset: Dataset) -> bool:
    if (kind := kind_of(dataset)).preparation.active().exists() and not kind.is_settled():
        return True
    build = current_build(dataset)
    return build.is_active if build else kind.has_input()


def start_due_builds() -> None:
    builds = Build.objects.filter(dataset=OuterRef("pk"))
    up_to_date = Exists(builds.filter(revision=OuterRef("revision"), provisional=False))
    busy = Exists(builds.filter(state__in=ACTIVE))
    # Or every sweep would look at each dataset whose files all failed or were removed.
    shards = Shard.objects.filter(dataset=OuterRef("pk"))
    is_an_import = ~Exists(shards) & ~Q(particulars={})
    may_have_input = Exists(shards.filter(state__in=FINISHED)) | is_an_import
    for dataset in Dataset.objects.filter(~up_to_date, ~busy, may_have_input, revision__gt=0):
        settled = (kind := kind_of(dataset)).is_settled()
        if (settled or _is_worth_a_preview(dataset)) and kind.has_input():
            # The constraint keeps out a second build, should two sweeps overlap.
            with suppress(IntegrityError), transaction.atomic():
                dataset.builds.create(revision=dataset.revision, provisional=not settled)


def _is_worth_a_preview(dataset: Dataset) -> bool:
    """The shards have doubled, and not so quickly that the real build is moments away."""
    finished = dataset.shards.filter(state__in=FINISHED)
    latest = dataset.builds.order_by("pk").last()
    if latest and latest.revision == dataset.revision:
        return False
    indexed = latest.shard_count if latest else 0
    return finished.count() >= max(1, 2 * indexed) and (
        finished.filter(finished_at__lt=timezone.now() - _preview_delay()).count() > indexed
    )


def remove_superseded_builds() -> None:
    # The delay lets requests that chose the old build finish with it.
    successors = Build.objects.filter(
        dataset=OuterRef("dataset"),
        pk__gt=OuterRef("pk"),
        state=State.DONE,
        finished_at__lt=timezone.now() - _preview_delay(),
    )
    for build in Build.objects.filter(Exists(successors), provisional=True):
        if build.folder:
            storage.remove(build.folder)
        build.delete()


def _preview_delay() -> timedelta:
    return timedelta(seconds=settings.ATLAS_LEASE_SECONDS / 4)
