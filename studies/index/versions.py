"""Which datasets and versions a reader may open."""

from django.db.models import QuerySet

from ingest.jobs.model import State
from ingest.models import Dataset
from studies.index.errors import NotFoundError
from studies.index.index import Index as Index
from studies.models import Build


def visible_datasets(sees_private: bool) -> QuerySet[Dataset]:
    return Dataset.objects.all() if sees_private else Dataset.objects.filter(public=True)


def open_index(name: str, version: int | None = None, *, sees_private: bool) -> Index:
    """The one way to a dataset's figures. A private dataset gets the same answer as a missing one."""
    dataset = Dataset.objects.filter(name=name).first()
    may_see = (dataset and dataset.public) or bool(sees_private)  # asked either way, so that no header differs
    if dataset is None or not may_see:
        raise NotFoundError(f"There is no dataset named {name}.")
    builds = dataset.builds.filter(state=State.DONE)
    if version is None:
        return _latest(dataset, builds.filter(revision__gte=dataset.emptied_at_revision), sees_private)
    if (build := builds.filter(number=version).first()) is None:
        raise NotFoundError(f"{name} has no version {version}.")
    return Index(dataset, build, pinned=True, sees_private=sees_private)


def _latest(dataset: Dataset, builds: QuerySet[Build], sees_private: bool) -> Index:
    """A preview's files are deleted once it is superseded, so a restored backup can have its row without them."""
    while True:
        index = Index(dataset, builds.order_by("pk").last(), pinned=False, sees_private=sees_private)
        if not (index.build and index.build.provisional and index.products.lost_files()):
            return index
        builds = builds.filter(pk__lt=index.build.pk)
