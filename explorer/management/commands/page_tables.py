from typing import Any

from explorer.management.base import DatasetCommand
from ingest import storage
from ingest.jobs.model import FINISHED
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of


class Command(DatasetCommand):
    help = "Print the address of each page table that counts, one a line, for another engine to query."

    def handle(self, *args: Any, **options: Any) -> None:
        kind_of(dataset := self.existing_dataset(options)).check(Action.LIST_PAGE_TABLES)
        shards = dataset.shards.filter(state__in=FINISHED)
        for _, table in sorted(shards.values_list("source", "page_table")):
            self.say(storage.address(table))
