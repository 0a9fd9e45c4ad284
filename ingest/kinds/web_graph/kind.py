import msgspec
from msgspec.structs import replace

from ingest.commoncrawl.catalogue import Release
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.kinds.builds import Builds
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Action, Kind, Status, Words
from ingest.kinds.provenance import RECORDED
from ingest.kinds.web_graph.plan import describe_second_download, describe_shortfall
from ingest.kinds.web_graph.reader import holds_edges, read_graph_part
from ingest.kinds.web_graph.request import GraphRequest
from ingest.recipes.dates import month_of_crawls
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import GRAPH_EDGES, GRAPH_VERTICES, OF_A_WEB_GRAPH


class _Parts(Holdings):
    def recover(self, lost: list[str]) -> None:
        self.dataset.shards.filter(page_table__in=lost).update(page_table="")
        self.dataset.revise(has_shed_tables=True)  # which queues them, and then another build
        raise InputError(f"Parts of {self.dataset} are missing from storage, and are being downloaded again.")


class WebGraph(Kind):
    name, label, request, gives, holdings = "graph", "a web graph", GraphRequest, OF_A_WEB_GRAPH, _Parts
    read_shard, is_retried_by_request = staticmethod(read_graph_part), True

    @property
    def _release(self) -> Release:
        return msgspec.convert(self.dataset.particulars, Release)

    @property
    def _has_languages(self) -> bool:
        return self.dataset.directory_id is not None and self.dataset.next_directory_id is None

    def has_input(self) -> bool:
        """With a part missing, it would pass for the whole web."""
        return self._has_languages and not self.dataset.shards.exclude(state=State.DONE).exists()

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        usual, release, directory = super().inputs(shards), self._release, self.dataset.directory
        parts = sorted(self.dataset.shards.values_list("source", "page_table", "suffix_list"))
        provenance = replace(
            usual.provenance,
            source=f"Common Crawl's web graph {release.id} (links of every kind, from {release.named_crawls})",
            files=len(parts),
            detector=RECORDED if directory and directory.crawl else None,
            suffix_list=", ".join(sorted({suffix_list for _, _, suffix_list in parts})),
            stated_edges=release.stats.host.arcs,
            date=month_of_crawls(" ".join(release.crawls)),
        )
        tables: dict[str, list[str]] = {GRAPH_VERTICES: [], GRAPH_EDGES: []}
        for source, table, _ in parts:
            tables[GRAPH_EDGES if holds_edges(source) else GRAPH_VERTICES].append(table)
        return replace(usual, provenance=provenance, tables=tables, are_shed=True)  # tens of gigabytes

    @property
    def words(self) -> Words:
        return Words(
            notice=f"From Common Crawl's web graph {self._release.id}. Its links are of every kind: hyperlinks, "
            "images, scripts and redirects.",
            resumed_by="--webgraph latest",
            why_directory="A web graph does not say what language a host is in.",
            directory_crawl=max(self._release.crawls, default="latest"),
        )

    def status(self, builds: Builds) -> Status:
        lack = (
            "some files have not. The list below says why" if self._has_languages else "the directory is not complete"
        )
        return Status(
            [("Web graph", self._release.id)],
            f"A web graph is counted only when all of its files and its language directory have been read, and {lack}.",
            describe_second_download(self.dataset),
            faults=[shortfall] if (shortfall := describe_shortfall(self.dataset, builds)) else [],
        )

    @property
    def refusals(self) -> dict[Action, str]:
        return {
            Action.REMOVE_FILES: f"{self.dataset} is a web graph, which counts whole or not at all.",
            Action.LIST_PAGE_TABLES: f"{self.dataset} holds a web graph, which has no pages.",
            Action.DROP_DIRECTORY: f"{self.dataset} has no other source of languages.",
        }


KIND = WebGraph
