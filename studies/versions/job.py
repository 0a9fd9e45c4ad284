"""A worker's part in indexing: make a recipe's products, describe them, and publish them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from ingest import storage
from ingest.datasets.job_database import job_database
from ingest.errors import InputError, MisfitPartsError, TemporaryError
from ingest.formats.page import facts_kept
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import State
from ingest.kinds.registry import holdings_of, kind_of
from ingest.models import Dataset
from ingest.recipes.dates import with_capture_dates
from ingest.recipes.revisits import Revisits
from studies.builds.engines.duckdb_engine import DuckDbEngine
from studies.builds.engines.results import Built
from studies.builds.manifest import FORMAT_VERSION, Manifest, write_manifest
from studies.builds.plan import Definitions, Plan, make_plan
from studies.builds.recipe import RECIPE_FILE, Recipe
from studies.builds.stored import StoredProducts
from studies.models import Build, BuildCounter
from studies.versions.lost_inputs import WAITING, are_inputs_stored
from studies.versions.publishing import review_new_build
from studies.versions.recipes import gather_recipe


def build_index(definitions: Definitions, attempt: Attempt[Build]) -> None:
    holdings_of(attempt.job.dataset).prepare(attempt)
    dataset, recipe, provisional = gather_recipe(attempt.job.dataset_id)
    shard_count = len(recipe.page_tables) if recipe else 0
    attempt.commit(revision=dataset.revision, shard_count=shard_count, provisional=provisional, made=0)
    if recipe is None:  # it changed after this build was queued
        if not kind_of(dataset).words.resumed_by:
            raise InputError(f"{dataset} has no finished files to index.")
        with attempt.committing():
            attempt.row.cancel()
            dataset.revise()  # so that another follows once it is whole
        return
    if not are_inputs_stored(dataset, recipe, has_waited=attempt.job.reason == WAITING):
        attempt.row.postpone(WAITING, settings.ATLAS_COOL_DOWN_SECONDS)
        return
    plan = make_plan(definitions.products, set(recipe.relations), definitions.stored, definitions.constants)

    folder = attempt.reserve(f"{dataset.folder}/builds", "index")
    (local := attempt.scratch / "index").mkdir()
    (local / RECIPE_FILE).write_bytes(msgspec.json.encode(recipe))
    with _shared_scratch(dataset, folder) as scratch:
        whole = _with_revisits(attempt, recipe, scratch)
        if (url := settings.ATLAS_SPARK_URL) and recipe.suits_spark:
            built = _on_spark(url, attempt, whole, plan, folder, scratch)
        else:
            built = _on_duckdb(attempt, whole, plan, local)
    storage.move_in(local, folder)
    if StoredProducts(folder, built.products).lost_files():
        raise TemporaryError("some of the build's files were deleted while it was being made")

    # A dataset has one build under way at a time, so no other can take the number before this one commits.
    number = None if provisional else BuildCounter.next_for(dataset.name)
    write_manifest(folder, _manifest(definitions, dataset, number, whole, built))
    with transaction.atomic():
        Dataset.objects.select_for_update().filter(pk=dataset.pk).first()  # it may be being published
        with attempt.finishing(folder=folder, number=number):
            _publish(attempt.job.pk, dataset, recipe, whole)


def _publish(build_id: int, dataset: Dataset, recipe: Recipe, whole: Recipe) -> None:
    """`dataset` is as the recipe found it."""
    build = Build.objects.get(pk=build_id)
    review_new_build(build, recipe)
    if build.number:
        BuildCounter.objects.update_or_create(dataset_name=dataset.name, defaults={"last_number": build.number})
    if recipe.are_shed:
        dataset.shed_tables()
    for read, filled in zip(recipe.page_tables, whole.page_tables, strict=True):
        if read.revisits:
            dataset.shards.filter(page_table=read.file).update(revisited_pages=filled.pages - read.pages)


def _with_revisits(attempt: Attempt[Build], recipe: Recipe, scratch: str) -> Recipe:
    """As the engines get it: its page tables hold pages alone, and revisits are among them."""
    if not any(table.revisits for table in recipe.page_tables):
        return recipe
    whole = deepcopy(recipe)
    shards = [shard for shard in whole.shards if shard.page_table]
    with job_database(attempt) as connection:
        revisits = Revisits(connection, recipe.page_tables, attempt.scratch)
        for number, table in revisits.filled_tables():
            attempt.pause(0)
            storage.move_in(local := Path(table.file), stored := f"{scratch}/{local.name}")
            shards[number].page_table = replace(table, file=stored)
        whole.provenance.missing_originals = revisits.describe_missing(sum(one.pages for one in whole.page_tables))
    return whole


def _on_duckdb(attempt: Attempt[Build], recipe: Recipe, plan: Plan, local: Path) -> Built:
    with job_database(attempt, recipe.duckdb_memory_share) as connection:
        engine = DuckDbEngine(connection, recipe, plan, attempt.scratch, local, lambda made: attempt.report(made=made))
        try:
            return engine.run()
        except MisfitPartsError as error:
            with attempt.committing():  # any of them may be the one at fault, and another count would fail too
                attempt.job.dataset.update(may_have_spare_tables=True)
                attempt.job.dataset.shards.filter(state=State.DONE).fail(error.reason)
            raise


def _on_spark(url: str, attempt: Attempt[Build], recipe: Recipe, plan: Plan, folder: str, scratch: str) -> Built:
    if not find_spec("pyspark"):
        raise InputError("ATLAS_SPARK_URL is set, and the worker lacks Spark's client. Install crawl-atlas[spark].")
    from studies.builds.engines.spark_engine import SparkEngine
    from studies.builds.engines.spark_server import SparkServer

    with SparkServer(url, attempt.report) as server:
        engine = SparkEngine(server, recipe, plan, attempt.scratch, scratch, lambda made: attempt.report(made=made))
        return engine.run(folder)


def _manifest(definitions: Definitions, dataset: Dataset, number: int | None, recipe: Recipe, built: Built) -> Manifest:
    versions = sorted({table.version for table in recipe.page_tables})
    page_facts = facts_kept(versions[0], from_wat=recipe.is_of_extracts) if versions else []
    provenance = with_capture_dates(recipe.provenance, built.facts) if "captured" in page_facts else recipe.provenance
    return Manifest(
        format=FORMAT_VERSION,
        dataset=dataset.name,
        version=number,
        made_on=str(timezone.now().date()),
        provenance=provenance,
        directory_key=recipe.directory_key,
        page_table_versions=versions,
        page_facts=page_facts,
        products=built.products,
        columns=definitions.columns_with(built.products),
        made_from=dict(definitions.made_from),
        facts=built.facts,
        is_sample=recipe.is_sample,
        crawl_files=dataset.crawl_files,
        request=recipe.request,
        lineage=recipe.lineage,
        headings=recipe.headings,
        ranking=recipe.ranking,
        skipped=dict(sum((Counter(table.skipped) for table in recipe.page_tables), Counter())),
    )


@contextmanager
def _shared_scratch(dataset: Dataset, build_folder: str) -> Iterator[str]:
    """A folder in storage for what is made on the way to a build. It has the name of the build's folder.

    A dataset has one build at a time, so any other is what a killed worker left, and so is the build that it names.
    """
    parent, builds = f"{dataset.folder}/scratch", PurePosixPath(build_folder).parent
    for name in storage.names_in(parent):
        if not dataset.builds.filter(folder=f"{builds}/{name}").exists():
            storage.remove(f"{builds}/{name}")
        storage.remove(f"{parent}/{name}")
    try:
        yield (folder := f"{parent}/{PurePosixPath(build_folder).name}")
    finally:
        storage.remove(folder)
