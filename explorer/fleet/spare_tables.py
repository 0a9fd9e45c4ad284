"""Removing page tables that no shard names: replaced ones, those of removed files, and what a killed worker left."""

from pathlib import PurePosixPath

from django.db.models import Exists, OuterRef, QuerySet

from ingest import storage
from ingest.jobs.model import ACTIVE, State
from ingest.kinds.registry import holdings_of, kind_of
from ingest.models import Dataset
from ingest.models.shards import READ
from studies.models import Build


def remove_spare_tables(datasets: QuerySet[Dataset]) -> None:
    building = Exists(Build.objects.filter(dataset=OuterRef("pk"), state__in=ACTIVE))
    for dataset in datasets.filter(~building, may_have_spare_tables=True):
        if not (kind := kind_of(dataset)).is_settled():
            continue
        dataset.update(may_have_spare_tables=False)
        spare = _unnamed_tables(dataset)
        # Asked after the rows were read: a build that starts from now on cannot want these tables.
        if dataset.builds.filter(state__in=ACTIVE).exists() or not kind.is_settled():
            dataset.update(may_have_spare_tables=True)
            continue
        for name in spare:
            storage.remove(f"{dataset.pages_folder}/{name}")


def _unnamed_tables(dataset: Dataset) -> set[str]:
    """Listing comes first, so that a table stored meanwhile is safe. Its name starts with its attempt's token."""
    stored = {PurePosixPath(path).name for path in storage.filesystem().find(storage.address(dataset.pages_folder))}
    shards = dataset.shards.filter(state__in=[*READ, State.RUNNING])
    rows = list(shards.values_list("token", "page_table", "whole_table"))
    tokens = tuple(str(token) for token, *_ in rows if token)
    named = {PurePosixPath(table).name for _, *tables in rows for table in tables}
    named |= {PurePosixPath(file).name for file in holdings_of(dataset).besides_shards()}
    return {name for name in stored - named if not name.startswith(tokens)}
