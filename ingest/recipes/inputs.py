"""What a dataset gives a build."""

from typing import Self

import msgspec
import pyarrow as pa
from msgspec.structs import replace

from ingest.formats.site_lists import Cells, ListColumns
from ingest.recipes.origin import Origin

READ, NO_MATCH, NOT_DRAWN, UNREAD = "read", "no matching page", "not drawn", "not read yet"
SITE_STATES = [READ, "not in this crawl", NO_MATCH, "failed", NOT_DRAWN, UNREAD]

PARENT_HOST_SCHEMA = pa.schema(
    dict.fromkeys(["host", "language", "language_source", "type"], pa.string())
    | {"other_languages": pa.list_(pa.string())}  # null if the parent did not count them
)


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
    revisited_pages: int = 0  # that its build counted besides. Only a pack's recipe says.


class SiteEntry(msgspec.Struct, omit_defaults=True):
    site: str = msgspec.field(name="domain")  # as format 2 stored it
    pages: int
    state: str
    cells: Cells = []


class Inputs(Origin, kw_only=True):
    """The part of a recipe that depends on the kind of dataset."""

    tables: dict[str, list[str]] = {}  # the stored files of each relation, besides page tables and the directory
    sites: list[SiteEntry] = []
    are_shed: bool = False  # the tables of its shards are too large to keep, and go once they are counted

    @property
    def columns(self) -> ListColumns:
        return ListColumns(self.headings, {one.site: one.cells for one in self.sites if one.cells})

    def with_columns(self, columns: ListColumns) -> Self:
        """Every site that they speak of gets an entry."""
        entries = {site: SiteEntry(site, 0, NO_MATCH) for site in columns.cells} | {one.site: one for one in self.sites}
        sites = [replace(entries[site], cells=columns.cells.get(site, [])) for site in sorted(entries)]
        return replace(self, headings=columns.headings, sites=sites)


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
    from ingest.formats.hosts.urls import site_of_host  # whose list of suffixes few processes need

    hosts = (site_of_host(one.site) for one in sites)
    return pa.table(
        {
            "site": pa.array([one.site for one in sites], pa.string()),
            "domain": pa.array([host and host.domain for host in hosts], pa.string()),
            "pages": pa.array([one.pages for one in sites], pa.int64()),
            "state": pa.array([one.state for one in sites], pa.string()),
            "cells": pa.array([one.cells for one in sites], pa.list_(pa.string())),
        }
    )
