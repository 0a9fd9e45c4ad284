from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS, DatasetCommand
from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_directory
from ingest.errors import InputError
from ingest.kinds.registry import kind_of
from ingest.sources.source import Source
from studies.versions import current_builds
from studies.versions.changes import add_crawl_directory, add_file_directory, asking_for


class Command(DatasetCommand):
    help = "Give a dataset a directory of host languages, in place of any it has, and index it again."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", metavar="FILE", nargs="?", help="A CSV or Parquet file of host and language.")
        parser.add_argument("--crawl", metavar="ID", help="Use this crawl's columnar index, or 'latest'.")
        parser.add_argument("--public", action="store_true", help="Agree to publish FILE, if the dataset is public.")

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["file"]) == bool(options["crawl"]):
            raise InputError("Give either a file or --crawl.")
        dataset = self.existing_dataset(options)
        if cost := kind_of(dataset).status(current_builds).cost_of_a_version:
            self.say(cost)
        asking = partial(asking_for, dataset.name, options["public"], PATIENCE_SECONDS)
        if options["crawl"]:
            directory = add_crawl_directory(dataset, options["crawl"], asking(self.say))
        else:
            directory = add_file_directory(dataset, Source.named(options["file"]), asking(self.stderr.write))
        self.say(finish_indexing(dataset, partial(wait_for_directory, directory)))
