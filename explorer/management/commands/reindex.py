from typing import Any

from explorer.management.base import DatasetCommand
from explorer.management.indexing import finish_indexing
from ingest.commoncrawl.web_graphs import describe_second_download
from ingest.errors import InputError
from studies.index.schedule import has_input


class Command(DatasetCommand):
    help = (
        "Make a new build from the stored page tables, with today's rules and lists. Nothing is downloaded, except "
        "for a web graph, whose links are not kept."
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
        dataset.reindex()
        self.say(finish_indexing(dataset))
