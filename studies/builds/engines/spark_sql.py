"""A product's SQL in Spark's dialect."""

from collections.abc import Mapping

import sqlglot
from sqlglot import ErrorLevel, exp

from studies.builds.products import SqlProduct


def view_name(product: str) -> str:
    """Spark's temporary views belong to no schema."""
    return product.replace(".", "__")


def spark_sql(product: SqlProduct, constants: Mapping[str, int]) -> str:
    query = sqlglot.parse_one(product.sql_with(constants), "duckdb")
    for table in [table for table in query.find_all(exp.Table) if table.db]:
        table.replace(exp.table_(view_name(f"{table.db}.{table.name}"), alias=table.alias_or_name))
    for call in [call for call in query.find_all(exp.Anonymous) if call.name.lower() == "hash"]:
        call.set("this", "xxhash64")  # Spark's `hash` has only 32 bits
    for step in query.find_all(exp.CTE):
        step.set("materialized", None)  # Spark takes no such hint
    return query.sql("spark", unsupported_level=ErrorLevel.RAISE, comments=False)
