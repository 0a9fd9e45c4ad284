from typing import Any

from explorer.management.base import DatasetCommand
from ingest import storage
from ingest.errors import InputError
from ingest.jobs.model import FINISHED


class Command(DatasetCommand):
    help = "Print the address of each page table that counts, one a line, for another engine to query."

    def handle(self, *args: Any, **options: Any) -> None:
        if (dataset := self.existing_dataset(options)).is_web_graph:
            raise InputError(f"{dataset} holds a web graph, which has no pages.")
        shards = dataset.shards.filter(state__in=FINISHED)
        for _, table in sorted(shards.values_list("source", "page_table")):
            self.say(storage.address(table))
