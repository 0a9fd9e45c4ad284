from dataclasses import dataclass
from typing import Self

from ingest.commoncrawl import columnar_index
from ingest.commoncrawl.catalogue import skipped_part
from ingest.declared import declare
from ingest.errors import InputError
from ingest.kinds import fields
from ingest.kinds.crawl_series import CrawlRequest
from ingest.kinds.directory_probe import DIRECTORY
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.probes import CRAWLS
from ingest.kinds.requests import Asking, Effort, Option, Plan
from ingest.models import Dataset

COUNTING_SECONDS = 180  # from the benchmark
_COUNTING = "Counting a crawl takes a few minutes, and for that time about 5 GB of disk."


@dataclass(frozen=True)
class CensusRequest(CrawlRequest):
    named_by = ("census",)
    usage = "A census is of a whole crawl, so --census takes only --crawl and --public."
    title, default_name, adds_own_data = "A census of languages", "census", False
    introduction = (
        "Common Crawl's index gives the language of every page of a crawl. This counts each language's pages and "
        "domains, under any ending such as .ua, and the sites that publish in two languages."
    )
    offer = Offer(
        "How large each language's web is, where it lives, and which languages share their sites, over a whole crawl.",
        [Question.SHARING, Question.SIZES],
        Wait.MINUTES,
        download="About 1 GB, or nothing if the crawl's language directory is here",
        time="About 9 minutes, or 33 for a crawl before 2026",
        command="ingest census --census --crawl latest --public",
        button="Take a census",
        place=3,
        finds={"language": "", "suffix": ""},
    )
    probes = (CRAWLS, DIRECTORY)
    foremost = ("crawl",)
    prepare_form = staticmethod(fields.offer_crawls)

    census: bool = declare(
        True, option=Option("--census", "Count the languages of a whole crawl, from its index.", action="store_true")
    )

    def plan(self, asking: Asking) -> Plan:
        return _CensusPlan(self.crawl or "latest", asking)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(dataset.crawl)


class _CensusPlan(Plan):
    def __init__(self, crawl: str, asking: Asking) -> None:
        self._catalogue, dataset = asking.catalogue, asking.find_dataset()
        self._crawl = fields.choose_crawl(self._catalogue, dataset, crawl, "cc-index-table")
        self._check_crawl(dataset)
        if absent := skipped_part(columnar_index.part_locations(self._catalogue, self._crawl)):
            raise InputError(f"The list of the index files of {self._crawl} lacks {absent}, so the crawl is not whole.")
        self._directory = columnar_index.DirectoryCost.of(self._catalogue, self._crawl)

    def effort(self) -> Effort:
        cost = self._directory
        return Effort(cost.announcement(self._crawl), cost.size, cost.seconds + COUNTING_SECONDS, [_COUNTING])

    def cost(self) -> list[str]:
        effort = self.effort()
        return [effort.what, *effort.remarks]

    def needs_consent(self, dataset: Dataset) -> bool:
        return False

    def queue(self, dataset: Dataset) -> None:
        self._check_crawl(dataset)  # someone may have been quicker
        dataset.update(crawl=self._crawl, particulars={"crawl": self._crawl})
        columnar_index.attach_crawl_directory(dataset, self._catalogue, self._crawl)

    def _check_crawl(self, dataset: Dataset) -> None:
        if dataset.crawl not in ("", self._crawl):
            raise InputError(f"{dataset} is a census of {dataset.crawl}. Another crawl needs another name.")
