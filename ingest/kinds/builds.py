"""What a kind may know of builds, which are made above it. Whoever calls a kind hands this in."""

from collections.abc import Callable, Mapping
from typing import IO, TYPE_CHECKING, NamedTuple, Protocol

from ingest.models import Dataset
from ingest.recipes.about import About
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.origin import Origin

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Version(NamedTuple):
    number: int | None
    origin: Origin
    facts: Mapping[str, int]
    has_types: bool
    define_hosts: Callable[["DuckDBPyConnection"], None]  # as the tables `hosts` and `subsites`
    ranks: list[str]  # their stored files


class Arrival(Protocol):
    """A finished build that was made elsewhere. It names its files as they will be stored."""

    name: str
    version: int
    identity: str  # the same for the same pack
    about: About
    notice: str
    crawl_files: int | None
    inputs: Inputs
    shards: list[ShardEntry]
    relations: list[str]
    has_inputs: bool  # so that it can be counted again

    def store(self) -> None:
        """Check its files, and copy them into storage."""

    def install(self, dataset: Dataset) -> None:
        """Make it the version of this dataset, which is locked."""


class Builds(Protocol):
    """All but the first two are about the build of a dataset as that now stands."""

    def arrival(self, pack: IO[bytes], name: str, folder: str) -> Arrival:
        """`folder` is that of the dataset that it will be."""

    def is_whole(self, dataset: Dataset) -> bool:
        """It has a version, and its latest has all of its files."""

    def is_awaited(self, dataset: Dataset) -> bool: ...

    def number(self, dataset: Dataset) -> int | None: ...

    def open(self, dataset: Dataset) -> Version | None: ...
