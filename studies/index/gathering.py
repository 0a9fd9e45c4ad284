"""A dataset's recipe, as its rows stand when a build starts."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from django.db import transaction

from ingest.commoncrawl.catalogue import Release
from ingest.commoncrawl.web_graphs import holds_edges
from ingest.jobs.model import FINISHED
from ingest.models import Dataset
from studies.index.chosen_lists import choose_lists, chosen_lists, lists_for
from studies.index.lists import ExtensibleList, Lists
from studies.index.manifest import Provenance
from studies.index.recipe import PageTable, Recipe, ShardEntry, WebGraph
from studies.index.schedule import is_settled

_RECORDED = "Common Crawl's CLD2"


class Gathered(NamedTuple):
    dataset: Dataset
    recipe: Recipe
    provisional: bool


def gather_recipe(dataset_id: int, lists: Sequence[ExtensibleList]) -> Gathered:
    with transaction.atomic():
        # A shard that finishes must wait for this lock, so the revision matches the rows read.
        dataset = Dataset.objects.select_for_update().get(pk=dataset_id)
        contents = chosen_lists(dataset)
        if any(
            one.name not in contents for one in lists_for(dataset, lists)
        ):  # the build was asked for before an upgrade
            contents = choose_lists(dataset, lists)
        shards, directory = shard_entries(dataset), dataset.directory
        recipe = Recipe(
            provenance=_graph_provenance(dataset, contents)
            if dataset.is_web_graph
            else _provenance(dataset, shards, contents),
            shards=shards,
            imported_pairs=dataset.pairs_file,
            directory_key=directory.crawl or str(directory.key) if directory else None,
            directory_files=[part.file for part in directory.parts.order_by("pk")] if directory else [],
            lists=contents,
            web_graph=_web_graph(dataset) if dataset.is_web_graph else None,
        )
        return Gathered(dataset, recipe, not is_settled(dataset))


def shard_entries(dataset: Dataset) -> list[ShardEntry]:
    """Sorted here, since each database has its own idea of alphabetical order."""
    fields = ("source", "location", "state", "reason", "page_table", "page_table_version", "suffix_list", "pages")
    rows = sorted(dataset.shards.values_list(*fields, "skipped", named=True), key=lambda row: row[:3])
    return [
        ShardEntry(
            row.source,
            row.state,
            row.reason,
            PageTable(row.page_table, row.page_table_version, row.suffix_list, row.pages, row.skipped or {})
            if row.state in FINISHED and not dataset.is_web_graph
            else None,
        )
        for row in rows
    ]


def _web_graph(dataset: Dataset) -> WebGraph:
    graph = WebGraph([], [])
    for source, table in sorted(dataset.shards.values_list("source", "page_table")):
        (graph.edge_tables if holds_edges(source) else graph.vertex_tables).append(table)
    return graph


def _graph_provenance(dataset: Dataset, lists: Lists) -> Provenance:
    release, directory = msgspec.convert(dataset.release, Release), dataset.directory
    return Provenance(
        kind=dataset.kind,
        source=f"Common Crawl's web graph {release.id} (links of every kind, from {', '.join(release.crawls)})",
        crawl=None,
        seed=None,
        files=dataset.shards.count(),
        detector=_RECORDED if directory and directory.crawl else None,
        model_sha256=None,
        directory=str(directory) if directory else None,
        suffix_list=", ".join(sorted(set(dataset.shards.values_list("suffix_list", flat=True)))),
        platform_list=lists["platform_list"].version,
        library_rules="",
        synthetic=False,
        asset_list=lists["asset_list"].version,
        stated_edges=release.stats.host.arcs,
    )


def _provenance(dataset: Dataset, shards: list[ShardEntry], lists: Lists) -> Provenance:
    reads_text = dataset.kind not in (Dataset.Kind.WAT, Dataset.Kind.PAIRS)
    recorded = _RECORDED if dataset.kind == Dataset.Kind.WAT else None
    tables = [shard.page_table for shard in shards if shard.page_table]
    return Provenance(
        kind=dataset.kind or Dataset.Kind.FULL,
        source=_source(dataset, [shard.source for shard in shards if shard.page_table]),
        crawl=dataset.crawl or None,
        seed=dataset.seed,
        files=len(tables),
        detector=dataset.get_detector_display() if reads_text else recorded,
        model_sha256=dataset.model_digest if reads_text and dataset.model_digest else None,
        directory=str(dataset.directory) if dataset.directory else None,
        suffix_list=", ".join(sorted({table.suffix_list for table in tables})) or None,
        synthetic=dataset.synthetic,
        platform_list=lists["platform_list"].version,
        library_rules=lists["library_rules"].version,
    )


def _source(dataset: Dataset, file_names: list[str]) -> str:
    if dataset.synthetic:
        return "a synthetic crawl, not real data"
    if dataset.kind == Dataset.Kind.PAIRS:
        return dataset.pairs_source
    paths = [name.split("/") for name in file_names]
    crawls = [path[1] if path[0] == "crawl-data" and len(path) > 2 else "" for path in paths]
    if not any(crawls):
        return "web archive files"
    named = ", ".join(["Common Crawl", *sorted(set(crawls) - {""})])
    return named if all(crawls) else f"{named} and other archive files"
