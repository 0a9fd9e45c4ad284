"""A host-level web graph of Common Crawl: its parts, and what it will cost."""

import json
import re
from dataclasses import dataclass
from itertools import count

from django.db.models import Sum
from django.template.defaultfilters import filesizeformat

from ingest import storage
from ingest.commoncrawl import columnar_index
from ingest.commoncrawl.catalogue import Catalogue, Release
from ingest.commoncrawl.costs import BYTES_A_SECOND, describe_duration
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.models import Dataset

_PART_NUMBER = re.compile(r"/part-(\d{1,9})\D[^/]*$")
_USUAL_HOSTS, _USUAL_EDGES = 300_000_000, 6_000_000_000  # for a release whose size is not stated

# For a host and for an edge. The download is from Common Crawl's announcements, and the rest from the benchmark,
# with the time of a slow machine.
_DOWNLOAD_BYTES = 8, 4.5
_DISK_BYTES = 12, 8
_MEMORY_BYTES = 25, 0
_COUNTING_SECONDS = 1e-6, 2.4e-7


@dataclass(frozen=True)
class GraphPlan:
    release: Release
    paths: list[str]
    paths_left: int  # to download
    directory_crawl: str  # none if the dataset keeps the directory that it has
    directory_parts_left: int
    second_download: str  # what a change would cost, if it is counted already
    was_short: bool

    def in_words(self) -> list[str]:
        release, size = self.release, self.release.stats.host
        stated = f"{size.nodes:,} hosts and {size.arcs:,} links" if size.nodes and size.arcs else "size not stated"
        lines = [f"The web graph {release.id}, of {', '.join(release.crawls)}: {stated}."]
        if self.directory_parts_left:
            cost = columnar_index.describe_cost(self.directory_parts_left)
            lines.append(f"Its languages come from the directory of {self.directory_crawl}, which downloads {cost}.")
        if self.was_short:
            lines.append("Its last count found fewer links than Common Crawl stated, so it is counted again.")
        if not self.paths_left:
            counted = f"It is counted. Only another directory or other lists make a new version. {self.second_download}"
            return [*lines, counted if self.second_download else "Its files have been read."]
        download = self._cost(_DOWNLOAD_BYTES) * self.paths_left / len(self.paths)
        waiting = max(download / BYTES_A_SECOND, columnar_index.least_seconds(self.directory_parts_left))
        return [
            *lines,
            f"It downloads {self.paths_left:,} of its {len(self.paths):,} files, about {filesizeformat(download)}"
            f"{'' if size.arcs else ' if it is of the usual size'}.",
            f"Until it is counted, it needs about {filesizeformat(self._cost(_DISK_BYTES))} of disk and "
            f"{filesizeformat(self._cost(_MEMORY_BYTES))} of memory. Then only the tables of pairs are kept.",
            f"At 100 Mbit/s it takes about {describe_duration(waiting + self._cost(_COUNTING_SECONDS))}.",
        ]

    def _cost(self, each: tuple[float, float]) -> float:
        size = self.release.stats.host
        return each[0] * (size.nodes or _USUAL_HOSTS) + each[1] * (size.arcs or _USUAL_EDGES)


def holds_edges(path: str) -> bool:
    return "/edges/" in path


def describe_second_download(dataset: Dataset) -> str:
    size = filesizeformat(dataset.shards.aggregate(size=Sum("bytes_read"))["size"])
    return f"The links of {dataset} were not kept, so each new version of it downloads them again: {size}."


def plan_graph(catalogue: Catalogue, name: str, release_id: str, crawl: str | None) -> GraphPlan:
    """With no `crawl`, the directory is the dataset's own, or else that of the release's newest crawl."""
    dataset = Dataset.objects.filter(name=name).first() or Dataset()
    dataset.check_kind(Dataset.Kind.GRAPH)
    own = dataset.release["id"] if dataset.release else ""
    # "latest" keeps the meaning it had, so that the same command still resumes after a new release appears.
    release = catalogue.release((release_id.lower() == "latest" and own) or release_id)
    if own not in ("", release.id):
        raise InputError(f"{name} holds the web graph {own}. Another release needs another name.")

    directory = dataset.next_directory or dataset.directory
    crawl = catalogue.crawl_id(crawl) if crawl else directory.crawl if directory else _newest_crawl(release)
    paths = [path for kind in ("vertices", "edges") for path in _whole_list(catalogue, release.id, kind)]
    read = _parts_read(dataset, paths) if dataset.pk else 0
    again = describe_second_download(dataset) if dataset.has_shed_its_links else ""
    parts_left = columnar_index.parts_left(catalogue, crawl) if crawl else 0
    return GraphPlan(
        release, paths, len(paths) - read, crawl, parts_left, again, bool(dataset.pk) and _is_short(dataset)
    )


def has_other_parts(dataset: Dataset, paths: list[str]) -> bool:
    """Than these. If its parts came out short, any of them may since have been mended under the same name."""
    return set(dataset.shards.values_list("source", flat=True)) != set(paths) or _is_short(dataset)


def _is_short(dataset: Dataset) -> bool:
    counts = dataset.builds.filter(revision=dataset.revision, state=State.DONE)
    manifests = (json.loads(storage.read(f"{count.folder}/manifest.json")) for count in counts)
    return any(one["facts"]["edges"] < one["provenance"].get("stated_edges", 0) for one in manifests)


def _parts_read(dataset: Dataset, paths: list[str]) -> int:
    if dataset.has_shed_its_links and has_other_parts(dataset, paths):
        return 0
    return dataset.shards.filter(state=State.DONE, source__in=paths).count()


def _newest_crawl(release: Release) -> str:
    if (crawl := max(release.crawls)) < columnar_index.FIRST_CRAWL_WITH_LANGUAGES:
        raise InputError(
            f"{release.id} is from before Common Crawl recorded languages: its newest crawl is {crawl}, and they start "
            f"with {columnar_index.FIRST_CRAWL_WITH_LANGUAGES}."
        )
    return crawl


def _whole_list(catalogue: Catalogue, release: str, kind: str) -> list[str]:
    paths = [path for path in catalogue.graph_paths(release, kind) if f"/{kind}/" in path and path.endswith(".gz")]
    numbers = {int(found[1]) for found in map(_PART_NUMBER.search, paths) if found}
    if (absent := next(number for number in count() if number not in numbers)) < len(numbers) or not paths:
        raise InputError(f"The list of the {kind} of {release} lacks part-{absent:05}, so the graph is not whole.")
    return paths
