"""A table with its parameters chosen. Pages, charts and exports all read their rows here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple, cast

import pyarrow as pa
from django.core.cache import cache
from django.utils.functional import cached_property
from typing_extensions import TypeVar

from ingest.formats.language.codes import language_name
from studies.builds.reader import OpenBuild
from studies.tables import reading
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Query, Row, Table, Unit, identifier
from studies.tables.formatting import number, percent
from studies.tables.only import Only, keep, read_only
from studies.tables.parameters import ParameterError, Parameters
from studies.tables.presentation import Presentation

# With these defaults, a bare `Selection` is a selection of any table.
P_co = TypeVar("P_co", bound=Parameters, default=Parameters, covariant=True)
B_co = TypeVar("B_co", bound=Basis, default=Basis, covariant=True)

_HEAD_ROWS = 200
_FORMATS: dict[Unit, Callable[[Any], str]] = {
    Unit.COUNT: "{:,}".format,
    Unit.PERCENT: percent,
    Unit.NUMBER: number,
    Unit.LANGUAGE: language_name,
    Unit.FLAG: lambda value: "yes" if value else "no",
}


class _Head(NamedTuple):
    rows: list[Row]
    total: int


class Selection(Generic[P_co, B_co]):
    def __init__(self, table: Table[P_co, B_co], build: OpenBuild, values: Mapping[str, str]) -> None:
        """`values` may hold other parameters too."""
        table = table.as_in(build)
        build.require(table.need)
        build.require(table.further_need)
        build.require_products(table.reads)
        self.table: AnyTable = table.with_columns_of(build)
        self._own_columns = table.own_columns(build)
        self.given = table.parameters.given_in(values) | Only.given_in(values)  # as they were typed, for links
        self.parameters = table.parameters.read(values, build)
        self.basis = table.rests_on(build, self.parameters)
        self.build = self.basis.build
        self.sort = values.get("sort", "")
        names = [column.name for column in self.columns]
        if self.sort and self._sorted_by(self.sort) not in names:
            raise ParameterError(
                f"The parameter sort is not valid. It must be one of {', '.join(names)}, with a - to descend."
            )
        self.only = read_only(values, self.table, self.build, self.columns)

    @cached_property
    def columns(self) -> Sequence[Column]:
        """As the table had them when the build was made, so that a version's exports never change."""
        if not (stored := self.basis.recorded_columns(self.table.name)):
            return self.table.columns
        declared = [replace(one, description=stored[one.name]) for one in self.table.columns if one.name in stored]
        return [*declared, *self._own_columns]

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    @cached_property
    def query(self) -> Query:
        """`only` comes last, so that it changes no figure of the rows that it keeps."""
        return self._kept(self.table.query(self.basis, self.parameters))

    @cached_property
    def presentation(self) -> Presentation:
        return self.table.present(self.basis, self.parameters)

    def caveats(self) -> list[str]:
        """What stands under a table on a page, and under every chart."""
        return [*self.table.caveats(self.basis, self.parameters), *self.presentation.caveats]

    def readable(self, row: Row, name: str) -> str:
        """A cell as every page, chart and sentence prints it."""
        column, as_text = self.table.column(name), self.presentation.formats.get(name)
        if (value := row[name]) is None:
            return column.blank
        text = as_text(value) if as_text else column.words.get(value) or _FORMATS.get(column.unit, str)(value)
        return f"at least {text}" if column.lower_bound else text

    def has(self, column: Column) -> bool:
        return self.column(column.name) is not None and self.build.has(column.need)

    def rows(self, limit: int | None = None, offset: int = 0, sort: str | None = None) -> list[Row]:
        sort = self.sort if sort is None else sort
        if limit is not None and offset + limit <= len(first := self._rows_by_shortcut(sort)):
            return first[offset : offset + limit]
        if self._is_costly and limit is not None and offset + limit <= _HEAD_ROWS:
            return self._head(sort).rows[offset : offset + limit]
        query = self._ordered(self.query, sort)
        window = "" if limit is None else f"LIMIT {limit:d} OFFSET {offset:d}"
        return reading.fetch(self.build, replace(query, sql=f"{query.sql} {window}"))

    def in_columns(self, sort: str) -> pa.Table:
        """All the rows, where they may be too many to make an object of each."""
        return reading.fetch_columns(self.build, self._ordered(self.query, sort))

    def count(self, sort: str | None = None) -> int:
        """`sort` is that of the rows that were asked for, whose run has counted them already."""
        if self._known_count is not None:
            return self._known_count
        if self._is_costly:
            return self._head(self.sort if sort is None else sort).total
        return int(self.summarise("count(*) AS total")["total"])

    def count_if_needed(self, shown: int, sort: str | None = None) -> int | None:
        """None if the shortcut shows that there are more rows than those shown, since counting would undo its gain."""
        if self._known_count is not None:
            return self._known_count
        return None if shown < len(self._rows_by_shortcut(self.sort if sort is None else sort)) else self.count()

    def summarise(self, aggregates: str) -> Row:
        return reading.fetch(self.build, replace(self.query, sql=f"SELECT {aggregates} FROM ({self.query.sql})"))[0]

    @property
    def ordered_query(self) -> Query:
        """A sort of millions of rows takes three times as long as to read them, so the stored order may stand in."""
        query = self.query
        if query.follows and not self.sort and self.build.products.is_in_order(*query.follows):
            return replace(query, sql=f"SELECT {self._cells()} FROM ({query.sql})")
        return self._ordered(query, self.sort)

    def batches(self) -> Iterator[pa.RecordBatch]:
        return reading.stream(self.build, self.ordered_query)

    def fingerprint(self) -> str:
        return reading.fingerprint(self.build, self.ordered_query)

    @cached_property
    def _known_count(self) -> int | None:
        return None if self.only else self.table.known_count(self.basis, self.parameters)

    @property
    def _is_costly(self) -> bool:
        costly = self.table.costly
        return costly(self.parameters) if callable(costly) else costly

    def _kept(self, rows: Query) -> Query:
        return keep(rows, self.only, self.table, self.build)

    def _rows_by_shortcut(self, sort: str) -> list[Row]:
        query = self.table.shortcut(self.basis, self.parameters, sort)
        return reading.fetch_once(self.build, self._ordered(self._kept(query), sort)) if query else []

    def _head(self, sort: str) -> _Head:
        sql = f"""
            WITH found AS MATERIALIZED ({self.query.sql})
            SELECT {self._cells()}, (SELECT count(*) FROM found) AS "all rows"
            FROM found ORDER BY {self._order(sort)} LIMIT {_HEAD_ROWS}
        """
        query = replace(self.query, sql=sql)

        def run() -> _Head:
            rows = reading.fetch(self.build, query)
            totals = [row.pop("all rows") for row in rows]
            return _Head(rows, max(totals, default=0))

        return cast(_Head, cache.get_or_set(f"head-{reading.fingerprint(self.build, query)}", run))

    def _ordered(self, query: Query, sort: str) -> Query:
        return replace(query, sql=f"SELECT {self._cells()} FROM ({query.sql}) ORDER BY {self._order(sort)}")

    def _cells(self) -> str:
        return ", ".join("NULL AS " * (not self.has(column)) + identifier(column.name) for column in self.columns)

    def _sorted_by(self, sort: str) -> str:
        """A list's heading may itself start with a hyphen."""
        return sort if self.column(sort) else sort.removeprefix("-")

    def _order(self, sort: str) -> str:
        if sort and self.has(column := self.table.column(self._sorted_by(sort))):
            direction = "ASC" if sort == column.name else "DESC"
            if self.table.order.startswith(f"{column.name} {direction},"):  # so that both share one run
                return self.table.order
            return f"{identifier(column.name)} {direction} NULLS LAST, {self.table.order}"
        return self.table.order
