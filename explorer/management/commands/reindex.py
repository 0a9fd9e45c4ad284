from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import DatasetCommand
from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_preparation
from ingest.commoncrawl.web_graphs import describe_second_download
from ingest.errors import InputError
from studies.versions.schedule import has_input
from studies.versions.slices import cut_again, is_behind


class Command(DatasetCommand):
    help = (
        "Make a new build from the stored page tables, with today's rules and lists. Nothing is downloaded, except "
        "for a web graph, whose links are not kept. A slice is first cut again, if its parent has changed."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--public", action="store_true", help="Let a public slice take in new pages of a private parent."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        if dataset.is_web_graph and not has_input(dataset):
            raise InputError(
                f"{dataset} is not read whole. `crawl-atlas ingest {dataset} --webgraph latest` resumes it."
            )
        needs_cut = dataset.is_slice and is_behind(dataset.slice)
        if not (needs_cut or has_input(dataset)):
            raise InputError(f"{dataset} has no finished files to index.")
        if dataset.has_shed_its_links:
            self.say(describe_second_download(dataset))
        if needs_cut:
            cut_again(dataset, options["public"] and dataset.public)
            self.say(finish_indexing(dataset, wait_for_preparation))
        else:
            dataset.reindex()
            self.say(finish_indexing(dataset))
