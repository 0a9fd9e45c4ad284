from typing import Any

from explorer.management.base import DatasetCommand
from explorer.management.indexing import explain_files, finish_indexing
from explorer.management.watching import wait_for_shards
from ingest.datasets.shards import outdated_shards
from ingest.errors import InputError
from ingest.models.shards import UNREAD
from studies.tables.formatting import counted
from studies.versions.changes import reread


class Command(DatasetCommand):
    help = (
        "Read again the files whose page tables are of an older version, and index the dataset. Each old page table "
        "counts until its new one is stored. Run again, it resumes."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        if not (count := reread(dataset)):
            self.say(f"{dataset} has no page table of an older version.")
            return
        self.say(f"Reading {counted(count, 'file')} again.")
        self.say(finish_indexing(dataset, wait_for_shards))
        if left := outdated_shards(dataset).count():
            summary = f"{counted(left, 'file')} could not be read again, and still count{'s' * (left == 1)} as before."
            raise InputError("\n".join([summary, *explain_files(dataset, list(UNREAD))]))
