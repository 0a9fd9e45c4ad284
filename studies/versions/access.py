"""Which datasets, versions and scaling runs a reader may open.

`sees_private` may be lazy, and to look at it makes a response vary by cookie. So it is asked last.
"""

from dataclasses import dataclass

import pyarrow as pa
from django.db.models import F, Q, QuerySet
from django.utils.functional import cached_property

from ingest.jobs.model import ACTIVE, State
from ingest.kinds.interface import Action, Kind
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from ingest.recipes.inputs import shard_frame
from studies.builds.errors import LostFileError, NotFoundError, NotInDataError, WithdrawnError
from studies.builds.manifest import Manifest
from studies.builds.reader import FinishedRun, FoundRun, OpenBuild
from studies.models import WITHDRAWN, Build, ScalingRun
from studies.versions.older_rows import move_older_rows
from studies.versions.recipes import shard_entries


@dataclass(frozen=True)
class InstalledBuild(OpenBuild):
    """What one reader sees of a dataset of this installation: one build, or none yet. Pages and commands get this."""

    dataset: Dataset
    row: Build | None
    sees_private: bool

    @classmethod
    def of(cls, dataset: Dataset, row: Build | None, *, pinned: bool = True, sees_private: bool) -> "InstalledBuild":
        if row and row.older_manifest:  # its folder was not in storage when this program started
            move_older_rows(pk=row.pk)
        number, folder, is_public = (row.number, row.folder, row.is_public) if row else (None, "", dataset.public)
        held = dataset, row, sees_private
        return cls(dataset.name, number, folder, *held, pinned=pinned, is_public=is_public, about=dataset.about)

    @property
    def kind(self) -> Kind:
        return kind_of(self.dataset)

    @property
    def can_be_reindexed(self) -> bool:
        return Action.REINDEX not in self.kind.refusals

    @cached_property
    def manifest(self) -> Manifest:
        if self.exists:
            return super().manifest
        if self.dataset.builds.exclude(number=None).exists():
            raise NotInDataError(f"{self.name} has no version to show at present.")
        files = "all its" if self.kind.words.resumed_by else "its first"
        raise NotInDataError(f"{self.name} has no index yet. It gets one when {files} files have been read.")

    def open_other(self, name: str, version: int | None) -> "InstalledBuild":
        self.others.append(other := open_build(name, version, sees_private=self.sees_private))
        return other

    def finished_runs(self) -> list[FinishedRun]:
        finished = ScalingRun.objects.filter(build=self.row, state=State.DONE)
        in_order = finished.order_by(F("endorsed_at").asc(nulls_first=True), "pk")
        return [FinishedRun(*run) for run in in_order.values_list("pk", "edition")]

    def find_run(self, number: int | None) -> FoundRun | None:
        if not (run := self.run_row(number) if number else self._leading_run()):
            return None
        return FoundRun(
            self.with_row(run.build), run.pk, None if run.state == State.DONE else run.request, run.is_active
        )

    def files_now(self) -> pa.Table | None:
        if self.is_from_a_pack:  # which nothing can be added to
            return None
        files = shard_frame(shard_entries(self.dataset, with_revisits=True))
        if not self.kind.has_pages:
            return files.drop_columns("pages").append_column("pages", pa.nulls(len(files), pa.int64()))
        return files

    def with_row(self, row: Build) -> "InstalledBuild":
        """Another build of the dataset, for the same reader."""
        return self.of(self.dataset, row, pinned=self.pinned, sees_private=self.sees_private)

    def run_row(self, number: int) -> ScalingRun:
        """Of any version of the dataset, unless this one is pinned."""
        builds = self.dataset.builds.filter(number=self.version) if self.pinned else self.dataset.builds.all()
        run = ScalingRun.objects.filter(build__in=builds, pk=number).select_related("build__dataset").first()
        if run and run.build.state == State.DONE and (run.build.is_public or self.sees_private):
            return run
        for build in builds.filter(state=WITHDRAWN):
            if number in build.withdrawn_studies and (build.is_public or self.sees_private):
                raise WithdrawnError(f"Study {number} was withdrawn with version {build.number} of {self.name}.")
        raise NotFoundError(f"{self._as_asked} has no study {number}.")

    def _leading_run(self) -> ScalingRun | None:
        builds = Q(build=self.row) if self.pinned else Q(build=self.row) | Q(build__withheld=False)
        runs = ScalingRun.objects.filter(builds, build__dataset=self.dataset).select_related("build__dataset")
        endorsed, visitors = runs.exclude(endorsed_at=None), runs.filter(endorsed_at=None)
        for candidates in (endorsed.order_by("endorsed_at"), visitors.order_by("pk")):
            if run := candidates.filter(state=State.DONE).last() or candidates.filter(state__in=ACTIVE).last():
                return run
        if ended := runs.order_by("pk").last():
            raise NotInDataError(
                f"{self._as_asked} has no finished scaling study: study {ended.pk} ended as {ended.state}."
            )
        return None

    @property
    def _as_asked(self) -> str:
        return f"Version {self.version} of {self.name}" if self.pinned else self.name


def visible_datasets(sees_private: bool) -> QuerySet[Dataset]:
    return Dataset.objects.all() if sees_private else Dataset.objects.filter(public=True)


def visible_builds(sees_private: bool) -> QuerySet[Build]:
    """Those that have figures."""
    builds = Build.objects.filter(state=State.DONE)
    return builds if sees_private else builds.filter(dataset__public=True, withheld=False)


def open_build(name: str, version: int | None = None, *, sees_private: bool) -> InstalledBuild:
    """The one way to a dataset's figures. What is private gets the same answer as what is missing."""
    dataset = Dataset.objects.filter(name=name).first()
    may_see = (dataset and dataset.public) or bool(sees_private)  # asked either way, so that no header differs
    if dataset is None or not may_see:
        raise NotFoundError(f"There is no dataset named {name}.")
    if version is None:
        return InstalledBuild.of(dataset, _latest(dataset, sees_private), pinned=False, sees_private=sees_private)
    row = dataset.builds.filter(number=version).first()
    if not ((row and row.is_public) or sees_private) or row is None:
        raise NotFoundError(f"{name} has no version {version}.")
    if row.state == WITHDRAWN:
        raise WithdrawnError(f"Version {version} of {name} was withdrawn.")
    return InstalledBuild.of(dataset, row, sees_private=sees_private)


def _latest(dataset: Dataset, sees_private: bool) -> Build | None:
    builds = dataset.builds.filter(state=State.DONE, revision__gte=dataset.emptied_at_revision).order_by("pk")
    build = builds.last()
    while build and (not (build.is_public or sees_private) or _is_lost_preview(build)):
        build = builds.filter(pk__lt=build.pk).last()
    return build


def _is_lost_preview(build: Build) -> bool:
    """A preview's files are deleted once it is superseded, so a restored backup can have its row without them."""
    try:
        return build.provisional and bool(OpenBuild.of_folder(build.folder).products.lost_files())
    except LostFileError:
        return True
