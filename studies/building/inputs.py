"""Everything that a build is made from, fixed at the moment it starts."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction

from ingest import storage
from ingest.jobs.model import FINISHED
from ingest.models import Dataset
from studies.building.schedule import is_settled
from studies.crawl.shards import ShardRow, shard_rows
from studies.languages.platforms import Platforms, load_platforms
from studies.scripts.rules import Rules, load_rules

BATCH_PAGES = 200_000


@dataclass(frozen=True)
class Inputs:
    dataset: Dataset
    shards: list[ShardRow]  # all of them, in the order of their names
    provisional: bool
    directory_files: list[str]
    platforms: Platforms
    rules: Rules

    @property
    def finished(self) -> list[ShardRow]:
        """A shard's number in the index is its place in this list."""
        return [shard for shard in self.shards if shard.state in FINISHED]

    def batches(self) -> Iterator[tuple[int, list[str]]]:
        """The number of each batch's first shard, and its page tables."""
        first = pages = 0
        tables: list[str] = []
        for number, shard in enumerate(self.finished):
            if tables and pages + shard.pages > BATCH_PAGES:
                yield first, tables
                first, pages, tables = number, 0, []
            pages += shard.pages
            tables.append(storage.address(shard.page_table))
        yield first, tables


def load_rules_and_platforms() -> tuple[Rules, Platforms]:
    return load_rules(settings.ATLAS_LIBRARY_RULES), load_platforms(settings.ATLAS_PLATFORM_LIST)


def gather_inputs(dataset_id: int) -> Inputs:
    rules, platforms = load_rules_and_platforms()
    with transaction.atomic():
        # A shard that finishes must wait for this lock, so the revision matches the rows read.
        dataset = Dataset.objects.select_for_update().get(pk=dataset_id)
        parts = dataset.directory.parts.order_by("pk") if dataset.directory else []
        files = [storage.address(part.file) for part in parts]
        return Inputs(dataset, shard_rows(dataset), not is_settled(dataset), files, platforms, rules)
