from django.core.management.base import CommandParser

from explorer.fleet.work import trend_address
from explorer.management.indexing import explain_files, finish_indexing, finish_series
from explorer.management.requesting import RequestCommand
from explorer.management.watching import wait_for_preparation, wait_for_shards
from ingest.commoncrawl.columnar_index import crawl_to_offer, describe_offer
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from ingest.models.shards import DUPLICATE, UNREAD
from studies.crawl.findings import describe_selection
from studies.crawl.needs import HAS_SITES
from studies.versions import current_builds
from studies.versions.access import open_build


def _wait_for_pages(dataset: Dataset) -> None:
    wait_for_preparation(dataset)
    if kind_of(dataset).has_pages:
        wait_for_shards(dataset)


def _faults(dataset: Dataset) -> list[str]:
    faults = kind_of(dataset).status(current_builds).faults
    return [
        *faults,
        *["Run this again to try once more."] * bool(faults),
        *explain_files(dataset, [State.DAMAGED, *UNREAD]),
    ]


class Command(RequestCommand):
    help = (
        "Create or extend a dataset, wait for it to be read, and build its index. Run again, it resumes, and "
        "reads a file again if it has changed. The exit code is 0 only if every file, or a copy of it, was read whole, "
        "and a web graph has all its stated links."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="Say what it would read and cost, and stop.")

    def finish(self, datasets: list[Dataset], faults: list[str]) -> None:
        faults = [*faults, *(self._finish_series(datasets) if datasets[1:] else self._finish_one(*datasets))]
        statuses = (kind_of(dataset).status(current_builds) for dataset in datasets)
        for remark in dict.fromkeys(line for status in statuses for line in (status.remark, *status.gaps)):
            if remark:
                self.say(remark)
        if faults:
            raise InputError("\n".join(faults))

    def _finish_series(self, datasets: list[Dataset]) -> list[str]:
        """One crawl that fails leaves the trend of the others."""
        faults = []
        for dataset, ending in finish_series(datasets).items():
            if isinstance(ending, InputError):
                faults.append(str(ending))
            else:
                self.say(ending)
            faults += [f"{dataset}: {fault}" for fault in _faults(dataset)]
        if trend := trend_address(datasets):
            self.say(f"See the trend at {trend}")
        return faults

    def _finish_one(self, dataset: Dataset) -> list[str]:
        summary = finish_indexing(dataset, _wait_for_pages)
        if (build := open_build(dataset.name, sees_private=True)).has(HAS_SITES):
            self.say(describe_selection(build))
        if build.row and (crawl := crawl_to_offer(dataset)):
            self.say(f"{describe_offer(crawl)} To add it: crawl-atlas import_languages {dataset} --crawl {crawl}")
        self.say(summary)
        for line in explain_files(dataset, [DUPLICATE]):
            self.stderr.write(line)
        return _faults(dataset)
