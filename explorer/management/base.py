import math
from argparse import Namespace
from collections.abc import Sequence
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

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        """argparse alone takes no more files once an option has come, as in `ingest NAME --public FILE`."""
        parser = super().create_parser(prog_name, subcommand, **kwargs)

        def parse(args: Sequence[str]) -> Namespace:
            options, left_over = parser.parse_known_args(args)  # first, since the other way can lose a `--`
            return parser.parse_intermixed_args(args) if left_over else options

        parser.parse_args = parse  # type: ignore[assignment]
        return parser

    def say(self, message: str) -> None:
        self.stdout.write(message)


class DatasetCommand(AtlasCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="The dataset.")

    def existing_dataset(self, options: dict[str, Any]) -> Dataset:
        return open_build(options["name"], sees_private=True).dataset
