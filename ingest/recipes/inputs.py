"""What a dataset gives a build."""

import msgspec
import pyarrow as pa

# What a product may read of the recipe.
PAGE_TABLES = "recipe.page_tables"  # with `shard`, and `page`, which numbers pages by shard and place in the archive
SHARDS = "recipe.shards"
DIRECTORY = "recipe.directory"
SITES = "recipe.sites"  # if they were chosen
PARENT_HOSTS = "recipe.parent_hosts"  # for a slice, the languages and types that its parent gives
IMPORTED_PAIRS = "recipe.imported_pairs"
# A `WorkerProduct` gets these two as `sorted_runs` reads them: in blocks, by their least host and their least key.
GRAPH_VERTICES = "recipe.graph_vertices"
GRAPH_EDGES = "recipe.graph_edges"

OF_PAGES = frozenset({PAGE_TABLES, SHARDS, DIRECTORY, SITES, PARENT_HOSTS})
OF_AN_IMPORT = frozenset({IMPORTED_PAIRS})
OF_A_WEB_GRAPH = frozenset({GRAPH_VERTICES, GRAPH_EDGES, SHARDS, DIRECTORY})
RELATIONS = OF_PAGES | OF_AN_IMPORT | OF_A_WEB_GRAPH

NOT_DRAWN, UNREAD = "not drawn", "not read yet"
SITE_STATES = ["read", "not in this crawl", "no matching page", "failed", NOT_DRAWN, UNREAD]

PARENT_HOST_SCHEMA = pa.schema(dict.fromkeys(["host", "language", "language_source", "type"], pa.string()))
_SITE_SCHEMA = pa.schema({"domain": pa.string(), "pages": pa.int64(), "state": pa.string()})


class PageTable(msgspec.Struct):
    file: str
    version: int
    suffix_list: str
    pages: int
    skipped: dict[str, int]
    revisits: int = 0  # rows that are no pages until `Revisits` has found their originals
    sha256: str = ""  # of the archive


class ShardEntry(msgspec.Struct):
    source: str
    state: str
    reason: str
    page_table: PageTable | None  # if its pages count


class SiteEntry(msgspec.Struct):
    domain: str
    pages: int
    state: str


class WebGraph(msgspec.Struct):
    vertex_tables: list[str]
    edge_tables: list[str]


def shard_frame(shards: list[ShardEntry]) -> pa.Table:
    numbers = iter(range(len(shards)))
    return pa.table(
        {
            "position": pa.array(range(len(shards)), pa.int32()),
            "shard": pa.array([next(numbers) if shard.page_table else None for shard in shards], pa.int32()),
            "source": pa.array([shard.source for shard in shards], pa.string()),
            "state": pa.array([shard.state for shard in shards], pa.string()),
            "pages": pa.array([shard.page_table.pages if shard.page_table else 0 for shard in shards], pa.int64()),
            "reason": pa.array([shard.reason for shard in shards], pa.string()),
        }
    )


def site_frame(sites: list[SiteEntry]) -> pa.Table:
    return pa.Table.from_pylist(msgspec.to_builtins(sites), _SITE_SCHEMA)
