from collections.abc import Collection
from typing import Any

import msgspec

from ingest.errors import InputError
from ingest.jobs.model import ACTIVE, JobQuerySet, State
from ingest.kinds.builds import Builds
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Action, Kind, Preparing, Renewal, Status, Words
from ingest.kinds.registry import holdings_of
from ingest.kinds.slice.parents import is_behind, is_of_latest_version
from ingest.kinds.slice.request import SliceRequest
from ingest.models import KeptColumns, Slice
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import PARENT_HOSTS, RANKS


class _Copies(Holdings):
    def besides_shards(self) -> set[str]:
        inherited = (row := self.dataset.slice).inheritance or {}
        return {row.hosts_file, inherited.get("directory_key") or "", *inherited.get("tables", {}).get(RANKS, [])}

    def outgoing(self, states: Collection[str], builds: Builds) -> set[str]:
        """Contents that its parent has lost."""
        row = self.dataset.slice
        if not row.parent or is_of_latest_version(row, builds):
            return set()
        kept = holdings_of(row.parent).held()
        return set().union(*(file for file in self._read.values_list("sha256", "page_table") if file[0] not in kept))

    def approve(self, builds: Builds) -> None:
        """To publish a slice is to approve of the cut that it waits for, but not of pages that its parent has lost."""
        row = self.dataset.slice
        if row.parent and row.is_active:
            Slice.objects.filter(pk=row.pk).update(approved_revision=row.parent.revision)
        elif self.outgoing(ACTIVE, builds):
            raise InputError(
                f"{self.dataset} may hold pages that {row.parent} has lost since it was cut. Cut it again, and then "
                "make it public."
            )

    def recover(self, lost: list[str]) -> None:
        Slice.objects.filter(dataset=self.dataset).update(parent_version=None)
        raise InputError(f"Files of {self.dataset} are missing from storage. Restore them, or cut it again.")


class Sliced(Kind):
    name, label, request, holdings = "slice", "a slice of another dataset", SliceRequest, _Copies

    @property
    def preparation(self) -> JobQuerySet[Any]:
        return Slice.objects.filter(dataset=self.dataset)

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        row = self.dataset.slice
        inputs = msgspec.convert(row.inheritance, Inputs)
        inputs.tables[PARENT_HOSTS] = [row.hosts_file]
        return inputs.with_columns(KeptColumns.of(self.dataset))

    @property
    def words(self) -> Words:
        return Words(
            preparing=Preparing("Cut", "Cutting", "The slice is being cut", f"{self.dataset} could not be cut")
        )

    def status(self, builds: Builds) -> Status:
        is_due = is_behind(row := self.dataset.slice, builds)
        needs_consent = self.dataset.public and row.parent is not None and not row.parent.public
        renewals = [
            Renewal("cut_again", "Cut again", is_due),
            Renewal("cut_and_publish", "Cut again and publish", is_due and needs_consent, publishes=True),
        ]
        version = f", version {row.parent_version}{', which has changed since' * is_due}"
        is_emptied = row.state == State.DONE and not self.dataset.shards.exists()
        return Status(
            [("Slice of", f"{row.parent or 'a deleted dataset'}{version * bool(row.parent_version)}")],
            "None of its parent's pages match, so this slice is empty." * is_emptied,
            renewals=renewals,
        )

    @property
    def refusals(self) -> dict[Action, str]:
        return {
            **super().refusals,
            Action.REREAD: f"{self.dataset} is a slice. Reread its parent, and then reindex it.",
            Action.ADD_DIRECTORY: f"{self.dataset} is a slice. Give its parent the directory, and then cut it again.",
        }


KIND = Sliced
