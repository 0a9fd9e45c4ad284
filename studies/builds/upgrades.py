"""The one place where an older build's products get today's shape, as they are opened.

An adapter is a file in a study's folder `older`, which gives a product from what such a build stored.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from studies.builds.sql_files import adapter_files


class Adapter(NamedTuple):
    product: str
    version: int
    stored: dict[str, int]  # the products that it reads as `stored.NAME`, and their versions
    sql: str


def adapters_for(stored: Mapping[str, int]) -> list[Adapter]:
    return [adapter for adapter in _adapters() if adapter.stored.items() <= stored.items()]


@cache
def _adapters() -> list[Adapter]:
    return [
        Adapter(
            file.path.stem,
            file.version,
            {name: int(version) for name, version in map(str.split, file.listed("from"))},
            file.sql,
        )
        for file in adapter_files()
    ]
