"""Each task imports its work when it runs, so that a process which only sends messages starts quickly."""

from celery import shared_task

from ingest.jobs.attempt import perform
from ingest.models import DirectoryPart, Shard


@shared_task
def read_shard(pk: int) -> None:
    from ingest.datasets import shard_reader

    perform(Shard, pk, shard_reader.read_shard)


@shared_task
def read_directory_part(pk: int) -> None:
    from ingest.commoncrawl import columnar_index

    perform(DirectoryPart, pk, columnar_index.read_part)
