"""Whoever asks for a build chooses its lists. A dataset keeps what was added to one until another is named."""

from contextlib import suppress
from functools import cache

import msgspec
from django.conf import settings

from ingest.jobs.model import State
from ingest.kinds.registry import kind_of
from ingest.models import AdvisoryList, Dataset
from ingest.recipes.relations import RANKS
from studies.builds.errors import LostFileError
from studies.builds.lists import ListContents, RecipeList, TextFile, version_of
from studies.builds.reader import OpenBuild
from studies.folders import declared
from studies.models import ChosenLists


@cache
def all_lists() -> list[RecipeList]:
    return [one for lists in declared("lists") for one in lists]


def lists_used_with(relations: frozenset[str]) -> list[RecipeList]:
    return [one for one in all_lists() if relations.intersection(one.used_with)]


def lists_for(dataset: Dataset) -> list[RecipeList]:
    """One of pages may be given ranks at any time, as by the cut of a slice."""
    return lists_used_with((kind := kind_of(dataset)).gives.union([RANKS] * kind.has_pages))


def choose_lists(dataset: Dataset) -> dict[str, ListContents]:
    """Store this process's lists. Call it with the dataset locked, so that no build sees half of a request."""
    kept = chosen_lists(dataset)
    chosen = {one.name: read_list(one, kept.get(one.name)) for one in lists_for(dataset)}
    before = {name: contents.version for name, contents in kept.items()} or _last_built_with(dataset)
    ChosenLists.objects.update_or_create(dataset=dataset, defaults={"contents": msgspec.to_builtins(chosen)})
    used = lists_used_with(kind_of(dataset).gives.union([RANKS] * bool(dataset.ranks_id)))
    if before and any(before.get(one.name, "") != chosen[one.name].version for one in used):
        dataset.revise()
    return chosen


def copy_lists(parent: Dataset, dataset: Dataset) -> None:
    """So that a new dataset has what was added to its parent's, unless its asker names others."""
    if inherited := ChosenLists.objects.filter(dataset=parent).first():
        ChosenLists.objects.create(dataset=dataset, contents=inherited.contents)


def read_list(one: RecipeList, kept: ListContents | None = None) -> ListContents:
    if not one.bundled:  # before the first import, only a pack can have brought one
        return _imported(one.name) or kept or ListContents("", ())
    if not one.setting or (named := getattr(settings, one.setting)) == "none":
        return one.read()
    return one.read(named) if named else one.with_additions(kept.files[len(one.bundled) :] if kept else ())


def chosen_lists(dataset: Dataset) -> dict[str, ListContents]:
    stored = ChosenLists.objects.filter(dataset=dataset).first()
    return msgspec.convert(stored.contents, dict[str, ListContents]) if stored else {}


def list_versions(dataset: Dataset) -> dict[str, str]:
    return {name: contents.version for name, contents in chosen_lists(dataset).items()}


def _imported(name: str) -> ListContents | None:
    """Its version starts with its date."""
    if not (row := AdvisoryList.objects.filter(kind=name).first()):
        return None
    return ListContents(f"{row.imported_on} {version_of(row.contents)}", (TextFile(name, row.contents),))


def _last_built_with(dataset: Dataset) -> dict[str, str]:
    """For a dataset that has builds and no stored lists."""
    if build := dataset.builds.filter(state=State.DONE).order_by("pk").last():
        with suppress(LostFileError):
            return OpenBuild.of_folder(build.folder).manifest.provenance.lists
    return {}
