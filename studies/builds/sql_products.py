"""The products that are .sql files. What each one reads is found in its SQL."""

import json
from functools import cache
from typing import Any

import duckdb

from studies.builds.connections import literal
from studies.builds.products import SqlProduct
from studies.builds.sql_files import SqlFile, product_files


@cache
def sql_products() -> list[SqlProduct]:
    with duckdb.connect() as parser:
        return [_product(file, _nodes(parser, file)) for file in product_files()]


def _product(file: SqlFile, nodes: list[dict[str, Any]]) -> SqlProduct:
    if file.settings.get("split", "domain") != "domain":
        raise ValueError(f"{file.path.name} can be split only by domain.")
    # A table with no study before its name is one of the query's own steps.
    tables = [node for node in nodes if node.get("type") == "BASE_TABLE" and node["schema_name"]]
    return SqlProduct(
        name=f"{file.study}.{file.path.stem}",
        version=file.version,
        row=file.comment,
        reads=tuple(sorted({f"{table['schema_name']}.{table['table_name']}" for table in tables})),
        split="split" in file.settings,
        sums=file.listed("sums"),
        order=file.settings.get("order") or file.settings.get("runs", ""),
        in_runs="runs" in file.settings,
        sql=file.sql,
        constants=tuple(sorted({node["identifier"] for node in nodes if node.get("class") == "PARAMETER"})),
    )


def _nodes(parser: duckdb.DuckDBPyConnection, file: SqlFile) -> list[dict[str, Any]]:
    """Every node of the query's syntax tree, and last its root."""
    nodes: list[dict[str, Any]] = []
    json.loads(parser.sql(f"SELECT json_serialize_sql({literal(file.sql)})").fetchall()[0][0], object_hook=nodes.append)
    if nodes[-1]["error"]:
        raise ValueError(f"{file.path.name}: {nodes[-1]['error_message']}")
    return nodes
