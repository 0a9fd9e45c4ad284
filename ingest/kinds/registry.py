"""The kinds of dataset."""

from functools import cache
from importlib import import_module

from django.db.models import QuerySet

from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Kind
from ingest.models import Dataset

# A command takes the first whose request its options name.
FOLDERS = [
    "web_graph",
    "sites",
    "sample",
    "files",
    "slice",
    "pairs",
]


@cache
def all_kinds() -> dict[str, type[Kind]]:
    """By name. Each is the `KIND` of its folder's `kind`."""
    kinds = (import_module(f"ingest.kinds.{folder}.kind").KIND for folder in FOLDERS)
    return {kind.name: kind for kind in kinds}


def kind_of(dataset: Dataset) -> Kind:
    return all_kinds()[dataset.made_of](dataset)


def holdings_of(dataset: Dataset) -> Holdings:
    return kind_of(dataset).holdings(dataset)


def datasets_of(*kinds: type[Kind]) -> QuerySet[Dataset]:
    return Dataset.objects.filter(made_of__in=[kind.name for kind in kinds])
