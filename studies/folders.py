"""The studies. Each is a folder, whose modules are imported only when what they declare is needed."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

# In the order of their tabs.
FOLDERS = [
    "crawl",
    "languages",
    "census",
    "history",
    "graph",
    "domain_graph",
    "scripts",
    "site_types",
    "groups",
    "series",
]


@cache
def declared(module: str) -> list[Any]:
    """`STUDY` in each folder's `study`, `LISTS` in its `lists` or `PAGES` in its `pages`, if it has that module."""
    return [one for folder in FOLDERS if (one := declared_by(folder, module)) is not None]


def declared_by(folder: str, module: str) -> Any:
    return getattr(import_module(name), module.upper()) if find_spec(name := f"studies.{folder}.{module}") else None
