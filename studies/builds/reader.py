"""A build's folder, opened for a reader. Queries see this, and no row of a database."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
from django.utils.functional import cached_property

from ingest import storage
from ingest.recipes.about import About
from studies.builds.errors import LostFileError, NotFoundError, NotInDataError, NotInVersionError
from studies.builds.manifest import MANIFEST_FILE, RUNS_FOLDER, Manifest, read_manifest
from studies.builds.needs import Need
from studies.builds.stored import StoredProducts


class FinishedRun(msgspec.Struct, frozen=True):
    number: int
    edition: int = 0  # if that is known


class FoundRun(NamedTuple):
    """A scaling run, as far as it is known without opening its folder."""

    build: "OpenBuild"  # that it ran on, which may not be the one that was asked
    number: int
    awaited: dict[str, Any] | None = None  # what was asked for, unless it has finished
    is_active: bool = False

    @property
    def folder(self) -> str:
        return f"{self.build.folder}/{RUNS_FOLDER}/{self.number}"


@dataclass(frozen=True)
class OpenBuild:
    """This one knows only its folder. Whoever holds more builds overrides the last four methods."""

    name: str  # of its dataset
    version: int | None  # a preview has none
    folder: str  # in storage; empty if the dataset has no build to show
    pinned: bool = field(default=True, kw_only=True)  # the reader named its version
    is_public: bool = field(default=False, kw_only=True)
    about: About = field(default=About(), kw_only=True)
    runs: tuple[FinishedRun, ...] | None = field(default=None, kw_only=True)  # if not all that its folder holds

    @staticmethod
    def of_folder(folder: str) -> "OpenBuild":
        manifest = OpenBuild(folder, None, folder).manifest
        return OpenBuild(manifest.dataset, manifest.version, folder)

    @property
    def exists(self) -> bool:
        return bool(self.folder)

    @property
    def is_provisional(self) -> bool:
        return self.exists and self.version is None

    @property
    def title(self) -> str:
        """What readers call its dataset. URLs, commands and the cells of exports have its name."""
        return self.about.title or self.name

    @property
    def full_name(self) -> str:
        return f"version {self.version} of {self.name}" if self.version else f"the preview of {self.name}"

    @property
    def is_from_a_pack(self) -> bool:
        return bool(self.exists and (manifest := readable_manifest(self.folder)) and manifest.provenance.pack)

    @property
    def can_be_reindexed(self) -> bool:
        return not self.is_from_a_pack

    def remedy(self, advice: str, *, is_a_reindex: bool = False) -> str:
        """The advice, if it can be followed here. All but a reindex need the files that the data came from."""
        is_possible = self.can_be_reindexed if is_a_reindex else not self.is_from_a_pack
        return advice if is_possible else "It came from a pack, so only its maker can change that."

    @cached_property
    def others(self) -> list["OpenBuild"]:
        """Those that were opened beside it so far."""
        return []

    @cached_property
    def manifest(self) -> Manifest:
        try:
            manifest = read_manifest(self.folder)
        except FileNotFoundError:
            raise self._lacking(MANIFEST_FILE) from None
        if manifest is None:
            raise NotInDataError(f"A newer version of Crawl Atlas indexed {self.name}. Upgrade to read it.")
        return manifest

    @property
    def facts(self) -> dict[str, int]:
        return self.manifest.facts

    @cached_property
    def products(self) -> StoredProducts:
        if not self.exists:
            return StoredProducts("", {})
        return StoredProducts(self.folder, self.manifest.products, self.manifest.may_have_credentials)

    def has(self, need: Need | None) -> bool:
        return need is None or (self.exists and bool(need.is_met(self)))

    def require(self, need: Need | None) -> None:
        if need and self.manifest and not self.has(need):
            reason = need.why_not(self) or f"{self.name} has no {need}."
            raise NotInDataError(f"The answer is not in this data: {reason}")

    def holds(self, products: Iterable[str]) -> bool:
        return all(name in self.products.queries for name in products)

    def require_products(self, products: Iterable[str]) -> None:
        if not self.holds(products):
            raise NotInVersionError(
                f"The answer is not in this version: {self.full_name} was indexed before it was counted. "
                + self.remedy(f"`crawl-atlas reindex {self.name}` makes a version that has it.", is_a_reindex=True)
            )

    def check_files(self) -> None:
        if lost := self.products.lost_files():
            raise self._lacking(PurePosixPath(lost[0]).name)

    def _lacking(self, file: str) -> LostFileError:
        way = f"make a new version with `crawl-atlas reindex {self.name}`"
        way = way if self.can_be_reindexed else "delete the dataset and open its pack again"
        return LostFileError(f"Storage lacks {file}, a file of {self.full_name}. Restore it from a backup, or {way}.")

    def for_another_process(self) -> "OpenBuild":
        """It takes nothing of the reader or the installation along."""
        runs = tuple(self.finished_runs())
        return OpenBuild(self.name, self.version, self.folder, pinned=self.pinned, about=self.about, runs=runs)

    def open_other(self, name: str, version: int | None) -> "OpenBuild":
        """For the same reader."""
        if name != self.name or version not in (None, self.version):
            raise NotFoundError(f"Only {self.full_name} is open.")
        return self

    def finished_runs(self) -> list[FinishedRun]:
        """Of this version. The one to show first comes last."""
        if self.runs is not None:
            return list(self.runs)
        names = storage.names_in(f"{self.folder}/{RUNS_FOLDER}")
        return [FinishedRun(number) for number in sorted(int(name) for name in names if name.isdecimal())]

    def find_run(self, number: int | None) -> FoundRun | None:
        """By default, the one to show first. None if it has none at all."""
        numbers = [run.number for run in self.finished_runs()]
        if number and number not in numbers:
            raise NotFoundError(f"{self.name} has no study {number}.")
        return FoundRun(self, number or numbers[-1]) if numbers else None

    def files_now(self) -> pa.Table | None:
        """Its dataset's files, where they may have changed since it was made."""
        return None


def readable_manifest(folder: str) -> Manifest | None:
    """None if it is lost or of a newer format, for a list of builds that one of those must not take down."""
    try:
        return read_manifest(folder)
    except FileNotFoundError:
        return None
