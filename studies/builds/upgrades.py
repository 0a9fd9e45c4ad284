"""The one place where an older build's products get today's shape, as they are opened.

An adapter is a file in a study's folder `older`, which gives a product from what such a build stored.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ingest.formats.hosts.urls import CREDENTIALS
from ingest.recipes.connections import Connection, literal
from studies.builds.sql_files import adapter_files

_ADDRESS_COLUMNS = ("url", "example", "page", "script")
_WITHOUT_CREDENTIALS = r"if(contains({url}, '@'), regexp_replace({url}, {pattern}, '\1'), {url})"


class Adapter(NamedTuple):
    product: str
    version: int
    stored: dict[str, int]  # the products that it reads as `stored.NAME`, and their versions
    sql: str


def adapters_for(stored: Mapping[str, int]) -> list[Adapter]:
    return [adapter for adapter in _adapters() if adapter.stored.items() <= stored.items()]


def without_credentials(connection: Connection, files: str) -> str:
    """Older page tables kept those in addresses. They go before any filter, which could find them."""
    cleaned = [
        f"{_WITHOUT_CREDENTIALS.format(url=column, pattern=literal(CREDENTIALS))} AS {column}"
        for column, kind, *_ in connection.execute(f"DESCRIBE FROM {files}").fetchall()
        if column in _ADDRESS_COLUMNS and kind == "VARCHAR"
    ]
    return f"SELECT * REPLACE ({', '.join(cleaned)}) FROM {files}" if cleaned else f"FROM {files}"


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
