import shutil
import sys
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from explorer.api.running import run
from explorer.api.sources import open_source
from explorer.api.sql import answering
from explorer.exports.csv_format import write_unmarked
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
        def write() -> bytes:
            with answering(open_source(options["name"]), options["query"]) as rows:
                return write_unmarked(rows, whole)

        with TemporaryFile(dir=settings.ATLAS_HOME) as whole:  # so that a failure leaves no output
            sys.stdout.buffer.write(run(write))
            whole.seek(0)
            shutil.copyfileobj(whole, sys.stdout.buffer)
        sys.stdout.buffer.flush()
