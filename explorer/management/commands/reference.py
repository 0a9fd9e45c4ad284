from typing import Any

from explorer.management.base import AtlasCommand
from explorer.reference import reference


class Command(AtlasCommand):
    help = "Print the reference of commands, settings, tables and charts, as Markdown."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(reference(), ending="")
