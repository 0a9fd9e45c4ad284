"""A worker's parts in ingesting a domain graph: fetching a piece, and indexing the whole."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from django.db import transaction

from ingest import storage
from ingest.commoncrawl.domain_graphs import FILES
from ingest.errors import InputError
from ingest.formats.web_graph.domain_index import TABLES, DomainIndex, Stated
from ingest.formats.web_graph.domain_numbers import BadGraphError
from ingest.jobs.attempt import Attempt
from ingest.kinds.domain_graph.held import Held, Piece, Published
from ingest.kinds.domain_graph.plan import stated_or_likely
from ingest.models import Dataset, Shard
from ingest.network.download import Download
from ingest.network.patience import JobPatience
from ingest.sources.source import Source

_CHUNK_BYTES = 2**24


def fetch_piece(attempt: Attempt[Shard]) -> None:
    shard, piece, local = attempt.job, Piece.of(attempt.job), attempt.scratch / "piece"
    held, source = Held.by(shard.dataset), Source(piece.location)
    expected = next(one for file, one in held.files.items() if held.source(file).location == piece.location)
    download = Download(source.url, shard.source, JobPatience(attempt.pause))
    attempt.report(bytes_read=0, bytes_total=piece.stop - piece.start)
    with local.open("wb") as file, closing(download.chunks(piece.start, piece.stop)) as chunks:
        for chunk in chunks:
            if Published(download.size or 0, download.validator) != expected:
                raise InputError(f"{shard.source} has changed on the server. Trying again fetches the file anew.")
            file.write(chunk)
            attempt.report(bytes_read=file.tell())

    Dataset.objects.filter(pk=shard.dataset_id).update(may_have_spare_tables=True)
    stored = attempt.store(local, shard.dataset.pages_folder)
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=shard.dataset_id)
        with attempt.finishing(page_table=stored):
            dataset.revise()


def index_pieces(dataset: Dataset, attempt: Attempt[Any]) -> None:
    """The tables take the place of the pieces. A file that is at fault fails whole, so that a retry fetches it anew."""
    held, handled = Held.by(dataset), 0
    size, total = held.release.stats.domain, DomainIndex.work(*stated_or_likely(held))

    def report(work: int) -> None:
        nonlocal handled
        attempt.report(made=min((handled := handled + work) / total, 1))

    files = {file: _bytes_of(list(held.shards(dataset, file).values_list("page_table", flat=True))) for file in FILES}
    (folder := attempt.scratch / "graph").mkdir()
    try:
        DomainIndex(files, Stated(size.nodes, size.arcs), folder, report).write()
    except BadGraphError as error:
        with transaction.atomic():
            dataset.update(may_have_spare_tables=True)
            with attempt.committing():
                for file in error.files:
                    held.shards(dataset, file).fail(f"the file of {error}")  # type: ignore[attr-defined]
        advice = f"Trying again fetches only its {' and '.join(error.files)} anew."
        raise InputError(f"{held.release.id} is no whole graph, since its file of {error}. {advice}") from None

    dataset.update(may_have_spare_tables=True)
    held.tables = {name: attempt.store(folder / f"{name}.parquet", dataset.pages_folder) for name in TABLES}
    with transaction.atomic():
        held.store(dataset)
        with attempt.committing():
            dataset.shards.update(page_table="")


def _bytes_of(pieces: list[str]) -> Iterator[bytes]:
    for piece in pieces:
        with storage.reading(piece) as file:
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")
