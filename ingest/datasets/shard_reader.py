"""A worker's part in ingestion: one archive becomes one page table."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from ingest import storage
from ingest.datasets.copies import copies_of, recounting
from ingest.datasets.language_model import find_model, store_model, stored_model
from ingest.datasets.shards import file_stamp
from ingest.datasets.unmarked_copies import lend_marks
from ingest.errors import InputError, MustWaitError, OutOfPatienceError, TemporaryError
from ingest.jobs.attempt import Attempt
from ingest.models import Dataset, Shard
from ingest.models.shards import READ
from ingest.reading.archive import Archive, ArchiveKind
from ingest.reading.full_pages import PageReader
from ingest.reading.marks import MARK_LENGTH
from ingest.reading.page import PAGE_TABLE_VERSION, Page
from ingest.reading.page_table import count_rows, write_page_table
from ingest.reading.record import UnusableFileError
from ingest.reading.sandbox import ParserLostError
from ingest.reading.urls import SUFFIX_LIST_VERSION
from ingest.sources.network.patience import JobPatience
from ingest.sources.source import Source

_MODEL_WAIT_SECONDS = 10
_READER = ("page_table_version", "suffix_list")  # the fields of a shard that say how it was read
_RESULT = ("page_table", "pages", "revisits", "skipped", "damage", *_READER)


def read_shard(attempt: Attempt[Shard]) -> None:
    shard = attempt.job
    source = Source(shard.location)
    stamp = file_stamp(source)
    table = attempt.scratch / "pages.parquet"
    digest = hashlib.sha256()
    attempt.report(pages=0, bytes_read=0)
    try:
        with closing(source.chunks(JobPatience(attempt.pause))) as chunks:
            counted_chunks = counting_bytes(chunks, source, attempt, digest.update)
            archive = Archive(counted_chunks)
            pages = archive.pages(reader_for(shard, archive.kind))
            write_page_table(counting_pages(pages, attempt), table)
            for _ in counted_chunks:  # past any damage, so that the hash is the whole file's
                pass
    except UnusableFileError as error:
        raise InputError(f"{shard.source} {error}.") from None
    except ParserLostError as error:
        raise TemporaryError(str(error)) from None

    shard.stamp, shard.sha256, shard.damage = stamp, digest.hexdigest(), archive.damage
    shard.marks, shard.opening, shard.skipped = archive.marks.text, archive.marks.text[:MARK_LENGTH], archive.skipped
    shard.members = " ".join(sorted(archive.members.digests))
    commit_reading(attempt, table)


def commit_reading(attempt: Attempt[Shard], table: Path, also: Callable[[], object] = lambda: None) -> None:
    """Stores the page table, with what the attempt's shard now says. `also` runs in the same transaction."""
    shard = attempt.job
    # Before storing, since a worker that is killed after that cannot say so.
    Dataset.objects.filter(pk=shard.dataset_id, may_have_spare_tables=False).update(may_have_spare_tables=True)
    shard.pages, shard.revisits = count_rows(table)
    shard.page_table_version, shard.suffix_list = PAGE_TABLE_VERSION, SUFFIX_LIST_VERSION
    lend_marks(shard, table)
    shard.page_table = attempt.store(table, shard.dataset.pages_folder)

    read = Shard.objects.filter(dataset=shard.dataset_id, state__in=READ)
    same_place = Shard.objects.filter(dataset=shard.dataset_id, location=shard.location).exclude(pk=shard.pk)
    earlier = same_place.filter(state__in=READ).first()
    if earlier and shard.is_damaged_start_of(earlier) and not earlier.is_damaged_start_of(shard):
        raise InputError(f"{shard.source} is now a damaged copy of its own start: {shard.damage}.")
    with recounting(shard.dataset_id, copies_of([shard, earlier] if earlier else [shard])):
        twin = read.filter(sha256=shard.sha256).exclude(page_table="").first()
        kept = twin if twin and _is_as_good(twin, shard) else shard
        same_place.delete()
        with attempt.finishing(sha256=shard.sha256, stamp=shard.stamp, is_repeat=False):
            # Twins share one page table, so that either can count when the other goes.
            read.filter(sha256=shard.sha256).update(
                **{field: getattr(kept, field) for field in _RESULT},
                marks=shard.marks,
                opening=shard.opening,
                members=shard.members,
            )
            also()


def _is_as_good(stored: Shard, fresh: Shard) -> bool:
    """The same bytes were read in the same way before, so keeping that result spares the dataset a new version."""
    same_way = all(getattr(stored, field) == getattr(fresh, field) for field in _READER)
    return same_way and bool(storage.filesystem().exists(storage.address(stored.page_table)))


def reader_for(shard: Shard, kind: ArchiveKind | None) -> PageReader:
    if kind:
        try:
            shard.dataset.adopt_kind(kind)
        except InputError as error:
            raise InputError(f"{shard.source} does not fit: {error}") from None
    if kind != ArchiveKind.FULL or shard.dataset.detector != Dataset.Detector.FASTTEXT:
        return _reader(Dataset.Detector.CLD2, "")
    return _reader(Dataset.Detector.FASTTEXT, str(stored_model(shard.dataset.model_digest) or _own_model(shard)))


def _own_model(shard: Shard) -> Path:
    """Format 1 stored only the digest of a dataset's model. The first worker that has the model stores it."""
    try:
        model = find_model()
    except OutOfPatienceError:
        raise MustWaitError("waiting for the server of the language model", _MODEL_WAIT_SECONDS) from None
    except InputError:  # its message names a local path
        raise TemporaryError("the worker cannot get the language model") from None
    if model.digest != shard.dataset.model_digest:
        raise InputError(f"{shard.source} was not read: the worker's language model is not the dataset's.")
    store_model(model)
    return model.path


@lru_cache(maxsize=1)
def _reader(detector: str, model_path: str) -> PageReader:
    """Kept from shard to shard. It starts its parser on first use, which ends when its pipe closes."""
    return PageReader(detector, model_path)


def counting_bytes(
    chunks: Iterable[bytes], source: Source, attempt: Attempt[Shard], tally: Callable[[bytes], object] = len
) -> Iterator[bytes]:
    total = 0
    for chunk in chunks:
        total += len(chunk)
        tally(chunk)
        attempt.report(bytes_read=total, bytes_total=source.size)
        yield chunk


def counting_pages(pages: Iterable[Page], attempt: Attempt[Shard]) -> Iterator[Page]:
    count = 0
    for page in pages:
        count += page.revisit is None
        attempt.report(pages=count)
        yield page
