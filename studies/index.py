"""A dataset as one reader sees it: one build, or none yet."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
from django.db.models import QuerySet

from ingest import storage
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.models import Dataset
from studies.manifest import FORMAT_VERSION, Manifest, Need
from studies.models import Build


class NotFoundError(InputError):
    """There is no such thing, or the reader may not know that there is."""


class NotInDataError(NotFoundError):
    """The data cannot answer the question. That is never the same as an answer of zero."""


@dataclass(frozen=True)
class Index:
    dataset: Dataset
    build: Build | None
    pinned: bool
    sees_private: bool

    @cached_property
    def manifest(self) -> Manifest:
        if self.build is None:
            raise NotInDataError(f"{self.dataset} has no index yet. It gets one when its first files have been read.")
        if self.build.manifest["format"] > FORMAT_VERSION:  # type: ignore[index]
            raise NotInDataError(f"A newer version of Crawl Atlas indexed {self.dataset}. Upgrade to read it.")
        return msgspec.convert(self.build.manifest, Manifest)

    @property
    def version(self) -> int | None:
        return self.build.number if self.build else None

    @property
    def facts(self) -> dict[str, int]:
        return self.manifest.facts

    def has(self, need: Need | None) -> bool:
        return need is None or (self.build is not None and need in self.manifest.answers)

    def require(self, need: Need | None) -> None:
        if need and need not in self.manifest.answers:
            raise NotInDataError(f"The answer is not in this data: {self.dataset} has no {need}.")

    def files(self) -> dict[str, str]:
        """The address of each of the build's files, by the name that SQL knows it by."""
        if self.build is None:
            return {}
        return {name: storage.address(f"{self.build.folder}/{name}.parquet") for name in self.manifest.files}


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
        latest = builds.filter(revision__gte=dataset.emptied_at_revision).order_by("pk").last()
        return Index(dataset, latest, pinned=False, sees_private=sees_private)
    if (build := builds.filter(number=version).first()) is None:
        raise NotFoundError(f"{name} has no version {version}.")
    return Index(dataset, build, pinned=True, sees_private=sees_private)
