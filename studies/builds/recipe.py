"""Everything that a build depends on. Two builds of one recipe have the same figures, on any machine."""

from ingest.formats.web_graph.sorted_runs import KEY
from ingest.recipes.inputs import Inputs, PageTable, ShardEntry
from ingest.recipes.relations import GRAPH_EDGES, GRAPH_VERTICES
from studies.builds.lists import ListContents

RECIPE_FILE = "recipe.json"  # in the build's folder
IN_BLOCKS = {GRAPH_VERTICES: "host", GRAPH_EDGES: KEY}  # the relations that are stored in sorted blocks, and by what


class Recipe(Inputs, kw_only=True):
    shards: list[ShardEntry]  # in the order of their names
    directory_files: list[str]
    lists: dict[str, ListContents]
    relations: list[str] = []

    @property
    def page_tables(self) -> list[PageTable]:
        """A shard's number in the build is its place in this list."""
        return [shard.page_table for shard in self.shards if shard.page_table]

    @property
    def is_counted_in_arrays(self) -> bool:
        """On the worker, and beside DuckDB."""
        return not IN_BLOCKS.keys().isdisjoint(self.relations)
