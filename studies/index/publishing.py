"""Which versions of a public dataset visitors get.

A version is published only if the dataset still holds all that the version does. That is asked of every version when
the dataset is made public, and of each later one when it is finished. Whatever is taken out afterwards leaves a
published version as it is, since it may have been cited, until someone withdraws it.
"""

from collections.abc import Iterable

import msgspec
from django.db import transaction

from ingest import storage
from ingest.errors import InputError
from ingest.jobs.model import ACTIVE, State
from ingest.models import Dataset, Slice
from ingest.models.shards import READ
from studies.index.errors import NotFoundError
from studies.index.recipe import RECIPE_FILE, Recipe
from studies.index.schedule import current_build, is_settled
from studies.models import WITHDRAWN, Build


def review_versions(dataset: Dataset) -> None:
    """For a dataset that has just been made public, and is still locked."""
    if dataset.is_slice:
        _approve_slice(dataset.slice)
    held = _staying(dataset)
    for build in dataset.builds.filter(state=State.DONE).defer("manifest"):
        recipe = _stored_recipe(build)
        # With no recipe to show what it holds, only a build of the dataset as it stands is safe.
        is_safe = held.issuperset(_parts_of(recipe)) if recipe else _is_current(build) and is_settled(dataset)
        _withhold(build, not is_safe)


def review_new_build(build: Build, recipe: Recipe) -> None:
    """With its dataset locked. It may have been running while a file was removed, or while the dataset was private."""
    if build.dataset.public:
        _withhold(build, not _staying(build.dataset).issuperset(_parts_of(recipe)))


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
        studies = list(build.studies.only("build"))
        Build.objects.filter(pk=build.pk).update(
            state=WITHDRAWN,
            folder="",
            manifest=None,
            withheld=not build.is_public,
            withdrawn_studies=[study.pk for study in studies],
        )
        for study in studies:
            study.delete()
        # A preview of it would otherwise take its place.
        previews = dataset.builds.filter(provisional=True, state=State.DONE, pk__lt=build.pk)
        folders = [build.folder, *previews.values_list("folder", flat=True)]
        previews.delete()
    for folder in folders:
        storage.remove(folder)
    return len(studies)


def _withhold(build: Build, withheld: bool) -> None:
    Build.objects.filter(pk=build.pk).update(withheld=withheld)
    if withheld and _is_current(build):
        build.dataset.revise()  # or no other might ever follow


def _is_current(build: Build) -> bool:
    return not build.provisional and build.revision == build.dataset.revision


def _parts_of(recipe: Recipe) -> Iterable[str]:
    """Its files by name and by content, and whatever was imported."""
    parts = [recipe.imported_pairs, *(shard.source for shard in recipe.shards)]
    parts += [table.sha256 or table.file for table in recipe.page_tables]
    if recipe.directory_files and recipe.directory_key != recipe.provenance.directory:  # not a crawl's
        parts.append(recipe.directory_key or "")
    return filter(None, parts)


def _staying(dataset: Dataset) -> set[str]:
    """The dataset's parts, less those that a reading or a cut which is under way may replace."""
    parts = {dataset.pairs_file, *dataset.shards.values_list("source", flat=True)}
    if dataset.directory:
        parts.add(str(dataset.directory.key))
    read = dataset.shards.filter(state__in=READ)
    if not is_settled(dataset):
        repeats = dataset.shards.filter(is_repeat=True, state__in=ACTIVE)
        read = read.none() if dataset.is_slice else read.exclude(location__in=repeats.values("location"))
    return parts.union(*read.values_list("sha256", "page_table"))


def _approve_slice(row: Slice) -> None:
    """To publish a slice is to approve of the cut that it waits for, but not of pages that its parent has lost."""
    if not row.parent:
        return
    if row.is_active:
        Slice.objects.filter(pk=row.pk).update(approved_revision=row.parent.revision)
        return
    build = current_build(row.parent)
    is_as_cut = build and build.number and build.number == row.parent_version
    files = set(row.dataset.shards.values_list("sha256", flat=True))
    if not is_as_cut and not files <= _staying(row.parent) - {""}:
        raise InputError(
            f"{row.dataset} may hold pages that {row.parent} has lost since it was cut. Cut it again, and then make "
            "it public."
        )


def _stored_recipe(build: Build) -> Recipe | None:
    try:
        stored = storage.filesystem().cat_file(storage.address(f"{build.folder}/{RECIPE_FILE}"))
    except FileNotFoundError:
        return None
    return msgspec.json.decode(stored, type=Recipe)
