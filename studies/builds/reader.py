"""A dataset as one reader sees it: one build, or none yet."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import msgspec
from django.utils.functional import cached_property

from ingest.commoncrawl.columnar_index import crawl_to_offer
from ingest.formats.page import PAGE_TABLE_VERSION, facts_kept
from ingest.models import Dataset
from studies.builds.errors import LostFileError, NotInDataError, NotInVersionError
from studies.builds.manifest import FORMAT_VERSION, TRAITS, Manifest, Need, PageFact
from studies.builds.stored import StoredProducts
from studies.models import Build


@dataclass(frozen=True)
class Index:
    dataset: Dataset
    build: Build | None
    pinned: bool
    sees_private: bool

    @cached_property
    def manifest(self) -> Manifest:
        if self.build is None and self.dataset.builds.exclude(number=None).exists():
            raise NotInDataError(f"{self.dataset} has no version to show at present.")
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

    @cached_property
    def products(self) -> StoredProducts:
        return StoredProducts(self.build.folder, self.manifest.products) if self.build else StoredProducts("", {})

    def for_another_process(self) -> "Index":
        """Pickling a lazy `sees_private` would look at the visitor's session."""
        return replace(self, sees_private=False)

    def has(self, need: Need | PageFact | None) -> bool:
        if need is None or self.build is None:
            return need is None
        return self.manifest.meets(need)

    def require(self, need: Need | PageFact | None) -> None:
        if need and self.manifest and not self.has(need):
            if isinstance(need, PageFact) and self._rereading_gives(need):
                raise NotInDataError(
                    f"The answer is not in this data: files of {self.dataset} were read before page tables "
                    f"had the column {need}. `crawl-atlas reread {self.dataset}` reads them again."
                )
            if need == Need.LANGUAGES and self.manifest.provenance.sites:
                raise NotInDataError(self._why_no_language_shares())
            if need in (Need.ADVISORIES, Need.COMPROMISES) and self.has(Need.PAGES):
                raise NotInDataError(
                    f"The answer is not in this data: {self._name} was indexed with no {need}, which does not make it "
                    f"safe. Run `crawl-atlas import_advisories`, and then `crawl-atlas reindex {self.dataset}`."
                )
            if need == Need.RANDOM_FILES and self.has(Need.PAGES):
                raise NotInDataError(
                    f"The answer is not in this data: a scaling study needs random files of a crawl, and "
                    f"{self.dataset} holds chosen sites."
                )
            raise NotInDataError(f"The answer is not in this data: {self.dataset} has no {need}.")

    def _why_no_language_shares(self) -> str:
        dataset, crawl = self.dataset, crawl_to_offer(self.dataset)
        remedy = f" `crawl-atlas import_languages {dataset} --crawl {crawl}` adds one." if crawl else ""
        return (
            f"The answer is not in this data: {self._name} has chosen sites and no language directory. Only the chosen "
            f"hosts would have a language, so the shares would lean towards them.{remedy}"
        )

    def _rereading_gives(self, fact: PageFact) -> bool:
        is_wat = self.manifest.provenance.kind == Dataset.Kind.WAT
        return self.has(Need.PAGES) and fact.name in facts_kept(PAGE_TABLE_VERSION, from_wat=is_wat)

    def holds(self, products: Iterable[str]) -> bool:
        return all(name in self.products.queries for name in products)

    def require_products(self, products: Iterable[str]) -> None:
        if not self.holds(products):
            raise NotInVersionError(
                f"The answer is not in this version: {self._name} was indexed before it was counted. "
                f"`crawl-atlas reindex {self.dataset}` makes a version that has it."
            )

    @property
    def has_types(self) -> bool:
        return self.has(TRAITS) and self.holds(["site_types"])

    def require_types(self) -> None:
        self.require(TRAITS)
        self.require_products(["site_types"])

    def check_files(self) -> None:
        if lost := self.products.lost_files():
            raise LostFileError(
                f"Storage lacks {PurePosixPath(lost[0]).name}, a file of {self._name}. Restore it from a backup, or "
                f"make a new version with `crawl-atlas reindex {self.dataset}`."
            )

    @property
    def _name(self) -> str:
        return f"version {self.version} of {self.dataset}" if self.version else f"the preview of {self.dataset}"
