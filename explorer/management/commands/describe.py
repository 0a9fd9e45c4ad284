from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import DatasetCommand
from ingest.recipes.about import WORDINGS


class Command(DatasetCommand):
    help = (
        "Give a dataset its own words, for its pages, citations and packs, and print them. An option that is left out "
        "keeps its value, and an empty one clears it."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        for name, wording in WORDINGS.items():
            parser.add_argument(f"--{name}", metavar=name[0].upper(), help=wording.help)

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        if typed := {name: options[name] for name in WORDINGS if options[name] is not None}:
            dataset.describe(typed)
        for name, wording in WORDINGS.items():
            self.say(f"{wording.heading}: {getattr(dataset.about, name) or '(none)'}")
