"""The end of every command that changes a dataset: wait for the work, and say what came of it."""

from collections.abc import Callable

from explorer.fleet.coordinator import coordinating
from explorer.fleet.spare_tables import remove_spare_tables
from explorer.management.watching import wait_for_index
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.models import Dataset
from studies.index.chosen_lists import list_versions
from studies.index.schedule import current_build

_FILES_LISTED = 20


def finish_indexing(dataset: Dataset, wait_first: Callable[[Dataset], None] = lambda dataset: None) -> str:
    """Returns a sentence on what the dataset now holds."""
    asked = list_versions(dataset)
    # A command that is run again may change nothing, and should still end with an index.
    if (build := current_build(dataset)) and build.state in (State.FAILED, State.CANCELLED):
        dataset.revise()
    with coordinating(on_demand=True):
        wait_first(dataset)
        summary = wait_for_index(dataset)
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    if list_versions(dataset) != asked:
        raise InputError(
            f"{summary} But someone has since asked for {dataset} with other rules or lists. To have yours, reindex it."
        )
    return summary


def explain_files(dataset: Dataset, states: list[str]) -> list[str]:
    shards = dataset.shards.filter(state__in=states).order_by("source")
    lines = [shard.explanation for shard in shards[:_FILES_LISTED]]
    if (more := shards.count() - len(lines)) > 0:
        lines.append(f"And {more:,} more: see `crawl-atlas export {dataset} shards`.")
    return lines
