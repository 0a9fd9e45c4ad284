"""A dataset's recipe, as its rows stand when a build starts."""

from typing import NamedTuple

from django.db import transaction

from ingest.commoncrawl.web_graphs import holds_edges
from ingest.jobs.model import FINISHED, State
from ingest.models import ChosenSite, Dataset
from ingest.recipes.inputs import NOT_DRAWN, UNREAD, PageTable, ShardEntry, SiteEntry, WebGraph
from studies.builds.recipe import Recipe
from studies.versions.chosen_lists import choose_lists, chosen_lists, lists_for
from studies.versions.origins import origin_of
from studies.versions.schedule import is_settled


class Gathered(NamedTuple):
    dataset: Dataset
    recipe: Recipe
    provisional: bool


def gather_recipe(dataset_id: int) -> Gathered:
    with transaction.atomic():
        # A shard that finishes must wait for this lock, so the revision matches the rows read.
        dataset = Dataset.objects.select_for_update().get(pk=dataset_id)
        contents = chosen_lists(dataset)
        if any(one.name not in contents for one in lists_for(dataset)):
            contents = choose_lists(dataset)  # the build was asked for before an upgrade
        shards, directory = shard_entries(dataset), dataset.directory
        origin = origin_of(dataset, shards, contents)
        recipe = Recipe(
            provenance=origin.provenance,
            shards=shards,
            imported_pairs=dataset.pairs_file,
            directory_key=origin.directory_key,
            directory_files=[part.file for part in directory.parts.order_by("pk")] if directory else [],
            lists=contents,
            web_graph=_web_graph(dataset) if dataset.is_web_graph else None,
            is_sample=origin.is_sample,
            sites=_site_entries(dataset) if dataset.is_of_chosen_sites else [],
            parent_hosts=dataset.slice.hosts_file if dataset.is_slice else "",
            choices=origin.choices,
        )
        return Gathered(dataset, recipe, not is_settled(dataset))


def shard_entries(dataset: Dataset, *, with_revisits: bool = False) -> list[ShardEntry]:
    """`with_revisits` counts those that the last build took for pages. A recipe must not depend on an earlier build."""
    fields = ("source", "location", "state", "reason", "page_table", "page_table_version", "suffix_list", "pages")
    rows = dataset.shards.values_list(*fields, "skipped", "revisits", "revisited_pages", "sha256", named=True)
    entries = []
    for row in sorted(rows, key=lambda row: row[:3]):  # each database has its own idea of alphabetical order
        pages = row.pages + row.revisited_pages * with_revisits
        table = PageTable(
            row.page_table, row.page_table_version, row.suffix_list, pages, row.skipped or {}, row.revisits, row.sha256
        )
        counts = row.state in FINISHED and not dataset.is_web_graph
        entries.append(ShardEntry(row.source, row.state, row.reason, table if counts else None))
    return entries


def _web_graph(dataset: Dataset) -> WebGraph:
    graph = WebGraph([], [])
    for source, table in sorted(dataset.shards.values_list("source", "page_table")):
        (graph.edge_tables if holds_edges(source) else graph.vertex_tables).append(table)
    return graph


def _site_entries(dataset: Dataset) -> list[SiteEntry]:
    choice = dataset.site_choice
    passed_over = NOT_DRAWN if choice.state == State.DONE else UNREAD
    entries = {domain: SiteEntry(domain, 0, passed_over) for domain in choice.criteria["domains"]}
    entries |= {domain: SiteEntry(domain, 0, ChosenSite.Outcome.NO_MATCH) for domain in choice.ruled_out}
    failed = set(dataset.shards.filter(state=State.FAILED).values_list("source", flat=True))
    for domain, pages, outcome, batch in dataset.sites.values_list("domain", "pages", "outcome", "batch"):
        entries[domain] = SiteEntry(
            domain, pages, outcome or (ChosenSite.Outcome.FAILED if batch in failed else UNREAD)
        )
    return [entries[domain] for domain in sorted(entries)]
