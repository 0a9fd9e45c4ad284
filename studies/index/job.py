"""A worker's part in indexing: make a recipe's products, describe them, and publish them."""

from collections import Counter

import msgspec
from django.conf import settings

from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.models import Dataset
from ingest.reading.page import facts_kept
from studies.index import connections
from studies.index.definitions import Definitions
from studies.index.engines.duckdb_engine import DuckDbEngine
from studies.index.gathering import gather_recipe
from studies.index.lost_inputs import WAITING, are_inputs_stored
from studies.index.manifest import FORMAT_VERSION, Manifest, StoredProduct
from studies.index.plan import make_plan
from studies.index.recipe import RECIPE_FILE, Recipe
from studies.models import Build, BuildCounter


def build_index(definitions: Definitions, attempt: Attempt[Build]) -> None:
    dataset, recipe, provisional = gather_recipe(attempt.job.dataset_id, definitions.lists)
    attempt.commit(revision=dataset.revision, shard_count=len(recipe.page_tables), provisional=provisional)
    if not (recipe.imported_pairs or recipe.page_tables):
        raise InputError(f"{dataset} has no finished files to index.")
    if not are_inputs_stored(dataset, recipe, has_waited=attempt.job.reason == WAITING):
        attempt.row.postpone(WAITING, settings.ATLAS_COOL_DOWN_SECONDS)
        return
    plan = make_plan(definitions.products, recipe.relations, definitions.stored, definitions.constants)

    (local := attempt.scratch / "index").mkdir()
    (local / RECIPE_FILE).write_bytes(msgspec.json.encode(recipe))
    with connections.connect(settings.ATLAS_MEMORY_MB, attempt.scratch / "spill") as connection:
        attempt.on_lost = connection.interrupt
        products, facts = DuckDbEngine(connection, recipe, plan, attempt.scratch, attempt.report).run(local)

    manifest = _manifest(definitions, recipe, products, facts)
    folder = attempt.store(local, f"{dataset.folder}/builds")
    with attempt.finishing(folder=folder, manifest=msgspec.to_builtins(manifest)):
        if not provisional:
            Build.objects.filter(pk=attempt.job.pk).update(number=_next_number(dataset))


def _manifest(
    definitions: Definitions, recipe: Recipe, products: dict[str, StoredProduct], facts: dict[str, int]
) -> Manifest:
    versions = sorted({table.version for table in recipe.page_tables})
    is_wat = recipe.provenance.kind == Dataset.Kind.WAT
    return Manifest(
        format=FORMAT_VERSION,
        provenance=recipe.provenance,
        directory_key=recipe.directory_key,
        page_table_versions=versions,
        page_facts=facts_kept(versions[0], from_wat=is_wat) if versions else [],
        answers=sorted({need for answers in definitions.answers for need in answers(recipe.provenance, facts)}),
        products=products,
        columns=dict(definitions.columns),
        facts=facts,
        skipped=dict(sum((Counter(table.skipped) for table in recipe.page_tables), Counter())),
    )


def _next_number(dataset: Dataset) -> int:
    counter, _ = BuildCounter.objects.select_for_update().get_or_create(dataset_name=dataset.name)
    counter.last_number += 1
    counter.save()
    return counter.last_number
