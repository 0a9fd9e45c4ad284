from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import AtlasCommand
from ingest.errors import InputError
from ingest.kinds.source_check import SourceCheck


class Command(AtlasCommand):
    help = (
        "Fetch and parse a little of each thing that is read from Common Crawl and others, and say within a minute "
        "which ways to data work from here. Estimates then use the speed that it saw. The exit code is 0 if all work."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--crawl", default="latest", metavar="ID", help="The crawl to try. By default the latest.")

    def handle(self, *args: Any, **options: Any) -> None:
        check = SourceCheck(options["crawl"])
        self.say(f"{check.heading}\n\n")
        for result in check.run():
            self.say(str(result))
        self.say("\nThe ways to data:")
        for way in (ways := check.ways()):
            self.say(str(way))
        if not all(way.works for way in ways):
            raise InputError("Some ways to data do not work from here. The lines above say why.")
