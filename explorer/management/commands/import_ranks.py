from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS, DatasetCommand
from explorer.management.indexing import finish_indexing
from studies.graph.scaling.agreement import advise_new_study
from studies.versions.access import open_build
from studies.versions.changes import add_ranks, asking_for


class Command(DatasetCommand):
    help = "Give a dataset of pages the ranks of Common Crawl's top million domains, and index it again."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        about = "A release of the domain graph, or 'latest'. By default, the nearest to the dataset's date."
        parser.add_argument("--release", metavar="ID", default="", help=about)

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        asking = asking_for(dataset.name, patience=PATIENCE_SECONDS, notify=self.stderr.write)
        self.say(add_ranks(dataset, options["release"], asking))
        self.say(finish_indexing(dataset))
        if advice := advise_new_study(open_build(dataset.name, sees_private=True)):
            self.say(advice)
