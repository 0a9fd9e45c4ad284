"""A worker's part in ingesting a web graph: one of its parts becomes one table."""

from contextlib import closing

from django.db import transaction

from ingest.datasets.shard_results import counting_bytes
from ingest.errors import InputError
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.hosts.urls import SUFFIX_LIST_VERSION
from ingest.formats.web_graph.parts import write_edges, write_vertices
from ingest.jobs.attempt import Attempt
from ingest.models import Dataset, Shard
from ingest.network.patience import JobPatience
from ingest.sources.source import Source


def holds_edges(path: str) -> bool:
    return "/edges/" in path


def read_graph_part(attempt: Attempt[Shard]) -> None:
    """A damaged part fails whole: what came before the damage would be no fair sample of anything."""
    shard, table = attempt.job, attempt.scratch / "graph.parquet"
    source, write = Source(shard.location), write_edges if holds_edges(shard.source) else write_vertices
    attempt.report(bytes_read=0)
    try:
        with closing(source.chunks(JobPatience(attempt.pause))) as chunks:
            write(counting_bytes(chunks, source, attempt), table)
    except UnusableFileError as error:
        raise InputError(f"{shard.source} {error}.") from None

    Dataset.objects.filter(pk=shard.dataset_id).update(may_have_spare_tables=True)
    stored = attempt.store(table, shard.dataset.pages_folder)
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=shard.dataset_id)
        with attempt.finishing(page_table=stored, suffix_list=SUFFIX_LIST_VERSION):
            dataset.revise()
