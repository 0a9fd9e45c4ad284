"""Adding a dataset's files, reading them again and removing them. Workers find queued rows through the sweep."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from ingest.datasets.changed_files import local_file_looks_changed
from ingest.datasets.copies import counting_each_once
from ingest.formats.page import PAGE_TABLE_VERSION
from ingest.formats.plurals import counted
from ingest.jobs.model import ACTIVE, FINISHED, UNCLAIMED, State
from ingest.models import Dataset, Shard
from ingest.models.shards import READ, UNREAD
from ingest.sources.source import Source

_NAMES_LISTED = 5


def queue_sources(
    dataset: Dataset,
    sources: Iterable[Source],
    notify: Callable[[str], object] = lambda _: None,
    changed_urls: Collection[str] = (),
) -> None:
    """Add what is new, and give what is named again another reading if that could find something else."""
    named = {source.location: source for source in sources}
    known = set(dataset.shards.values_list("location", flat=True))
    unread = dataset.shards.filter(state__in=UNREAD).values_list("pk", "location")
    retried = [pk for pk, location in unread if location in named]
    for start in range(0, len(retried), 500):
        Shard.objects.filter(pk__in=retried[start : start + 500]).restart()

    read = dataset.shards.filter(state__in=READ).defer("marks", "sections").order_by("source")
    local = read.filter(location__startswith="/")
    changed = [shard for shard in local if shard.location in named and local_file_looks_changed(shard)]
    changed += [shard for shard in read if shard.location in changed_urls] if changed_urls else []
    # Damage may have come on the way, and with no stamp only reading a file shows whether it was mended.
    unsure = read.filter(Q(stamp="") | ~Q(location__startswith="/"), state=State.DAMAGED)
    damaged = [shard for shard in unsure if shard.location in named]
    read_again(dict.fromkeys(changed + damaged))
    if changed:
        more = len(changed) - _NAMES_LISTED
        names = ", ".join(shard.source for shard in changed[:_NAMES_LISTED]) + (f" and {more:,} more" * (more > 0))
        notify(f"Modified since the last reading, and now read again: {names}.")
    busy = set(dataset.shards.filter(state__in=ACTIVE).values_list("location", flat=True))
    if kept := len(known.intersection(named) - busy):
        notify(f"Read already, and not read again: {counted(kept, 'file')}.")
    _insert_shards(dataset, [source for location, source in named.items() if location not in known])


def read_again(shards: Iterable[Shard]) -> None:
    """Queue a repeat of each. A shard counts as before until its repeat succeeds and takes its place."""
    repeats = (
        Shard(dataset_id=one.dataset_id, location=one.location, source=one.source, position=position, is_repeat=True)
        for position, one in enumerate(shards)
    )
    Shard.objects.bulk_create(
        repeats,
        batch_size=500,
        # One that is there already may have failed, or be halfway through bytes that have changed since.
        update_conflicts=True,
        unique_fields=["dataset", "location", "is_repeat"],
        update_fields=["state", "reason", "attempts", "not_before", *UNCLAIMED],
    )


def outdated_shards(dataset: Dataset) -> QuerySet[Shard]:
    return dataset.shards.filter(state__in=FINISHED, page_table_version__lt=PAGE_TABLE_VERSION)


def delete_shards(shards: QuerySet[Shard]) -> int:
    """The next index leaves them out, unless a copy remains. Numbered versions keep their figures."""
    removed = 0
    for dataset_id in set(shards.values_list("dataset", flat=True)):
        with counting_each_once(dataset_id):
            chosen = shards.filter(dataset=dataset_id)
            originals = chosen.filter(is_repeat=False).values("location")
            repeats = Q(dataset=dataset_id, is_repeat=True, location__in=originals)
            removed += chosen.count()
            Shard.objects.filter(Q(pk__in=chosen.values("pk")) | repeats).delete()
            Dataset.objects.filter(pk=dataset_id).update(may_have_spare_tables=True)
    return removed


def _insert_shards(dataset: Dataset, sources: list[Source]) -> None:
    """`bulk_create` would prepare each default again for each row, and lock the database for four times as long."""
    blank = Shard(dataset=dataset)
    fields = [field for field in Shard._meta.concrete_fields if not field.primary_key]
    defaults = {field.column: field.get_db_prep_save(getattr(blank, field.attname), connection) for field in fields}
    rows: list[list[Any]] = [
        list((defaults | {"location": source.location, "source": source.name, "position": position}).values())
        for position, source in enumerate(sources)
    ]
    columns, slots = ", ".join(f'"{column}"' for column in defaults), ", ".join(["%s"] * len(defaults))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {Shard._meta.db_table} ({columns}) VALUES ({slots})", rows)
