"""Everything that a build depends on. Two builds of one recipe have the same figures, on any machine."""

import msgspec

from ingest.recipes.inputs import OF_A_WEB_GRAPH, OF_AN_IMPORT, OF_PAGES, PageTable, ShardEntry, SiteEntry, WebGraph
from ingest.recipes.origin import PageChoice, Provenance
from studies.builds.lists import ListContents

RECIPE_FILE = "recipe.json"  # in the build's folder


class Recipe(msgspec.Struct):
    provenance: Provenance
    shards: list[ShardEntry]  # in the order of their names
    imported_pairs: str
    directory_key: str | None
    directory_files: list[str]
    lists: dict[str, ListContents]
    web_graph: WebGraph | None = None
    is_sample: bool = False
    sites: list[SiteEntry] = []
    parent_hosts: str = ""
    choices: list[PageChoice] = []

    @property
    def page_tables(self) -> list[PageTable]:
        """A shard's number in the build is its place in this list."""
        return [shard.page_table for shard in self.shards if shard.page_table]

    @property
    def relations(self) -> frozenset[str]:
        return OF_A_WEB_GRAPH if self.web_graph else OF_AN_IMPORT if self.imported_pairs else OF_PAGES
