"""The commands that create or extend a dataset. Their options are those of the kinds' requests."""

from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS, DatasetCommand
from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_preparation
from ingest.errors import InputError
from ingest.kinds.registry import all_kinds
from ingest.kinds.requests import Option, Request
from ingest.models import Dataset
from studies.versions.changes import asking_for, estimate, submit_all


class RequestCommand(DatasetCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        for option in self._options():
            parser.add_argument(option.flag, **option.settings)
        parser.add_argument(
            "--public",
            action="store_true",
            help="Let everyone see the dataset, not only staff. One that is public takes in nothing private "
            "without it.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        asking = asking_for(options["name"], options["public"], PATIENCE_SECONDS, self.stderr.write)
        values = {option.key: options[option.key] for option in self._options()}
        given = {key: value for key, value in values.items() if value not in (None, []) and value is not False}
        meant = next(request for request in self._requests() if request.is_meant(given, asking))
        request = meant.from_command(given, asking)
        if options.get("dry_run"):
            self.say("\n".join([*estimate(request, asking), "Nothing was started."]))
            if asking.faults:
                raise InputError("\n".join(asking.faults))
        else:
            self.finish(submit_all(request, asking, announce=self.say), asking.faults)

    def finish(self, datasets: list[Dataset], faults: list[str]) -> None:
        for dataset in datasets:
            self.say(finish_indexing(dataset, wait_for_preparation))

    def _requests(self) -> list[type[Request]]:
        name = self.__module__.rpartition(".")[2]
        return [kind.request for kind in all_kinds().values() if kind.request.command == name]

    def _options(self) -> list[Option]:
        """Each once, and in the order that each request has them in, after any that are positional."""
        merged: list[Option] = []
        for request in self._requests():
            place = len(merged)
            for option in reversed(request.declared("option").values()):
                if option not in merged:
                    merged.insert(place, option)
                place = merged.index(option)
        return sorted(merged, key=lambda option: option.flag.startswith("-"))
