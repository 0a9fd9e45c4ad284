"""A worker's part in ingestion: one archive becomes one page table."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import lru_cache

from ingest import storage
from ingest.errors import InputError, TemporaryError
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import FINISHED, State
from ingest.language_model import find_model
from ingest.models import Dataset, Shard
from ingest.reading.archive import Archive, ArchiveKind
from ingest.reading.full_pages import PageReader
from ingest.reading.page import Page
from ingest.reading.page_table import write_page_table
from ingest.reading.records import UnusableFileError
from ingest.reading.sandbox import ParserLostError
from ingest.reading.urls import SUFFIX_LIST_VERSION
from ingest.sources import Source


def read_shard(attempt: Attempt[Shard]) -> None:
    shard = attempt.job
    source = Source(shard.location)
    table = attempt.scratch / "pages.parquet"
    digest = hashlib.sha256()
    attempt.report(pages=0, bytes_read=0)
    try:
        with closing(source.chunks(attempt.pause)) as chunks:
            archive = Archive(_counting_bytes(chunks, source, digest.update, attempt))
            pages = archive.pages(_reader_for(shard, archive.kind))
            write_page_table(_counting_pages(pages, attempt), table)
    except UnusableFileError as error:
        raise InputError(f"{shard.source} {error}.") from None
    except ParserLostError as error:
        raise TemporaryError(str(error)) from None

    stored = attempt.store(table, f"{shard.dataset.folder}/pages")
    state = State.DAMAGED if archive.damage else State.DONE
    reason = archive.damage and f"{shard.source} is damaged: {archive.damage}."
    result = {"page_table": stored, "skipped": archive.skipped, "suffix_list": SUFFIX_LIST_VERSION}
    with attempt.finishing(state, reason, sha256=digest.hexdigest(), **result):
        dataset = Dataset.objects.select_for_update().get(pk=shard.dataset_id)  # shards finish in turn
        twins = dataset.shards.filter(source=shard.source, sha256=digest.hexdigest(), state__in=FINISHED)
        # The same name and bytes are the same file, even from a copied folder or a newly signed URL.
        if is_twin := twins.exclude(pk=shard.pk).exists():
            twins.filter(pk=shard.pk).delete()
        else:
            dataset.revise()
    if is_twin:
        storage.remove(stored)


def _reader_for(shard: Shard, kind: ArchiveKind | None) -> PageReader:
    if kind:
        try:
            shard.dataset.adopt_kind(kind)
        except InputError as error:
            raise InputError(f"{shard.source} does not fit: {error}") from None
    if kind != ArchiveKind.FULL or shard.dataset.detector != Dataset.Detector.FASTTEXT:
        return _reader(Dataset.Detector.CLD2, "")
    try:
        model = find_model()
    except InputError:  # its message names a local path
        raise TemporaryError("the worker cannot get the language model") from None
    if model.digest != shard.dataset.model_digest:
        raise InputError(f"{shard.source} was not read: the worker's language model is not the dataset's.")
    return _reader(Dataset.Detector.FASTTEXT, str(model.path))


@lru_cache(maxsize=1)
def _reader(detector: str, model_path: str) -> PageReader:
    """Kept from shard to shard. It starts its parser on first use, which ends when its pipe closes."""
    return PageReader(detector, model_path)


def _counting_bytes(
    chunks: Iterable[bytes], source: Source, tally: Callable[[bytes], None], attempt: Attempt[Shard]
) -> Iterator[bytes]:
    total = 0
    for chunk in chunks:
        total += len(chunk)
        tally(chunk)
        attempt.report(bytes_read=total, bytes_total=source.size)
        yield chunk


def _counting_pages(pages: Iterable[Page], attempt: Attempt[Shard]) -> Iterator[Page]:
    for count, page in enumerate(pages, start=1):
        attempt.report(pages=count)
        yield page
