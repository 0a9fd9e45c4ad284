"""Which versions of a public dataset visitors get.

A version is published only if the dataset still holds all that the version does. That is asked of every version when
the dataset is made public, and of each later one when it is finished. Whatever is taken out afterwards leaves a
published version as it is, since it may have been cited, until someone withdraws it.
"""

from collections.abc import Collection

import msgspec
from django.db import transaction

from ingest import storage
from ingest.errors import InputError
from ingest.jobs.model import ACTIVE, State
from ingest.models import Dataset, Slice
from ingest.models.shards import READ, UNREAD
from ingest.sources.source import Source
from studies.builds.errors import NotFoundError
from studies.builds.recipe import RECIPE_FILE, Recipe
from studies.models import WITHDRAWN, Build
from studies.versions.schedule import current_build


def review_versions(dataset: Dataset) -> None:
    """For a dataset that has just been made public, and is still locked."""
    if dataset.is_slice:
        _approve_slice(dataset.slice)
    outgoing = _outgoing(dataset, ACTIVE)
    staying = _held(dataset) - outgoing
    for build in dataset.builds.filter(state=State.DONE):
        recipe = _stored_recipe(build)
        # With no recipe to show what it holds, only a build of the dataset as it stands is safe.
        is_safe = _parts_of(recipe) <= staying if recipe else _is_current(build) and not outgoing
        Build.objects.filter(pk=build.pk).update(withheld=not is_safe)
        if not is_safe and _is_current(build):
            dataset.revise()  # or no other might ever follow


def review_new_build(build: Build, recipe: Recipe) -> None:
    """With its dataset locked. It may have run while a file was removed, or after a replacement failed."""
    if not (dataset := build.dataset).public:
        return
    parts, held = _parts_of(recipe), _held(dataset)
    if doubtful := parts - (held - _outgoing(dataset, (*ACTIVE, *UNREAD))):
        published = dataset.builds.filter(state=State.DONE, withheld=False).exclude(pk=build.pk).order_by("pk").last()
        if not (published and _gave_away(published, doubtful)):
            Build.objects.filter(pk=build.pk).update(withheld=True)
            if _is_current(build) and not parts <= held:
                dataset.revise()


def withdraw(dataset: Dataset, version: int) -> int:
    """Delete a version and its studies, and say how many those were."""
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=dataset.pk)
        if not (build := dataset.builds.filter(number=version, state=State.DONE).first()):
            was_there = dataset.builds.filter(number=version).exists()
            raise NotFoundError(
                f"Version {version} of {dataset} was withdrawn already."
                if was_there
                else f"{dataset} has no version {version}."
            )
        runs = list(build.runs.values_list("pk", flat=True))
        Build.objects.filter(pk=build.pk).update(
            state=WITHDRAWN,
            folder="",
            older_manifest=None,
            withheld=not build.is_public,
            withdrawn_studies=runs,
        )
        build.runs.all().delete()  # their folders are in the build's
        # A preview of it would otherwise take its place.
        previews = dataset.builds.filter(provisional=True, state=State.DONE, pk__lt=build.pk)
        folders = [build.folder, *previews.values_list("folder", flat=True)]
        previews.delete()
    for folder in folders:
        storage.remove(folder)
    return len(runs)


def _is_current(build: Build) -> bool:
    return not build.provisional and build.revision == build.dataset.revision


def _gave_away(published: Build, parts: set[str]) -> bool:
    """Of older releases' builds, some have no recipe, and the others' name page tables in place of contents."""
    if (recipe := _stored_recipe(published)) is None:
        return True
    given, files = _parts_of(recipe), published.dataset.shards.values_list("page_table", "sha256")
    return parts <= given | {contents for table, contents in files if table in given}


def _parts_of(recipe: Recipe) -> set[str]:
    """Its files by name and by content, and whatever was imported."""
    names = (Source(shard.source).name if "://" in shard.source else shard.source for shard in recipe.shards)
    parts = {recipe.imported_pairs, *names, *(table.sha256 or table.file for table in recipe.page_tables)}
    if recipe.directory_key != recipe.provenance.directory:  # as it is for a crawl's
        parts.add(recipe.directory_key or "")
    return parts - {""}


def _held(dataset: Dataset) -> set[str]:
    parts = {dataset.pairs_file, *dataset.shards.values_list("source", flat=True)}
    if dataset.directory:
        parts.add(str(dataset.directory.key))
    if dataset.is_slice and dataset.slice.inheritance:
        parts.add(dataset.slice.inheritance["directory_key"])
    return parts.union(*dataset.shards.filter(state__in=READ).values_list("sha256", "page_table")) - {""}


def _outgoing(dataset: Dataset, states: Collection[str]) -> set[str]:
    """Contents that a second reading in one of these states is to replace, or that a slice's parent has lost."""
    read = dataset.shards.filter(state__in=READ)
    if not dataset.is_slice:
        repeats = dataset.shards.filter(is_repeat=True, state__in=states)
        return set().union(*read.filter(location__in=repeats.values("location")).values_list("sha256", "page_table"))
    row = dataset.slice
    if not row.parent or ((build := current_build(row.parent)) and build.number and build.number == row.parent_version):
        return set()
    kept = _held(row.parent)
    return set().union(*(file for file in read.values_list("sha256", "page_table") if file[0] not in kept))


def _approve_slice(row: Slice) -> None:
    """To publish a slice is to approve of the cut that it waits for, but not of pages that its parent has lost."""
    if row.parent and row.is_active:
        Slice.objects.filter(pk=row.pk).update(approved_revision=row.parent.revision)
    elif _outgoing(row.dataset, ACTIVE):
        raise InputError(
            f"{row.dataset} may hold pages that {row.parent} has lost since it was cut. Cut it again, and then make "
            "it public."
        )


def _stored_recipe(build: Build) -> Recipe | None:
    try:
        stored = storage.read(f"{build.folder}/{RECIPE_FILE}")
    except FileNotFoundError:
        return None
    return msgspec.json.decode(stored, type=Recipe)
