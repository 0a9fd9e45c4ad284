"""A dataset's recipe, as its rows stand when a build starts."""

from typing import NamedTuple

from django.db import transaction
from msgspec.structs import asdict

from ingest.commoncrawl.columnar_index import is_of_a_whole_crawl
from ingest.commoncrawl.ranks import with_ranks
from ingest.jobs.model import FINISHED
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from ingest.recipes.inputs import PageTable, ShardEntry
from ingest.recipes.origin import Asked
from ingest.recipes.relations import DIRECTORY, RANKS, WHOLE_CRAWL
from studies.builds.recipe import Recipe
from studies.versions.chosen_lists import choose_lists, chosen_lists, lists_used_with


class Gathered(NamedTuple):
    dataset: Dataset
    recipe: Recipe | None  # if it has anything to count
    provisional: bool


def gather_recipe(dataset_id: int) -> Gathered:
    with transaction.atomic():
        # A shard that finishes must wait for this lock, so the revision matches the rows read.
        kind = kind_of(dataset := Dataset.objects.select_for_update().get(pk=dataset_id))
        if not kind.has_input():
            return Gathered(dataset, None, not kind.is_settled())
        shards, directory = shard_entries(dataset), dataset.directory
        inputs = kind.inputs(shards)
        inputs = with_ranks(inputs, dataset.ranks) if dataset.ranks else inputs
        relations = kind.gives | (inputs.tables.keys() & {RANKS})
        if directory and not is_of_a_whole_crawl(directory):
            relations -= {WHOLE_CRAWL}
        used = lists_used_with(relations)
        contents = chosen_lists(dataset)
        if any(one.name not in contents for one in used):
            contents = choose_lists(dataset)  # the build was asked for before an upgrade
        own_directory = inputs.tables.pop(DIRECTORY, [])
        recipe = Recipe(
            **asdict(inputs),
            shards=shards,
            directory_files=[part.file for part in directory.parts.order_by("pk")] if directory else own_directory,
            lists={one.name: contents[one.name] for one in used},
            relations=sorted(relations),
        )
        if recipe.request == Asked():  # a pack has the one that made its data
            recipe.request = Asked(kind.name, kind.request.of(dataset).as_data())
        # Hosts that it got from a parent were labelled with the parent's lists.
        inherited = {one.name: recipe.provenance.lists.get(one.name) for one in used if one.labels_hosts}
        versions = {name: inherited.get(name) or one.version for name, one in recipe.lists.items()}
        recipe.provenance.lists = {name: version for name, version in versions.items() if version}
        return Gathered(dataset, recipe, not kind.is_settled())


def shard_entries(dataset: Dataset, *, with_revisits: bool = False) -> list[ShardEntry]:
    """`with_revisits` counts those that the last build took for pages. A recipe must not depend on an earlier build."""
    fields = ("source", "location", "state", "reason", "page_table", "page_table_version", "suffix_list", "pages")
    rows = dataset.shards.values_list(*fields, "skipped", "revisits", "revisited_pages", "sha256", named=True)
    entries, has_pages = [], kind_of(dataset).has_pages
    for row in sorted(rows, key=lambda row: row[:3]):  # each database has its own idea of alphabetical order
        pages = row.pages + row.revisited_pages * with_revisits
        table = PageTable(
            row.page_table, row.page_table_version, row.suffix_list, pages, row.skipped or {}, row.revisits, row.sha256
        )
        counts = row.state in FINISHED and has_pages
        entries.append(ShardEntry(row.source, row.state, row.reason, table if counts else None))
    return entries
