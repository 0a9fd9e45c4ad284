"""Which datasets, versions and studies a reader may open.

`sees_private` may be lazy, and to look at it makes a response vary by cookie. So it is asked last.
"""

from django.db.models import QuerySet

from ingest.jobs.model import State
from ingest.models import Dataset
from studies.builds.errors import NotFoundError, WithdrawnError
from studies.builds.reader import Index as Index
from studies.models import WITHDRAWN, Build, Study


def visible_datasets(sees_private: bool) -> QuerySet[Dataset]:
    return Dataset.objects.all() if sees_private else Dataset.objects.filter(public=True)


def visible_builds(sees_private: bool) -> QuerySet[Build]:
    """Those that have figures."""
    builds = Build.objects.filter(state=State.DONE)
    return builds if sees_private else builds.filter(dataset__public=True, withheld=False)


def open_index(name: str, version: int | None = None, *, sees_private: bool) -> Index:
    """The one way to a dataset's figures. What is private gets the same answer as what is missing."""
    dataset = Dataset.objects.filter(name=name).first()
    may_see = (dataset and dataset.public) or bool(sees_private)  # asked either way, so that no header differs
    if dataset is None or not may_see:
        raise NotFoundError(f"There is no dataset named {name}.")
    if version is None:
        return Index(dataset, _latest(dataset, sees_private), pinned=False, sees_private=sees_private)
    build = dataset.builds.filter(number=version).first()
    if not ((build and build.is_public) or sees_private) or build is None:
        raise NotFoundError(f"{name} has no version {version}.")
    if build.state == WITHDRAWN:
        raise WithdrawnError(f"Version {version} of {name} was withdrawn.")
    return Index(dataset, build, pinned=True, sees_private=sees_private)


def open_study(index: Index, number: int) -> Study:
    """Of any version of the dataset, unless the index is pinned."""
    builds = index.dataset.builds.filter(number=index.version) if index.pinned else index.dataset.builds.all()
    study = Study.objects.filter(build__in=builds, pk=number).select_related("build__dataset").first()
    if study and study.build.state == State.DONE and (study.build.is_public or index.sees_private):
        return study
    for build in builds.filter(state=WITHDRAWN):
        if number in build.withdrawn_studies and (build.is_public or index.sees_private):
            raise WithdrawnError(f"Study {number} was withdrawn with version {build.number} of {index.dataset}.")
    version = f"Version {index.version} of " if index.pinned else ""
    raise NotFoundError(f"{version}{index.dataset} has no study {number}.")


def _latest(dataset: Dataset, sees_private: bool) -> Build | None:
    builds = dataset.builds.filter(state=State.DONE, revision__gte=dataset.emptied_at_revision).order_by("pk")
    build = builds.last()
    while build and (not (build.is_public or sees_private) or _is_lost_preview(build)):
        build = builds.filter(pk__lt=build.pk).last()
    return build


def _is_lost_preview(build: Build) -> bool:
    """A preview's files are deleted once it is superseded, so a restored backup can have its row without them."""
    index = Index(build.dataset, build, pinned=False, sees_private=True)
    return build.provisional and bool(index.products.lost_files())
