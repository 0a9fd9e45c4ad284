"""What figures rest on. That decides how a URL pins them, how long they may be cached, and who may see them."""

from dataclasses import dataclass

from ingest.models import Dataset
from studies.tables.parameters import Parameters
from studies.versions.access import Index


@dataclass(frozen=True)
class Basis:
    """One build. A subclass adds what else its figures rest on: a scaling study, or other builds."""

    index: Index

    def indexes(self) -> list[Index]:
        return [self.index]

    def datasets(self) -> list[Dataset]:
        return [index.dataset for index in self.indexes()]

    def recorded_columns(self, table: str) -> dict[str, str] | None:
        """The names and definitions that a table's columns had when its figures were made, if it had any."""
        return self.index.manifest.columns.get(table) if self.index.build else None

    def pins(self) -> dict[str, str]:
        """The parameters that make a URL give today's figures for good."""
        return {"v": str(self.index.version)} if self.index.version else {}

    def can_be_pinned(self) -> bool:
        return all(index.version is not None for index in self.indexes())

    def is_permanent(self) -> bool:
        return all(index.pinned for index in self.indexes())

    def is_public(self) -> bool:
        return all(index.build.is_public if index.build else index.dataset.public for index in self.indexes())


def one_build(index: Index, _: Parameters) -> Basis:
    return Basis(index)
