"""What a kind may know of builds, which are made above it. Whoever calls a kind hands this in."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ingest.models import Dataset
from ingest.recipes.origin import Origin

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Version(NamedTuple):
    number: int | None
    origin: Origin
    facts: Mapping[str, int]
    has_types: bool
    define_hosts: Callable[["DuckDBPyConnection"], None]  # as the table `hosts`


class Builds(Protocol):
    """Each is about the build of a dataset as that now stands."""

    def is_awaited(self, dataset: Dataset) -> bool: ...

    def number(self, dataset: Dataset) -> int | None: ...

    def open(self, dataset: Dataset) -> Version | None: ...
