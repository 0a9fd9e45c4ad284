"""A table with its parameters chosen. Pages, charts and exports all read their rows here."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import pyarrow as pa

from studies.index import Index
from studies.tables import reading
from studies.tables.declaration import Column, Query, Row, Table
from studies.tables.parameters import ParameterError, Parameters


class Selection:
    def __init__(
        self, table: Table, index: Index, values: Mapping[str, str], form: type[Parameters] | None = None
    ) -> None:
        """`values` may hold other parameters too. A chart passes a `form` that extends its table's."""
        index.require(table.need)
        self.table = table
        self.parameters = (form or table.parameters)(values, index)
        self.parameters.validate()
        self.index = self.parameters.index
        self.sort = values.get("sort", "")
        names = [column.name for column in table.columns]
        if self.sort and self.sort.removeprefix("-") not in names:
            raise ParameterError(
                f"The parameter sort is not valid. It must be one of {', '.join(names)}, with a - to descend."
            )

    @cached_property
    def query(self) -> Query:
        return self.table.query(self.parameters)

    def has(self, column: Column) -> bool:
        return self.index.has(column.need)

    def rows(self, limit: int | None = None, offset: int = 0, sort: str | None = None) -> list[Row]:
        query = self._ordered(self.sort if sort is None else sort)
        window = "" if limit is None else f"LIMIT {limit:d} OFFSET {offset:d}"
        return reading.fetch(self.index, replace(query, sql=f"{query.sql} {window}"))

    def count(self) -> int:
        return int(self.summarise("count(*) AS total")["total"])

    def summarise(self, aggregates: str) -> Row:
        return reading.fetch(self.index, replace(self.query, sql=f"SELECT {aggregates} FROM ({self.query.sql})"))[0]

    def batches(self) -> Iterator[pa.RecordBatch]:
        return reading.stream(self.index, self._ordered(self.sort))

    def fingerprint(self) -> str:
        """Changes whenever the rows might, and costs no query."""
        frames = {name: frame.to_pydict() for name, frame in self.query.frames.items()}
        parts = (self.index.files(), self._ordered(self.sort).sql, self.query.arguments, frames)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def _ordered(self, sort: str) -> Query:
        columns = {column.name: column for column in self.table.columns}
        cells = ", ".join(f'"{name}"' if self.has(columns[name]) else f'NULL AS "{name}"' for name in columns)
        order = self.table.order
        if (column := columns.get(sort.removeprefix("-"))) and self.has(column):
            order = f'"{column.name}" {"DESC" if sort.startswith("-") else "ASC"} NULLS LAST, {order}'
        return replace(self.query, sql=f"SELECT {cells} FROM ({self.query.sql}) ORDER BY {order}")
