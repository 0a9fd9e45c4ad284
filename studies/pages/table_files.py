"""What a page offers of a table's rows."""

from collections.abc import Mapping
from typing import NamedTuple

from studies.pages.addresses import absolute, address
from studies.pages.file_names import file_name
from studies.pages.visits import Visit
from studies.tables.selection import Selection

_FORMATS = {"csv": "CSV", "json": "JSON", "parquet": "Parquet"}


class TableFiles(NamedTuple):
    urls: dict[str, str]  # by the name of their format
    lines: dict[str, str]  # by the program that they load the rows into
    advice: str


def table_files(visit: Visit, selection: Selection, values: Mapping[str, str]) -> TableFiles:
    build, table, basis = visit.build, selection.table.name, selection.basis
    urls = {name: address(build, route, table, values=values) for route, name in _FORMATS.items()}
    if not basis.is_public():
        advice = "It is private, so download the Parquet file first. Then load it:"
        name = file_name(build.name, table, {key: values[key] for key in selection.given if key in values}, "parquet")
        return TableFiles(urls, loading_lines(name), advice)
    url = absolute(visit.request, address(build, "parquet", table, values={**values, **basis.pins()}))
    advice = "These load the same rows for good:" if basis.can_be_pinned() else "These load the latest rows:"
    return TableFiles(urls, loading_lines(url), advice)


def loading_lines(address: str) -> dict[str, str]:
    """`address` is a URL with its query encoded, or a plain file name, so it holds no quotes."""
    return {
        "pandas": f'pandas.read_parquet("{address}")',
        "R": f'arrow::read_parquet("{address}")',
        "DuckDB": f"FROM read_parquet('{address}');",
    }
