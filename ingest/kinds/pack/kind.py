from ingest.errors import InputError
from ingest.formats.site_lists import ListColumns
from ingest.kinds.builds import Builds
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Action, Kind, Status, Words
from ingest.kinds.pack.held import Held, read_inputs
from ingest.kinds.pack.request import PackRequest
from ingest.kinds.registry import all_kinds
from ingest.models import Dataset
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import PARENT_HOSTS


class _Unpacked(Holdings):
    def besides_shards(self) -> set[str]:
        inputs = read_inputs(self.dataset)
        return {inputs.directory_key or "", *(file for files in inputs.tables.values() for file in files)}

    def columns(self) -> ListColumns:
        return read_inputs(self.dataset).columns

    def recover(self, lost: list[str]) -> None:
        raise InputError(
            f"Files of {self.dataset} are missing from storage. Restore them, or delete it and open its pack again."
        )


class Packed(Kind):
    name, label, request, holdings = "pack", "a pack", PackRequest, _Unpacked

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset)
        self._held = Held.by(dataset) if dataset.made_of == self.name else Held()
        self.gives = frozenset(self._held.relations)

    def has_input(self) -> bool:
        return self._held.has_inputs

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        inputs = read_inputs(self.dataset)
        if not inputs.tables.get(PARENT_HOSTS):  # so its hosts are labelled anew, with today's lists
            inputs.provenance.lists = {}
        return inputs

    @property
    def words(self) -> Words:
        made_by = all_kinds().get(self._held.kind)
        return Words(holds=f"a pack of {made_by.label}" if made_by else "", notice=self._held.notice)

    def status(self, builds: Builds) -> Status:
        return Status([("Pack of", self._held.origin + (", with its pages" if self.has_input() else ""))])

    @property
    def refusals(self) -> dict[Action, str]:
        fixed = f"{self.dataset} came from a pack, so its files and its directory cannot change."
        refusals = dict.fromkeys([Action.RETRY, Action.REREAD, Action.REMOVE_FILES, Action.ADD_DIRECTORY], fixed)
        if not self.has_input():
            lack = f"{self.dataset} came from a pack without its pages."
            advice = " Its maker can add them, with `crawl-atlas pack --pages`." * self.has_pages
            refusals |= dict.fromkeys([Action.REINDEX, Action.SLICE, Action.LIST_PAGE_TABLES], lack + advice)
        return refusals


KIND = Packed
