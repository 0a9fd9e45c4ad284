from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import AtlasCommand
from explorer.manual.product_graph import product_graph
from explorer.manual.reference import reference


class Command(AtlasCommand):
    help = "Print the reference of commands, settings, tables and charts, as Markdown."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--products", action="store_true", help="Print the graph of a build's products instead.")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(product_graph() if options["products"] else reference(), ending="")
