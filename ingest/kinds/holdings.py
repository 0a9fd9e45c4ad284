"""What a dataset holds, for deciding which versions visitors get and which stored files are spare."""

from collections.abc import Collection
from typing import Any

from ingest.formats.site_lists import ListColumns
from ingest.jobs.attempt import Attempt
from ingest.kinds.builds import Builds
from ingest.models import Dataset, KeptColumns
from ingest.models.shards import READ


class Holdings:
    """This one serves a kind that holds nothing but its shards."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self._read = dataset, dataset.shards.filter(state__in=READ)

    def held(self) -> set[str]:
        """Its files by name and by content, its directory, and the rest."""
        dataset = self.dataset
        parts = {*dataset.shards.values_list("source", flat=True), *self.besides_shards(), *self.columns().statements}
        if dataset.directory:
            parts.add(str(dataset.directory.key))
        return parts.union(*self._read.values_list("sha256", "page_table")) - {""}

    def besides_shards(self) -> set[str]:
        return set()

    def columns(self) -> ListColumns:
        return KeptColumns.of(self.dataset)

    def outgoing(self, states: Collection[str], builds: Builds) -> set[str]:
        """Contents that a second reading in one of these states is to replace."""
        replaced = self.dataset.shards.filter(is_repeat=True, state__in=states).values("location")
        return set().union(*self._read.filter(location__in=replaced).values_list("sha256", "page_table"))

    def approve(self, builds: Builds) -> None:
        """It is being made public. Raise to refuse that."""

    def prepare(self, attempt: Attempt[Any]) -> None:
        """This attempt at a build is about to start."""

    def recover(self, lost: list[str]) -> None:
        """Storage lacks these files of its recipe. Unless this raises, lost page tables are read again."""
