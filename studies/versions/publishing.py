"""Which versions of a public dataset visitors get.

A version is published only if the dataset still holds all that the version does. That is asked of every version when
the dataset is made public, and of each later one when it is finished. Whatever is taken out afterwards leaves a
published version as it is, since it may have been cited, until someone withdraws it.
"""

from django.db import transaction

from ingest import storage
from ingest.jobs.model import ACTIVE, State
from ingest.kinds.registry import holdings_of
from ingest.models import Dataset
from ingest.models.shards import UNREAD
from ingest.recipes.relations import IMPORTED_PAIRS, STATISTICS
from ingest.sources.source import Source
from studies.builds.errors import NotFoundError
from studies.builds.recipe import Recipe, stored_recipe
from studies.models import WITHDRAWN, Build
from studies.versions import current_builds


def publish(dataset: Dataset) -> None:
    """In one transaction, so that no visitor comes before its versions are reviewed."""
    with transaction.atomic():
        if Dataset.objects.filter(pk=dataset.pk, public=False).update(public=True):
            dataset.refresh_from_db()
            _review_versions(dataset)


def _review_versions(dataset: Dataset) -> None:
    (holdings := holdings_of(dataset)).approve(current_builds)
    outgoing = holdings.outgoing(ACTIVE, current_builds)
    staying = holdings.held() - outgoing
    for build in dataset.builds.filter(state=State.DONE):
        recipe = stored_recipe(build.folder)
        # With no recipe to show what it holds, only a build of the dataset as it stands is safe.
        is_safe = _parts_of(recipe) <= staying if recipe else _is_current(build) and not outgoing
        Build.objects.filter(pk=build.pk).update(withheld=not is_safe)
        if not is_safe and _is_current(build):
            dataset.revise()  # or no other might ever follow


def review_new_build(build: Build, recipe: Recipe) -> None:
    """With its dataset locked. It may have run while a file was removed, or after a replacement failed."""
    if not (dataset := build.dataset).public:
        return
    parts, held = _parts_of(recipe), (holdings := holdings_of(dataset)).held()
    if doubtful := parts - (held - holdings.outgoing((*ACTIVE, *UNREAD), current_builds)):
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
    if (recipe := stored_recipe(published.folder)) is None:
        return True
    given, files = _parts_of(recipe), published.dataset.shards.values_list("page_table", "sha256")
    return parts <= given | {contents for table, contents in files if table in given}


def _parts_of(recipe: Recipe) -> set[str]:
    """Its files by name and by content, what its list says, and whatever was imported."""
    names = (Source(shard.source).name if "://" in shard.source else shard.source for shard in recipe.shards)
    parts = {
        *recipe.tables.get(IMPORTED_PAIRS, ()),
        *recipe.tables.get(STATISTICS, ()),
        *names,
        *recipe.columns.statements,
        *(table.sha256 or table.file for table in recipe.page_tables),
    }
    if recipe.directory_key != recipe.provenance.directory:  # as it is for a crawl's
        parts.add(recipe.directory_key or "")
    return parts - {""}
