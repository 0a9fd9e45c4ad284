from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS, AtlasCommand
from ingest.imports.advisories import describe_import, import_advisories
from ingest.sources.source import Source


class Command(AtlasCommand):
    help = "Store a dated copy of retire.js's advisories and compromised hosts, for later builds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            metavar="FILE",
            nargs="?",
            help="Either JSON file, or their folder, by path or URL. By default, retire.js's own.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        source = Source.named(options["file"] or settings.ATLAS_ADVISORIES_URL)
        self.say(describe_import(import_advisories(source, PATIENCE_SECONDS)))
