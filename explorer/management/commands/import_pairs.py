from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS, DatasetCommand, add_public
from explorer.management.indexing import finish_indexing
from ingest.imports.pairs import import_pairs
from ingest.sources.source import Source


class Command(DatasetCommand):
    help = "Make a dataset from a table of source language, target language and count."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", metavar="FILE", help="A file or URL, separated by tabs, commas or semicolons.")
        parser.add_argument("--date", metavar="DATE", help="When the links are from: a year, a month or a day.")
        add_public(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        source = Source.named(options["file"])
        dataset = import_pairs(
            options["name"], source, options["public"], PATIENCE_SECONDS, self.stderr.write, date=options["date"]
        )
        self.say(finish_indexing(dataset))
