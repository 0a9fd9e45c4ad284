from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import DatasetCommand
from explorer.management.indexing import finish_indexing
from explorer.management.watching import resuming, wait_for_preparation
from ingest.errors import InputError
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from studies.versions import current_builds
from studies.versions.changes import reindex, renew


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
        kind = kind_of(dataset := self.existing_dataset(options))
        kind.check(Action.REINDEX)
        status = kind.status(current_builds)
        if any(renewal.is_due for renewal in status.renewals):
            renew(dataset, options["public"])
            self.say(finish_indexing(dataset, wait_for_preparation))
            return
        if not kind.has_input():
            if command := resuming(dataset):
                raise InputError(f"{dataset} is not read whole. {command} resumes it.")
            raise InputError(f"{dataset} has no finished files to index.")
        if status.cost_of_a_version:
            self.say(status.cost_of_a_version)
        reindex(dataset)
        self.say(finish_indexing(dataset))
