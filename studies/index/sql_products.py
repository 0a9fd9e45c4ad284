"""The products that are .sql files. What each one reads is found in its SQL."""

from functools import cache

import sqlglot
from sqlglot import exp

from studies.index.products import SqlProduct
from studies.index.sql_files import SqlFile, product_files

DIALECT = "duckdb"


@cache
def sql_products() -> list[SqlProduct]:
    return [_product(file) for file in product_files()]


def _product(file: SqlFile) -> SqlProduct:
    if file.settings.get("split", "domain") != "domain":
        raise ValueError(f"{file.path.name} can be split only by domain.")
    query = sqlglot.parse_one(file.sql, DIALECT)
    return SqlProduct(
        name=f"{file.study}.{file.path.stem}",
        version=file.version,
        row=file.comment,
        # A name with no study before it is one of the query's own steps.
        reads=tuple(sorted({f"{table.db}.{table.name}" for table in query.find_all(exp.Table) if table.db})),
        split="split" in file.settings,
        sums=file.listed("sums"),
        order=file.settings.get("order", ""),
        sql=file.sql,
        constants=tuple(sorted({placeholder.name for placeholder in query.find_all(exp.Placeholder)})),
    )
