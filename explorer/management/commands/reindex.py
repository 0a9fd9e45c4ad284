from typing import Any

from explorer.management.base import DatasetCommand
from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_preparation
from ingest.commoncrawl.web_graphs import describe_second_download
from ingest.errors import InputError
from studies.index.schedule import has_input
from studies.index.slices import cut_again, is_behind


class Command(DatasetCommand):
    help = (
        "Make a new build from the stored page tables, with today's rules and lists. Nothing is downloaded, except "
        "for a web graph, whose links are not kept. A slice first takes in what its parent has gained."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        if dataset.is_web_graph and not has_input(dataset):
            raise InputError(
                f"{dataset} is not read whole. `crawl-atlas ingest {dataset} --webgraph latest` resumes it."
            )
        if not has_input(dataset):
            raise InputError(f"{dataset} has no finished files to index.")
        if dataset.has_shed_its_links:
            self.say(describe_second_download(dataset))
        if dataset.is_slice and is_behind(dataset.slice):
            cut_again(dataset)
            self.say(finish_indexing(dataset, wait_for_preparation))
        else:
            dataset.reindex()
            self.say(finish_indexing(dataset))
