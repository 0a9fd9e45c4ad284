"""What an attempt at a shard reports while it reads, and commits when it has read."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ingest import storage
from ingest.datasets.copies import recounting
from ingest.datasets.unmarked_copies import lend_marks
from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.models import Dataset, Shard
from ingest.models.shards import READ
from ingest.reading.page import PAGE_TABLE_VERSION, Page
from ingest.reading.page_table import count_rows
from ingest.reading.urls import SUFFIX_LIST_VERSION
from ingest.sources.source import Source

_READER = ("page_table_version", "suffix_list")  # the fields of a shard that say how it was read
_RESULT = ("page_table", "pages", "revisits", "skipped", "damage", *_READER)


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
    with recounting(shard.dataset_id, [shard, earlier] if earlier else [shard]):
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
