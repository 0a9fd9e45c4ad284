from msgspec.structs import replace

from ingest.formats.hosts.urls import SUFFIX_LIST_VERSION
from ingest.formats.plurals import counted
from ingest.jobs.model import State
from ingest.kinds.builds import Builds
from ingest.kinds.census.request import CensusRequest
from ingest.kinds.interface import Action, Kind, Status, Words
from ingest.kinds.provenance import RECORDED
from ingest.models import DirectoryPart
from ingest.recipes.dates import month_of_crawls
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import OF_A_CENSUS

_FAILURES_LISTED = 20


class Census(Kind):
    """It has no shards. Its dataset gets the directory only when every part of that has been read."""

    name, label, request, gives = "census", "a census", CensusRequest, OF_A_CENSUS
    is_retried_by_request = True

    def has_input(self) -> bool:
        return self.dataset.directory_id is not None

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        usual, crawl = super().inputs(shards), self.dataset.crawl
        provenance = replace(
            usual.provenance,
            source=f"Common Crawl's index of {crawl}",
            detector=RECORDED,
            suffix_list=SUFFIX_LIST_VERSION,
            date=month_of_crawls(crawl),
        )
        return replace(usual, provenance=provenance)

    @property
    def words(self) -> Words:
        return Words(resumed_by="--census")

    def status(self, builds: Builds) -> Status:
        facts = [("Census of", self.dataset.crawl)]
        if self.has_input():
            return Status(facts)
        parts = DirectoryPart.objects.filter(directory__crawl=self.dataset.crawl)
        why_empty = (
            f"A census is counted only when all of its crawl's index has been read. "
            f"Of the {counted(parts.count(), 'file')} of {self.dataset.crawl}, "
            f"that is so for {parts.filter(state=State.DONE).count():,}."
        )
        failed = parts.filter(state=State.FAILED).order_by("pk")[:_FAILURES_LISTED]
        return Status(facts, why_empty, faults=[part.explanation for part in failed])

    @property
    def refusals(self) -> dict[Action, str]:
        whole = f"{self.dataset} is a census of {self.dataset.crawl}, and rests on that crawl's directory alone."
        return dict.fromkeys([Action.ADD_DIRECTORY, Action.DROP_DIRECTORY, Action.REMOVE_FILES], whole) | {
            Action.LIST_PAGE_TABLES: f"{self.dataset} holds a census, which counts pages and keeps none."
        }


KIND = Census
