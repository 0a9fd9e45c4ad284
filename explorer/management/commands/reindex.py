from typing import Any

from explorer.management.base import DatasetCommand
from explorer.management.indexing import finish_indexing
from ingest.errors import InputError
from studies.index.schedule import has_input


class Command(DatasetCommand):
    help = "Make a new build from the stored page tables, with today's rules and lists. Nothing is downloaded."

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        if not has_input(dataset):
            raise InputError(f"{dataset} has no finished files to index.")
        dataset.reindex()
        self.say(finish_indexing(dataset))
