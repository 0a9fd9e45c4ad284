from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import DatasetCommand
from explorer.withdrawal import withdraw_version


class Command(DatasetCommand):
    help = (
        "Delete one version of a dataset, with its studies. Its URLs then answer 410, or 404 to those who could not "
        "see them."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("number", metavar="VERSION", type=int, help="The version's number.")

    def handle(self, *args: Any, **options: Any) -> None:
        self.say(withdraw_version(self.existing_dataset(options), options["number"]))
