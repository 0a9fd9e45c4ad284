"""Whoever asks for a build chooses its lists. A dataset keeps what was added to one until another is named."""

from collections.abc import Sequence

import msgspec
from django.conf import settings

from ingest.jobs.model import State
from ingest.models import Dataset
from studies.builds.lists import BundledList, ExtensibleList, ListContents
from studies.models import ChosenLists
from studies.versions.imported_lists import ImportedList

RecipeList = BundledList | ExtensibleList | ImportedList


def choose_lists(dataset: Dataset, lists: Sequence[RecipeList]) -> dict[str, ListContents]:
    """Store this process's lists. Call it with the dataset locked, so that no build sees half of a request."""
    kept = chosen_lists(dataset)
    chosen = {one.name: _read(one, kept.get(one.name)) for one in lists_for(dataset, lists)}
    before = {name: contents.version for name, contents in kept.items()} or _last_built_with(dataset)
    ChosenLists.objects.update_or_create(dataset=dataset, defaults={"contents": msgspec.to_builtins(chosen)})
    if before and any(before.get(name, "") != contents.version for name, contents in chosen.items()):
        dataset.revise()
    return chosen


def start_with_lists_of(parent: Dataset, dataset: Dataset) -> None:
    """A new slice has what was added to its parent's, unless its asker names others."""
    if inherited := ChosenLists.objects.filter(dataset=parent).first():
        ChosenLists.objects.filter(dataset=dataset).update(contents=inherited.contents)
        dataset.request_index()


def _read(one: RecipeList, kept: ListContents | None) -> ListContents:
    if not isinstance(one, ExtensibleList) or (named := getattr(settings, one.setting)) == "none":
        return one.read()
    return one.read(named) if named else one.with_additions(kept.files[1:] if kept else ())


def lists_for(dataset: Dataset, lists: Sequence[RecipeList]) -> list[RecipeList]:
    return [one for one in lists if (one.for_web_graphs if dataset.is_web_graph else one.for_pages)]


def chosen_lists(dataset: Dataset) -> dict[str, ListContents]:
    stored = ChosenLists.objects.filter(dataset=dataset).first()
    return msgspec.convert(stored.contents, dict[str, ListContents]) if stored else {}


def list_versions(dataset: Dataset) -> dict[str, str]:
    return {name: contents.version for name, contents in chosen_lists(dataset).items()}


def _last_built_with(dataset: Dataset) -> dict[str, str]:
    """Format 1 stored no lists, but each build's provenance has their versions."""
    build = dataset.builds.filter(state=State.DONE).order_by("pk").last()
    return build.manifest["provenance"] if build and build.manifest else {}
