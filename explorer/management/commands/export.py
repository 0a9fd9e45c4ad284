import sys
from typing import Any

from django.core.management.base import CommandParser

from explorer.exports.csv_format import csv_chunks
from explorer.management.base import DatasetCommand
from ingest.errors import InputError
from studies.pages.arguments import collect, open_version, refuse_unknown
from studies.registry import TABLES
from studies.tables.selection import Selection


class Command(DatasetCommand):
    help = "Write a table as CSV on standard output: the same bytes as its URL gives."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("table", metavar="TABLE", help="The table's name.")
        parser.add_argument("parameters", metavar="key=value", nargs="*", help="The parameters that its URL takes.")

    def handle(self, *args: Any, **options: Any) -> None:
        if (table := TABLES.get(options["table"])) is None:
            raise InputError(f"There is no table named {options['table']}. The tables are {', '.join(TABLES)}.")
        if bare := [text for text in options["parameters"] if "=" not in text]:
            raise InputError(f"Write the parameter {bare[0]} as key=value.")
        values = collect(text.split("=", 1) for text in options["parameters"])
        build = open_version(options["name"], values, sees_private=True)
        refuse_unknown(values, table.parameters, "sort")
        sys.stdout.buffer.writelines(csv_chunks(Selection(table, build, values)))
        sys.stdout.buffer.flush()
