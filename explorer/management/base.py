import math
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from ingest.models import Dataset
from studies.versions.access import open_build

PATIENCE_SECONDS = math.inf  # spells of 503 last hours, and a command says why it waits


class AtlasCommand(BaseCommand):
    """Raise `InputError` to end with its message and a non-zero exit."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def say(self, message: str) -> None:
        self.stdout.write(message)


class DatasetCommand(AtlasCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="The dataset.")

    def existing_dataset(self, options: dict[str, Any]) -> Dataset:
        return open_build(options["name"], sees_private=True).dataset
