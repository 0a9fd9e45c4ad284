"""Each task imports its work when it runs, so that a process which only sends messages starts quickly."""

from celery import shared_task

from ingest.jobs.attempt import Attempt, perform
from ingest.models import DirectoryPart, Shard, SiteChoice


@shared_task
def read_shard(pk: int) -> None:
    perform(Shard, pk, _read_by_kind)


def _read_by_kind(attempt: Attempt[Shard]) -> None:
    if attempt.job.dataset.is_web_graph:
        from ingest.datasets import graph_reader

        graph_reader.read_graph_part(attempt)
    elif attempt.job.dataset.is_of_chosen_sites:
        from ingest.datasets import site_reader

        site_reader.read_sites(attempt)
    else:
        from ingest.datasets import shard_reader

        shard_reader.read_shard(attempt)


@shared_task
def read_directory_part(pk: int) -> None:
    from ingest.commoncrawl import columnar_index

    perform(DirectoryPart, pk, columnar_index.read_part)


@shared_task
def choose_sites(pk: int) -> None:
    from ingest.datasets import site_choice

    perform(SiteChoice, pk, site_choice.choose_sites)
