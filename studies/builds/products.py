"""A product is one relation of a build. It is named `study.product`, and reads only the products that it names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from string import Template
from typing import TypeVar

import pyarrow as pa

from studies.builds.lists import Lists

Batches = Iterable[pa.RecordBatch]
Rows = Iterator[Iterable[tuple[object, ...]] | pa.RecordBatch]  # what a product's function yields, a batch at a time
Maker = TypeVar("Maker", bound=Callable[..., Rows])


@dataclass(frozen=True, kw_only=True)
class Product:
    name: str
    version: int  # raised when a column goes or changes its meaning
    row: str  # what a row is
    reads: tuple[str, ...] = ()
    # An engine may make a split product for one group of domains at a time, from that group's rows of the split
    # products that it reads. Every other reader gets the rows of all groups.
    split: bool = False
    # The columns to add up where the groups' rows agree in all the others. Every reader then gets the totals.
    sums: tuple[str, ...] = ()
    order: str = ""  # of its rows in storage, so that a query can skip most of them, or for a `WorkerProduct`
    in_runs: bool = False  # the order need hold only within each group, which spares a sort of the whole

    @property
    def short_name(self) -> str:
        return self.name.partition(".")[2]

    @property
    def whole_order(self) -> str:
        return "" if self.in_runs else self.order


@dataclass(frozen=True, kw_only=True)
class SqlProduct(Product):
    sql: str
    is_shared: bool = False  # it is all of one relation of the recipe, whose files the build names and does not copy

    def sql_with(self, constants: Mapping[str, int]) -> str:
        """With a number for each $name."""
        return Template(self.sql).safe_substitute(constants)


@dataclass(frozen=True, kw_only=True)
class PythonProduct(Product):
    schema: pa.Schema


@dataclass(frozen=True, kw_only=True)
class MappedProduct(PythonProduct):
    """Made from any part of its one input alone, so Spark's executors can make it. Its module must not need Django."""

    make: Callable[[Lists, Batches], Iterator[pa.RecordBatch]]


@dataclass(frozen=True, kw_only=True)
class WorkerProduct(PythonProduct):
    """Made by the build's worker on either engine, which hands it all of each input once, in that input's order."""

    make: Callable[..., Batches]  # takes the recipe's lists, a scratch folder, and then the inputs


def batch_of(rows: Iterable[tuple[object, ...]], schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(schema)))


class PythonProducts(list[PythonProduct]):
    """As with a .sql file, a function gives its product its name, and opens by saying what a row is."""

    def declare(
        self, kind: type[MappedProduct | WorkerProduct], schema: pa.Schema, *reads: str, split: bool = False
    ) -> Callable[[Maker], Maker]:
        def add(function: Maker) -> Maker:
            name, row = f"{function.__module__.split('.')[1]}.{function.__name__}", function.__doc__ or ""
            make = partial(_batches, function, schema)
            self.append(kind(name=name, version=1, row=row, reads=reads, split=split, schema=schema, make=make))
            return function  # Spark's executors find it by its name

        return add


def text_columns(*names: str) -> pa.Schema:
    return pa.schema(dict.fromkeys(names, pa.string()))


def _batches(function: Callable[..., Rows], schema: pa.Schema, *arguments: object) -> Iterator[pa.RecordBatch]:
    for rows in function(*arguments):
        yield rows if isinstance(rows, pa.RecordBatch) else batch_of(rows, schema)
