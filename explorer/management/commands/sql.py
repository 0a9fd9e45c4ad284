import sys
from typing import Any

from django.core.management.base import CommandParser

from explorer.api.running import run
from explorer.api.sources import open_source
from explorer.api.sql import answering
from explorer.exports.csv_format import write_rows
from explorer.management.base import AtlasCommand


class Command(AtlasCommand):
    help = "Run one query over a version's tables, and write CSV on standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "name", metavar="NAME", help="The dataset, as NAME or NAME@VERSION, or a pack's path or URL."
        )
        parser.add_argument(
            "query",
            metavar="QUERY",
            help="In DuckDB's dialect. A table's name has _ for -, and SHOW TABLES lists them.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        def write() -> None:
            with answering(open_source(options["name"]), options["query"]) as rows:
                write_rows(rows, sys.stdout.buffer)

        run(write)
        sys.stdout.buffer.flush()
