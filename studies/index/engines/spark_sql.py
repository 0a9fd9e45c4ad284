"""A product's SQL in Spark's dialect."""

from collections.abc import Mapping

import sqlglot
from sqlglot import ErrorLevel, exp

from studies.index.products import SqlProduct
from studies.index.sql_products import DIALECT


def view_name(product: str) -> str:
    """Spark's temporary views belong to no schema."""
    return product.replace(".", "__")


def spark_sql(product: SqlProduct, constants: Mapping[str, int]) -> str:
    query = sqlglot.parse_one(product.sql, DIALECT)
    for table in [table for table in query.find_all(exp.Table) if table.db]:
        table.replace(exp.table_(view_name(f"{table.db}.{table.name}"), alias=table.alias_or_name))
    filled = exp.replace_placeholders(query, **constants)
    return filled.sql("spark", unsupported_level=ErrorLevel.RAISE, comments=False)
