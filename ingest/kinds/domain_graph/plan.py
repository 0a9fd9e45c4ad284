"""Which domain graph is asked for, what is left to fetch of it, and what that will cost."""

from django.template.defaultfilters import filesizeformat

from ingest.commoncrawl.costs import assumed_speed, describe_duration, download_seconds
from ingest.commoncrawl.domain_graphs import FILES, choose_release, domain_file
from ingest.errors import InputError
from ingest.formats.plurals import counted
from ingest.jobs.model import State
from ingest.kinds.domain_graph.held import Held, Published
from ingest.kinds.requests import Asking, Plan
from ingest.models import Dataset, Shard
from ingest.models.shards import UNREAD
from ingest.network.patience import PersonPatience

# For a domain and for a link. The download is from Common Crawl's announcements, and the rest from the benchmark,
# with the time of a slow machine.
_DOWNLOAD_BYTES = 8, 3.6  # in the files of vertices and of edges
_PASSING_BYTES = 45, 11
_KEPT_BYTES = 31, 6.1
_MEMORY_BYTES = 20, 0
_INDEXING_SECONDS = 3e-6, 4e-7
_LEAST_MEMORY_BYTES = 2**30  # for sorting


class DomainGraphPlan(Plan):
    def __init__(self, asking: Asking, release_id: str) -> None:
        dataset = asking.find_dataset()
        own = Held.by(dataset) if dataset.particulars else None
        # "latest" keeps the meaning it had, so that the same command still resumes after a new release appears.
        if own and release_id.strip().lower() not in ("latest", own.release.id):
            raise _another_release(dataset, own)
        self._notices: list[str] = []
        self._fetched = 0
        if own and own.tables:
            self._held = own
            return
        release, self._notices = choose_release(asking.catalogue, own.release.id if own else release_id)
        self._held = Held(release, {file: _look_at(release.id, file, asking) for file in FILES})
        for file in FILES:
            if own and own.files[file] == self._held.files[file]:
                self._fetched += sum(one.bytes_read for one in own.shards(dataset, file).filter(state=State.DONE))

    def cost(self) -> list[str]:
        release, size = self._held.release, self._held.release.stats.domain
        stated = "size not stated"
        if size.nodes and size.arcs:
            stated = f"{counted(size.nodes, 'domain')} and {counted(size.arcs, 'link')}"
        lines = [*self._notices, f"The domain graph {release.id}, of {release.named_crawls}: {stated}."]
        if self._held.tables:
            return [*lines, "It is indexed, so nothing is downloaded."]
        whole = sum(file.size for file in self._held.files.values())
        left = f"the last {filesizeformat(whole - self._fetched)} of " * bool(self._fetched)
        seconds = download_seconds(whole - self._fetched) + self._estimate(_INDEXING_SECONDS)
        return [
            *lines,
            f"It downloads {left}three files, {filesizeformat(whole)} in all.",
            f"Until it is indexed, it needs about {filesizeformat(whole + self._estimate(_PASSING_BYTES))} of disk and "
            f"{filesizeformat(_LEAST_MEMORY_BYTES + self._estimate(_MEMORY_BYTES))} of memory. "
            f"Then it keeps about {filesizeformat(self._estimate(_KEPT_BYTES))}, which all its versions share.",
            f"At {assumed_speed()} it takes about {describe_duration(seconds)}.",
        ]

    def _estimate(self, each: tuple[float, float]) -> float:
        domains, links = stated_or_likely(self._held)
        return each[0] * domains + each[1] * links

    def needs_consent(self, dataset: Dataset) -> bool:
        return False

    def queue(self, dataset: Dataset) -> None:
        held, own = self._held, Held.by(dataset) if dataset.particulars else None
        if own and own.release.id != held.release.id:  # someone was quicker
            raise _another_release(dataset, own)
        if own and own.tables:
            return
        held.store(dataset)
        for file in FILES:
            if not own or own.files[file] != held.files[file]:
                held.shards(dataset, file).delete()
                Shard.objects.bulk_create(held.new_shards(dataset, file))
        dataset.shards.filter(state__in=UNREAD).restart()
        if own and own.files != held.files:
            dataset.revise(may_have_spare_tables=True)


def stated_or_likely(held: Held) -> tuple[float, float]:
    """Its domains and its links."""
    size, files = held.release.stats.domain, held.files
    return (
        size.nodes or files["vertices"].size / _DOWNLOAD_BYTES[0],
        size.arcs or files["edges"].size / _DOWNLOAD_BYTES[1],
    )


def _look_at(release: str, file: str, asking: Asking) -> Published:
    source = domain_file(release, file)
    source.look(PersonPatience(source.name, asking.patience))
    if not source.size:
        raise InputError(f"{source.name} is empty, or its server does not state its size.")
    return Published(source.size, source.validator)


def _another_release(dataset: Dataset, own: Held) -> InputError:
    return InputError(f"{dataset} holds the domain graph {own.release.id}. Another release needs another name.")
