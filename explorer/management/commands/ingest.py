from explorer.management.indexing import explain_files, finish_indexing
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


class Command(RequestCommand):
    help = (
        "Create or extend a dataset, wait for it to be read, and build its index. Run again, it resumes, and "
        "reads a file again if it has changed. The exit code is 0 only if every file, or a copy of it, was read whole, "
        "and a web graph has all its stated links."
    )

    def finish(self, dataset: Dataset, faults: list[str]) -> None:
        summary = finish_indexing(dataset, _wait_for_pages)
        if (build := open_build(dataset.name, sees_private=True)).has(HAS_SITES):
            self.say(describe_selection(build))
        if build.row and (crawl := crawl_to_offer(dataset)):
            self.say(f"{describe_offer(crawl)} To add it: crawl-atlas import_languages {dataset} --crawl {crawl}")
        self.say(summary)
        for line in explain_files(dataset, [DUPLICATE]):
            self.stderr.write(line)
        faults = [*faults, *build.kind.status(current_builds).faults, *explain_files(dataset, [State.DAMAGED, *UNREAD])]
        if faults:
            raise InputError("\n".join(faults))
