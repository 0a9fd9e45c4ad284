"""Declaring a function as a product. As with a .sql file, it gives its name, and opens by saying what a row is."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

import pyarrow as pa

from studies.builds.products import MappedProduct, PythonProduct, WorkerProduct, batch_of

Rows = Iterator[Iterable[tuple[object, ...]] | pa.RecordBatch]  # what such a function yields, a batch at a time
Maker = TypeVar("Maker", bound=Callable[..., Rows])


class PythonProducts(list[PythonProduct]):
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
