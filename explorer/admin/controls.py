"""What staff can do to a dataset, from its page or from the list."""

from collections.abc import Callable
from typing import NamedTuple

from ingest.datasets.shards import read_again
from ingest.jobs.model import State
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from studies.versions.changes import reindex
from studies.versions.publishing import publish
from studies.versions.stopping import cancel, retry


class Control(NamedTuple):
    apply: Callable[[Dataset], object]
    report: str  # goes before the names of the datasets


def _retry_damaged(dataset: Dataset) -> None:
    """Each counts as it is until its new reading is stored."""
    if Action.REREAD not in kind_of(dataset).refusals:
        read_again(dataset.shards.filter(state=State.DAMAGED).order_by("source"))


def _remove_directory(dataset: Dataset) -> None:
    if dataset.lacks_directory or Action.DROP_DIRECTORY not in kind_of(dataset).refusals:
        dataset.drop_directory()


CONTROLS = {
    "pause": Control(Dataset.pause, "Paused"),
    "resume": Control(Dataset.resume, "Resumed"),
    "cancel": Control(cancel, "Cancelled any work on"),
    "retry_failed": Control(retry, "Queued whatever failed or was cancelled of"),
    "retry_damaged": Control(_retry_damaged, "Queued any damaged files of"),
    "reindex": Control(reindex, "Asked for a new index of"),
    "stop_directory": Control(Dataset.stop_directory, "Stopped waiting for any language directory of"),
    "remove_directory": Control(_remove_directory, "Removed any language directory of"),
    "publish": Control(publish, "Everyone can now see"),
    "make_private": Control(lambda dataset: dataset.update(public=False), "Only staff can now see"),
}
