"""The kinds of dataset. Each is imported when it is needed, since a sweep mostly needs none, and a reader one."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ingest.models import Dataset

if TYPE_CHECKING:
    from ingest.kinds.holdings import Holdings
    from ingest.kinds.interface import Kind

# A command takes the first whose request its options name.
FOLDERS = [
    "web_graph",
    "domain_graph",
    "census",
    "sites",
    "sample",
    "files",
    "slice",
    "pairs",
    "statistics",
    "pack",
]


@cache
def kind_in(folder: str) -> type[Kind]:
    kind: type[Kind] = import_module(f"ingest.kinds.{folder}.kind").KIND
    return kind


def all_kinds() -> dict[str, type[Kind]]:
    return {kind.name: kind for kind in map(kind_in, FOLDERS)}


def kind_of(dataset: Dataset) -> Kind:
    name = dataset.made_of  # which is that of its folder, for most
    return (kind_in(name) if name in FOLDERS else all_kinds()[name])(dataset)


def holdings_of(dataset: Dataset) -> Holdings:
    return kind_of(dataset).holdings(dataset)
