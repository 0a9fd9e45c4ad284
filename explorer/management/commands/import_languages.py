from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import CATALOGUE, PATIENCE_SECONDS, DatasetCommand
from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_directory
from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.commoncrawl.web_graphs import describe_second_download
from ingest.errors import InputError
from ingest.imports.directories import attach_file_directory
from ingest.models.opening import check_consent
from ingest.sources.source import Source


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
        if dataset.has_shed_its_links:
            self.say(describe_second_download(dataset))
        if options["crawl"]:
            directory = attach_crawl_directory(dataset, CATALOGUE, options["crawl"], self.say)
        else:
            check_consent(dataset, options["public"])
            source = Source.named(options["file"])
            directory = attach_file_directory(dataset, source, PATIENCE_SECONDS, self.stderr.write)
        self.say(finish_indexing(dataset, partial(wait_for_directory, directory)))
