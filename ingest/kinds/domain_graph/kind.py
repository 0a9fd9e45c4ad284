from typing import Any

from msgspec.structs import replace

from ingest import storage
from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import State
from ingest.kinds.builds import Builds
from ingest.kinds.domain_graph.held import Held
from ingest.kinds.domain_graph.jobs import fetch_piece, index_pieces
from ingest.kinds.domain_graph.request import DomainGraphRequest
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Action, Kind, Status, Words
from ingest.recipes.dates import month_of_crawls
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import OF_A_DOMAIN_GRAPH


class _Tables(Holdings):
    def besides_shards(self) -> set[str]:
        return set(Held.by(self.dataset).tables.values())

    def prepare(self, attempt: Attempt[Any]) -> None:
        self.dataset.refresh_from_db()
        if Held.by(self.dataset).tables or not DomainGraph(self.dataset).has_input():
            return
        if lost := storage.missing(list(self.dataset.shards.values_list("page_table", flat=True))):
            self.dataset.shards.filter(page_table__in=lost).restart()
        else:
            index_pieces(self.dataset, attempt)

    def recover(self, lost: list[str]) -> None:
        replace(Held.by(self.dataset), tables={}).store(self.dataset)
        self.dataset.shards.all().restart()
        raise InputError(f"Tables of {self.dataset} are missing from storage, so its files are downloaded again.")


class DomainGraph(Kind):
    name, label, request, holdings = "domain_graph", "a domain graph", DomainGraphRequest, _Tables
    gives = OF_A_DOMAIN_GRAPH
    read_shard, is_retried_by_request = staticmethod(fetch_piece), True

    def has_input(self) -> bool:
        """With a piece missing, it would pass for the whole web."""
        return not self.dataset.shards.exclude(state=State.DONE).exists()

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        usual, held = super().inputs(shards), Held.by(self.dataset)
        crawls = held.release.named_crawls
        provenance = replace(
            usual.provenance,
            source=f"Common Crawl's domain graph {held.release.id} (from {crawls})",
            date=month_of_crawls(crawls),
        )
        tables = {f"recipe.{name}": [file] for name, file in held.tables.items()}
        return replace(usual, provenance=provenance, tables=tables)

    @property
    def words(self) -> Words:
        release = self.dataset.particulars.get("release", {}).get("id", "")
        return Words(
            unit="piece",
            units="pieces",
            of=" of its three files",
            notice=f"From Common Crawl's domain graph {release}. Its links are of every kind: hyperlinks, images, "
            "scripts and redirects. A platform's customers count as the platform, so me.github.io is github.io.",
            resumed_by="--domaingraph latest",
        )

    def status(self, builds: Builds) -> Status:
        return Status(
            [("Domain graph", Held.by(self.dataset).release.id)],
            "A domain graph is shown only when its three files are whole. The list below says what is missing.",
        )

    @property
    def refusals(self) -> dict[Action, str]:
        no_pages = f"{self.dataset} holds a domain graph, which has no pages."
        return {
            Action.REMOVE_FILES: f"{self.dataset} is a domain graph, which counts whole or not at all.",
            **dict.fromkeys([Action.LIST_PAGE_TABLES, Action.ADD_DIRECTORY], no_pages),
        }


KIND = DomainGraph
