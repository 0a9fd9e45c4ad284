"""What staff can do to a dataset, from its page or from the list."""

from collections.abc import Callable
from typing import NamedTuple

from ingest.datasets.shards import read_again
from ingest.jobs.model import State
from ingest.models import Dataset


class Control(NamedTuple):
    apply: Callable[[Dataset], object]
    report: str  # goes before the names of the datasets


def _retry_damaged(dataset: Dataset) -> None:
    """Each counts as it is until its new reading is stored. A slice's files are copies, and have no source to ask."""
    if not dataset.is_slice:
        read_again(dataset.shards.filter(state=State.DAMAGED).order_by("source"))


CONTROLS = {
    "pause": Control(Dataset.pause, "Paused"),
    "resume": Control(Dataset.resume, "Resumed"),
    "cancel": Control(Dataset.cancel, "Cancelled any unread files of"),
    "retry_failed": Control(Dataset.retry_failed, "Queued any failed or cancelled files of"),
    "retry_damaged": Control(_retry_damaged, "Queued any damaged files of"),
    "reindex": Control(Dataset.reindex, "Asked for a new index of"),
    "remove_directory": Control(Dataset.drop_directory, "Stopped or removed any language directory of"),
    "publish": Control(Dataset.publish, "Everyone can now see"),
    "make_private": Control(lambda dataset: dataset.update(public=False), "Only staff can now see"),
}
