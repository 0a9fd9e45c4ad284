"""The relations of a recipe, as DuckDB reads them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ingest import storage
from ingest.formats.web_graph.sorted_runs import blocks_by_least
from ingest.imports.host_languages import DIRECTORY_SCHEMA
from ingest.recipes.connections import Connection, literal, parquet
from ingest.recipes.inputs import PARENT_HOST_SCHEMA, PageTable, shard_frame, site_frame
from ingest.recipes.page_rows import numbered_pages, page_template
from ingest.recipes.relations import DIRECTORY, PAGE_TABLES, PARENT_HOSTS, RANKS, SHARDS, SITES, WHOLE_CRAWL
from studies.builds.products import Batches
from studies.builds.recipe import IN_BLOCKS, Recipe

BATCH_PAGES = 200_000  # sorted into the groups at a time, since DuckDB holds a partitioned write in memory
SCRATCH_FORMAT = "FORMAT parquet, COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 0"


class Rows(NamedTuple):
    """Queries for a relation's rows."""

    whole: str
    by_group: Sequence[str] = ()  # if it is split
    files: Sequence[Path] = ()  # that the build wrote for it
    table: str = ""  # if it is in memory
    blocks: Callable[[], Batches] | None = None  # what a Python product gets, if not the rows of `whole`

    @classmethod
    def in_file(cls, file: Path) -> "Rows":
        return cls(f"FROM {parquet([file])}", files=[file])

    def of_group(self, group: int) -> str:
        return self.by_group[group] if self.by_group else self.whole


def recipe_rows(
    connection: Connection, recipe: Recipe, folder: Path, groups: int, check_claim: Callable[[], None]
) -> dict[str, Rows]:
    directory = [storage.address(file) for file in recipe.directory_files]
    directory.append(_written(DIRECTORY_SCHEMA.empty_table(), folder / "no-directory.parquet"))
    shared = {
        SHARDS: Rows(f"FROM {parquet([_written(shard_frame(recipe.shards), folder / 'shards.parquet')])}"),
        **dict.fromkeys([DIRECTORY, WHOLE_CRAWL], Rows(f"FROM {parquet(directory)}")),
    }
    if PAGE_TABLES not in recipe.relations:
        return shared | {name: _stored(files, IN_BLOCKS.get(name)) for name, files in recipe.tables.items()}
    if RANKS in recipe.relations:
        shared[RANKS] = _stored(recipe.tables[RANKS], None)
    template = page_template(folder)
    pages = Rows(_numbered_pages(0, recipe.page_tables, template))
    if groups > 1:
        for first, tables in _batches(recipe.page_tables):
            check_claim()
            _split_by_domain(connection, _numbered_pages(first, tables, template), groups, folder / f"pages-{first}")
        files = [sorted(folder.glob(f"pages-*/part={group}/*")) for group in range(groups)]
        by_group = [f"FROM {parquet(part)}" if part else f"{pages.whole} LIMIT 0" for part in files]
        pages = Rows(pages.whole, by_group, [file for part in files for file in part])
    parent_hosts = [storage.address(file) for file in recipe.tables.get(PARENT_HOSTS, [])]
    # By name, this adds the columns that an older cut lacks.
    parent_hosts.append(_written(PARENT_HOST_SCHEMA.empty_table(), folder / "no-parent.parquet"))
    return shared | {
        PAGE_TABLES: pages,
        SITES: Rows(f"FROM {parquet([_written(site_frame(recipe.sites), folder / 'sites.parquet')])}"),
        PARENT_HOSTS: Rows(f"FROM {parquet(parent_hosts, by_name=True)}"),
    }


def _stored(tables: Sequence[str], sorted_by: str | None) -> Rows:
    files = [storage.address(table) for table in tables]
    blocks = partial(blocks_by_least, files, sorted_by, storage.filesystem()) if sorted_by else None
    return Rows(f"FROM {parquet(files)}", blocks=blocks)


def _numbered_pages(first_shard: int, tables: Sequence[PageTable], template: str) -> str:
    return numbered_pages([storage.address(table.file) for table in tables], template, first_shard)


def _batches(tables: Sequence[PageTable]) -> Iterator[tuple[int, Sequence[PageTable]]]:
    """The number of each batch's first shard, and its page tables."""
    first = pages = 0
    for number, table in enumerate(tables):
        if number > first and pages + table.pages > BATCH_PAGES:
            yield first, tables[first:number]
            first, pages = number, 0
        pages += table.pages
    yield first, tables[first:]


def _split_by_domain(connection: Connection, pages: str, groups: int, folder: Path) -> None:
    grouped = f"SELECT *, hash(domain) % {groups} AS part FROM ({pages})"
    connection.execute(f"COPY ({grouped}) TO {literal(folder)} ({SCRATCH_FORMAT}, PARTITION_BY part)")


def _written(table: pa.Table, file: Path) -> str:
    pq.write_table(table, file)
    return str(file)
