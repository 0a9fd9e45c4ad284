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


class Control(NamedTuple):
    apply: Callable[[Dataset], object]
    report: str  # goes before the names of the datasets


def _retry_failed(dataset: Dataset) -> None:
    kind_of(dataset).check(Action.RETRY)
    dataset.retry_failed()


def _retry_damaged(dataset: Dataset) -> None:
    """Each counts as it is until its new reading is stored."""
    if Action.REREAD not in kind_of(dataset).refusals:
        read_again(dataset.shards.filter(state=State.DAMAGED).order_by("source"))


def _remove_directory(dataset: Dataset) -> None:
    if dataset.next_directory or Action.DROP_DIRECTORY not in kind_of(dataset).refusals:
        dataset.drop_directory()


CONTROLS = {
    "pause": Control(Dataset.pause, "Paused"),
    "resume": Control(Dataset.resume, "Resumed"),
    "cancel": Control(Dataset.cancel, "Cancelled any unread files of"),
    "retry_failed": Control(_retry_failed, "Queued any failed or cancelled files of"),
    "retry_damaged": Control(_retry_damaged, "Queued any damaged files of"),
    "reindex": Control(reindex, "Asked for a new index of"),
    "remove_directory": Control(_remove_directory, "Stopped or removed any language directory of"),
    "publish": Control(publish, "Everyone can now see"),
    "make_private": Control(lambda dataset: dataset.update(public=False), "Only staff can now see"),
}
