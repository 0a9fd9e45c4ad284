"""What an attempt at a shard reports while it reads, and commits when it has read."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ingest import storage
from ingest.datasets.copies import counting_each_once, known_by
from ingest.datasets.older_readings import recognise_in_older
from ingest.errors import InputError
from ingest.formats.hosts.urls import SUFFIX_LIST_VERSION
from ingest.formats.page import PAGE_TABLE_VERSION, Page
from ingest.formats.page_table import count_rows
from ingest.jobs.attempt import Attempt
from ingest.models import Dataset, Shard
from ingest.models.shards import READ
from ingest.sources.source import Source

_READER = ("page_table_version", "suffix_list")  # the fields of a shard that say how it was read
_OF_RECORDS = ("contents", "marks", "opening", "sections", "members")
_RESULT = ("page_table", "whole_table", "pages", "revisits", "skipped", "damage", *_OF_RECORDS, *_READER)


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
    shard.whole_table = ""
    recognise_in_older(shard, table)
    shard.page_table = attempt.store(table, shard.dataset.pages_folder)

    read = Shard.objects.filter(dataset=shard.dataset_id, state__in=READ)
    same_place = Shard.objects.filter(dataset=shard.dataset_id, location=shard.location).exclude(pk=shard.pk)
    earlier = same_place.filter(state__in=READ).first()
    if earlier and _is_spoilt(earlier, shard):
        raise InputError(f"{shard.source} is now a damaged copy of itself: {shard.damage}.")
    with counting_each_once(shard.dataset_id, [shard, earlier] if earlier else [shard]):
        # Twins share one page table, so that either can count when the other goes.
        same = read.filter(known_by({shard.sha256, shard.contents} - {""}))
        twins = same.exclude(page_table="").order_by("pk")
        shard.page_table = next((twin.table_of_all for twin in twins if _is_as_good(twin, shard)), shard.page_table)
        same_place.delete()
        with attempt.finishing(sha256=shard.sha256, stamp=shard.stamp, is_repeat=False):
            same.filter(sha256=shard.sha256).update(**{field: getattr(shard, field) for field in _RESULT})
            also()


def _is_spoilt(earlier: Shard, fresh: Shard) -> bool:
    """The file has changed, only to lose some of what it had."""
    if not fresh.damage or fresh.sha256 == earlier.sha256:
        return False
    if fresh.whole.is_start_of(earlier.whole):
        return not earlier.whole.is_damaged_start_of(fresh.whole)
    before = earlier.archives
    has_nothing_new = all(any(map(one.is_start_of, before)) for one in fresh.archives if one.trace)
    return has_nothing_new and fresh.whole.rows < earlier.whole.rows


def _is_as_good(stored: Shard, fresh: Shard) -> bool:
    """The same records were read in the same way before, so keeping that table spares the dataset a new version."""
    same_way = all(getattr(stored, field) == getattr(fresh, field) for field in _READER)
    same_rows = (stored.whole.pages, stored.whole.revisits) == (fresh.pages, fresh.revisits)
    return same_way and same_rows and bool(storage.filesystem().exists(storage.address(stored.table_of_all)))
