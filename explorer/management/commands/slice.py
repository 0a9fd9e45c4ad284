from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import DatasetCommand, add_public
from explorer.management.criteria import add_criteria, read_criteria
from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_preparation
from ingest.formats.type_names import SITE_TYPES
from studies.versions.access import open_build
from studies.versions.slice_filters import SliceFilters
from studies.versions.slices import request_slice


class Command(DatasetCommand):
    help = (
        "Make a dataset of the pages of another that pass all the filters, with no download. Run again, it takes in "
        "what the parent has gained."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("parent", metavar="PARENT", help="The dataset to take the pages from.")
        add_criteria(parser)
        parser.add_argument("--type", choices=SITE_TYPES, help="Only pages on hosts of this type in the parent.")
        parser.add_argument("--from", metavar="DATE", help="Only pages captured in or after this year, month or day.")
        parser.add_argument("--until", metavar="DATE", help="Only pages captured in or before this year, month or day.")
        parser.add_argument("--latest", action="store_true", help="Of those pages, only each URL's last capture.")
        add_public(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        parent = open_build(options["parent"], sees_private=True).dataset
        criteria = read_criteria(options, self.stderr.write)
        filters = SliceFilters.of(criteria, options["from"], options["until"], options["latest"], options["type"] or "")
        dataset = request_slice(options["name"], parent, filters, options["public"])
        self.say(finish_indexing(dataset, wait_for_preparation))
