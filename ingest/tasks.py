"""Each task imports its work when it runs, so that a process which only sends messages starts quickly."""

from celery import shared_task

from ingest.jobs.attempt import perform
from ingest.models import DirectoryPart, Shard, SiteChoice


@shared_task
def read_shard(pk: int) -> None:
    from ingest.kinds.registry import kind_of

    perform(Shard, pk, lambda attempt: kind_of(attempt.job.dataset).read_shard(attempt))


@shared_task
def read_directory_part(pk: int) -> None:
    from ingest.commoncrawl import columnar_index

    perform(DirectoryPart, pk, columnar_index.read_part)


@shared_task
def choose_sites(pk: int) -> None:
    from ingest.kinds.sites import drawing

    perform(SiteChoice, pk, drawing.choose_sites)
