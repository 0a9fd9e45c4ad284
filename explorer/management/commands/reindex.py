from typing import Any

from django.conf import settings

from explorer.fleet.coordinator import coordinating
from explorer.management.base import DatasetCommand
from explorer.management.watching import wait_for_index
from ingest.errors import InputError
from ingest.models import Dataset
from studies.building.inputs import load_rules_and_platforms
from studies.building.schedule import has_input
from studies.index import open_index


class Command(DatasetCommand):
    help = "Make a new build from the stored page tables, with today's rules and lists. Nothing is downloaded."

    def handle(self, *args: Any, **options: Any) -> None:
        dataset = self.existing_dataset(options)
        if not has_input(dataset):
            raise InputError(f"{dataset} has no finished files to index.")
        dataset.revise()
        with coordinating():
            self.say(wait_for_index(dataset))
        _check_additions_were_used(dataset)


def _check_additions_were_used(dataset: Dataset) -> None:
    """The build may have been made by another process's workers, which have that process's settings."""
    used = open_index(dataset.name, sees_private=True).manifest.provenance
    rules, platforms = load_rules_and_platforms()
    for variable, is_same in (
        ("ATLAS_LIBRARY_RULES", rules.version == used.library_rules),
        ("ATLAS_PLATFORM_LIST", platforms.version == used.platform_list),
    ):
        if getattr(settings, variable) and not is_same:
            raise InputError(
                f"The workers did not use your {variable}. Set it for `start` or `worker`, and run this again."
            )
