from django.db.models import QuerySet
from msgspec.structs import replace

from ingest.errors import InputError
from ingest.kinds.builds import Builds
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Action, Kind, Renewal, Status
from ingest.kinds.statistics.request import StatisticsRequest
from ingest.models import Dataset
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import OF_STATISTICS, STATISTICS


class _Import(Holdings):
    def besides_shards(self) -> set[str]:
        return {self.dataset.particulars["file"]}

    def recover(self, lost: list[str]) -> None:
        raise InputError(f"The statistics of {self.dataset} are missing from storage. Import them again.")


class Statistics(Kind):
    """Its particulars are the stored `file`, the newest crawl's `date`, and a `source` if it was read from a copy."""

    name, label, request = "statistics", "statistics of languages", StatisticsRequest
    gives, holdings = OF_STATISTICS, _Import

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        usual, own = super().inputs(shards), self.dataset.particulars
        source = "Common Crawl's statistics of languages" + f", as saved in {own['source']}" * bool(own["source"])
        provenance = replace(usual.provenance, source=source, date=own["date"])
        return replace(usual, provenance=provenance, tables={STATISTICS: [own["file"]]})

    def status(self, builds: Builds) -> Status:
        is_fetched = not self.dataset.particulars["source"]
        return Status(renewals=[Renewal("fetch_again", "Fetch again", is_due=True)] * is_fetched)

    @property
    def refusals(self) -> dict[Action, str]:
        no_hosts = f"{self.dataset} holds {self.label}, so it has no hosts to give languages to."
        return {**super().refusals, Action.ADD_DIRECTORY: no_hosts}


def fetched() -> QuerySet[Dataset]:
    """The datasets that have the table from Common Crawl itself."""
    return Dataset.objects.filter(made_of=Statistics.name, particulars__source="")


KIND = Statistics
