from django.db.models import QuerySet
from msgspec.structs import replace

from ingest.errors import InputError
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Action, Kind
from ingest.kinds.pairs import babel
from ingest.kinds.pairs.request import PairsRequest, stored_counts
from ingest.models import Dataset
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import IMPORTED_PAIRS, OF_AN_IMPORT


class _Import(Holdings):
    def besides_shards(self) -> set[str]:
        return {self.dataset.particulars["file"]}

    def recover(self, lost: list[str]) -> None:
        raise InputError(f"The pairs of {self.dataset} are missing from storage. Import them again.")


class Pairs(Kind):
    """Its particulars are the stored `file`, the name of its `source`, and a `date`: a year, a month or a day."""

    name, label, request, gives, holdings = "pairs", "imported language pairs", PairsRequest, OF_AN_IMPORT, _Import

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        usual, own = super().inputs(shards), self.dataset.particulars
        date = own["date"] or (babel.DATE if babel.is_babel(stored_counts(self.dataset)) else None)
        provenance = replace(usual.provenance, source=own["source"], date=date)
        return replace(usual, provenance=provenance, tables={IMPORTED_PAIRS: [own["file"]]})

    @property
    def refusals(self) -> dict[Action, str]:
        return {Action.ADD_DIRECTORY: f"{self.dataset} holds imported pairs, so it has no hosts to give languages to."}


def imports(source: str | None = None) -> QuerySet[Dataset]:
    """The datasets of this kind, or those that came from a file of that name."""
    every = Dataset.objects.filter(made_of=Pairs.name)
    return every.filter(particulars__source=source) if source else every


KIND = Pairs
