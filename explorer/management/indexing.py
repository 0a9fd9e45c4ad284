"""The end of every command that changes a dataset: wait for the work, and say what came of it."""

from collections.abc import Callable

from explorer.fleet.coordinator import coordinating
from explorer.fleet.spare_tables import remove_spare_tables
from explorer.management.watching import (
    check_prepared,
    describe_index,
    resuming,
    wait_for_directory,
    wait_for_index,
    wait_for_series,
    wait_for_shards,
)
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.models.shards import UNREAD
from ingest.sources.source import Source
from studies.tables.description import graph_shortfall
from studies.versions.access import open_build
from studies.versions.chosen_lists import list_versions
from studies.versions.stopping import count_again_if_stopped

_FILES_LISTED = 20


def finish_indexing(dataset: Dataset, wait_first: Callable[[Dataset], None] = lambda dataset: None) -> str:
    """Returns a sentence on what the dataset now holds."""
    asked = _begin(dataset)
    with coordinating(on_demand=True):
        wait_first(dataset)
        if command := resuming(dataset):
            _wait_until_whole(dataset, command)
        summary = wait_for_index(dataset)
    _end(dataset, asked, summary)
    if command and graph_shortfall(open_build(dataset.name, sees_private=True)):
        raise InputError(f"{summary} Once Common Crawl has mended it, {command} downloads and counts it again.")
    return summary


def finish_series(datasets: list[Dataset]) -> dict[Dataset, str | InputError]:
    """What each now holds, or why it was not counted."""
    asked = list(map(_begin, datasets))
    with coordinating(on_demand=True):
        wait_for_series(datasets)
    endings: dict[Dataset, str | InputError] = {}
    for dataset, its_lists in zip(datasets, asked, strict=True):
        try:
            check_prepared(dataset)
            _end(dataset, its_lists, summary := describe_index(dataset))
            endings[dataset] = summary
        except InputError as error:
            endings[dataset] = error
    return endings


def _begin(dataset: Dataset) -> object:
    """Returns the lists that it is asked to have."""
    # A command that is run again may change nothing, and should still end with an index.
    count_again_if_stopped(dataset)
    return list_versions(dataset)


def _end(dataset: Dataset, asked: object, summary: str) -> None:
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    if list_versions(dataset) != asked:
        raise InputError(
            f"{summary} But someone has since asked for {dataset} with other rules or lists. To have yours, reindex it."
        )


def _wait_until_whole(dataset: Dataset, command: str) -> None:
    """The directory is first, since its arrival can have the shards downloaded again."""
    dataset.refresh_from_db()
    if dataset.next_directory:
        wait_for_directory(dataset.next_directory, dataset)
    if dataset.shards.exists():
        wait_for_shards(dataset)
    if faults := explain_files(dataset, list(UNREAD)):
        summary = f"{dataset} is not counted while a part is missing. {command} tries those files again."
        raise InputError("\n".join([*faults, summary]))


def explain_files(dataset: Dataset, states: list[str]) -> list[str]:
    shards = dataset.shards.filter(state__in=states).order_by("source")
    places = [(one, Source(one.location).address) for one in shards[:_FILES_LISTED]]
    lines = [one.explanation + f" It is at {place}." * (place not in ("", one.source)) for one, place in places]
    if (more := shards.count() - len(lines)) > 0:
        lines.append(f"And {more:,} more: see `crawl-atlas export {dataset} shards`.")
    return lines
