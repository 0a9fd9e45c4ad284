"""Everything that a build depends on. Two builds of one recipe have the same figures, on any machine."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from ingest import storage
from ingest.formats.web_graph.sorted_runs import KEY
from ingest.recipes.inputs import Inputs, PageTable, ShardEntry
from ingest.recipes.relations import (
    GRAPH_EDGES,
    GRAPH_VERTICES,
    IMPORTED_PAIRS,
    PARENT_HOSTS,
    WHOLE_CRAWL,
    WHOLE_TABLES,
)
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
    def is_of_whole_crawls(self) -> bool:
        """A web graph or a census. Either is counted on the worker, in arrays beside DuckDB."""
        return not {*IN_BLOCKS, WHOLE_CRAWL}.isdisjoint(self.relations)

    @property
    def duckdb_memory_share(self) -> float:
        """The rest is for arrays beside it: a web graph's are large, and a census holds a batch at a time."""
        if not IN_BLOCKS.keys().isdisjoint(self.relations):
            return 1 / 4
        return 2 / 3 if WHOLE_CRAWL in self.relations else 1

    @property
    def suits_spark(self) -> bool:
        """A domain graph comes indexed, so a cluster would only copy it."""
        return not self.is_of_whole_crawls and WHOLE_TABLES.isdisjoint(self.relations)

    @property
    def files(self) -> list[str]:
        """All that it names in storage. A build from a pack without pages names none."""
        tables = (file for files in self.tables.values() for file in files)
        return list(filter(None, [*(table.file for table in self.page_tables), *tables, *self.directory_files]))

    def with_files(self, moved: Callable[[str], str]) -> "Recipe":
        """Each under its new name, or left out if that is empty."""

        def all_moved(files: list[str]) -> list[str]:
            return list(filter(None, map(moved, files)))

        shards = [
            replace(shard, page_table=table and replace(table, file=table.file and moved(table.file)))
            for shard in self.shards
            for table in [shard.page_table]
        ]
        tables = {name: all_moved(files) for name, files in self.tables.items()}
        return replace(self, shards=shards, tables=tables, directory_files=all_moved(self.directory_files))


def stored_recipe(folder: str) -> Recipe | None:
    """Format 1 stored none. Where a recipe and its manifest both state something, go by the manifest."""
    try:
        stored = msgspec.json.decode(storage.read(f"{folder}/{RECIPE_FILE}"))
    except FileNotFoundError:
        return None
    if "relations" not in stored:  # in format 2
        tables = {IMPORTED_PAIRS: stored["imported_pairs"], PARENT_HOSTS: stored["parent_hosts"]}
        stored["tables"] = {name: [file] for name, file in tables.items() if file}
    return msgspec.convert(stored, Recipe)
