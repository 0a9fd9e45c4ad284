"""Which web graph is asked for, its parts, and what it will cost."""

import msgspec
from django.db.models import Sum
from django.template.defaultfilters import filesizeformat

from ingest.commoncrawl import columnar_index
from ingest.commoncrawl.catalogue import Catalogue, Release, skipped_part
from ingest.commoncrawl.columnar_index import DirectoryCost
from ingest.commoncrawl.costs import assumed_speed, describe_duration, download_seconds
from ingest.datasets.shards import queue_sources
from ingest.errors import InputError, at_field
from ingest.formats.plurals import counted
from ingest.jobs.model import State
from ingest.kinds.builds import Builds
from ingest.kinds.requests import Asking, Plan
from ingest.models import Dataset
from ingest.sources.source import Source

_USUAL_HOSTS, _USUAL_EDGES = 300_000_000, 6_000_000_000  # for a release whose size is not stated

# For a host and for an edge. The download is from Common Crawl's announcements, and the rest from the benchmark,
# with the time of a slow machine.
_DOWNLOAD_BYTES = 8, 4.5
_DISK_BYTES = 12, 8
_MEMORY_BYTES = 25, 0
_COUNTING_SECONDS = 1e-6, 2.4e-7
_LARGEST_HOST_BYTES = 18 * 71_000_000  # all links of one host are held at once, and none has had more


class GraphPlan(Plan):
    """With no `crawl`, the directory is the dataset's own, or else that of the release's newest crawl."""

    def __init__(self, asking: Asking, release_id: str, crawl: str | None) -> None:
        self._asking, dataset, catalogue = asking, asking.find_dataset(), asking.catalogue
        # "latest" keeps the meaning it had, so that the same command still resumes after a new release appears.
        with at_field("release"):
            self.release = catalogue.host_graph(
                (release_id.lower() == "latest" and dataset.particulars.get("id")) or release_id
            )
            self._check_release(dataset)
        directory = dataset.next_directory or dataset.directory
        # Empty if the dataset keeps a directory that came from a file.
        with at_field("crawl"):
            self.crawl = (
                catalogue.crawl_id(crawl, "cc-index-table")
                if crawl
                else (directory.crawl if directory else dataset.stopped_directory or _newest_crawl(self.release))
            )
        self.paths = [path for kind in ("vertices", "edges") for path in whole_list(catalogue, self.release.id, kind)]
        self.paths_left = len(self.paths)  # to download
        if dataset.pk and not (dataset.has_shed_tables and self._has_other_parts(dataset)):
            self.paths_left -= dataset.shards.filter(state=State.DONE, source__in=self.paths).count()
        self._directory = DirectoryCost.of(catalogue, self.crawl) if self.crawl else DirectoryCost(0)
        self.second_download, self.was_short = describe_second_download(dataset), self._is_short(dataset)

    def cost(self) -> list[str]:
        release, size = self.release, self.release.stats.host
        stated = "size not stated"
        if size.nodes and size.arcs:
            stated = f"{counted(size.nodes, 'host')} and {counted(size.arcs, 'link')}"
        lines = [f"The web graph {release.id}, of {release.named_crawls}: {stated}."]
        if cost := self._directory:
            lines.append(f"Its languages come from the directory of {self.crawl}, which downloads {cost}.")
        if self.was_short:
            lines.append("Its last count found fewer links than Common Crawl stated, so it is counted again.")
        if not self.paths_left:
            done = f"It is counted. Only another directory or other lists make a new version. {self.second_download}"
            return [*lines, done if self.second_download else "Its files have been read."]
        download = self._estimate(_DOWNLOAD_BYTES) * self.paths_left / len(self.paths)
        memory = self._estimate(_MEMORY_BYTES) + _LARGEST_HOST_BYTES
        waiting = max(download_seconds(download), self._directory.seconds)
        return [
            *lines,
            f"It downloads {self.paths_left:,} of its {counted(len(self.paths), 'file')}, "
            f"about {filesizeformat(download)}{'' if size.arcs else ' if it is of the usual size'}.",
            f"Until it is counted, it needs about {filesizeformat(self._estimate(_DISK_BYTES))} of disk and "
            f"{filesizeformat(memory)} of memory. Then only its tables are kept.",
            f"At {assumed_speed()} it takes about {describe_duration(waiting + self._estimate(_COUNTING_SECONDS))}.",
        ]

    def _estimate(self, each: tuple[float, float]) -> float:
        size = self.release.stats.host
        return each[0] * (size.nodes or _USUAL_HOSTS) + each[1] * (size.arcs or _USUAL_EDGES)

    def needs_consent(self, dataset: Dataset) -> bool:
        return False

    def queue(self, dataset: Dataset) -> None:
        self._check_release(dataset)  # someone may have been quicker
        dataset.update(particulars=msgspec.to_builtins(self.release))
        if self._has_other_parts(dataset):
            dataset.shards.exclude(source__in=self.paths).delete()
            dataset.revise(may_have_spare_tables=True)
        queue_sources(dataset, map(Source.in_common_crawl, self.paths))
        if self.crawl:
            columnar_index.attach_crawl_directory(dataset, self._asking.catalogue, self.crawl)

    def _check_release(self, dataset: Dataset) -> None:
        if (own := dataset.particulars.get("id")) not in (None, self.release.id):
            raise InputError(f"{dataset} holds the web graph {own}. Another release needs another name.")

    def _has_other_parts(self, dataset: Dataset) -> bool:
        """If its parts came out short, any of them may since have been mended under the same name."""
        return set(dataset.shards.values_list("source", flat=True)) != set(self.paths) or self._is_short(dataset)

    def _is_short(self, dataset: Dataset) -> bool:
        return bool(dataset.pk and describe_shortfall(dataset, self._asking.builds))


def describe_shortfall(dataset: Dataset, builds: Builds) -> str:
    """Empty unless it was counted, and has fewer links than were stated."""
    if not (build := builds.open(dataset) if builds.is_whole(dataset) else None):
        return ""
    read, stated = build.facts["edges"], build.origin.provenance.stated_edges or 0
    return f"Its files hold {read:,} of the {stated:,} edges that Common Crawl states." * (read < stated)


def describe_second_download(dataset: Dataset) -> str:
    """Empty while it has its links."""
    if not dataset.has_shed_tables:
        return ""
    size = filesizeformat(dataset.shards.aggregate(size=Sum("bytes_read"))["size"])
    return f"The links of {dataset} were not kept, so each new version of it downloads them again: {size}."


def _newest_crawl(release: Release) -> str:
    if not release.crawls:
        raise InputError(
            f"The list of web graphs is not available, so the crawls of {release.id} are not known. "
            "Name the crawl that gives its languages, as with --crawl."
        )
    if (crawl := max(release.crawls)) < columnar_index.FIRST_CRAWL_WITH_LANGUAGES:
        raise InputError(
            f"{release.id} is from before Common Crawl recorded languages: its newest crawl is {crawl}, and they start "
            f"with {columnar_index.FIRST_CRAWL_WITH_LANGUAGES}."
        )
    return crawl


def whole_list(catalogue: Catalogue, release: str, kind: str) -> list[str]:
    paths = [path for path in catalogue.graph_paths(release, kind) if f"/{kind}/" in path and path.endswith(".gz")]
    if absent := skipped_part(paths) if paths else "part-00000":
        raise InputError(f"The list of the {kind} of {release} lacks {absent}, so the graph is not whole.")
    return paths
