"""Runs a plan on this machine. Each product is a Parquet file, so only the query in hand needs memory."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from studies.index.connections import Connection, literal, parquet
from studies.index.engines.duckdb_inputs import SCRATCH_FORMAT, Rows, recipe_rows
from studies.index.manifest import StoredProduct
from studies.index.plan import Plan
from studies.index.products import Product, PythonProduct, SqlProduct
from studies.index.recipe import Recipe

GROUP_PAGES = 500_000  # about what a split product can count without spilling to disk
_MAX_GROUPS = 256  # past this, groups grow

_STORED_FORMAT = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1"
_BATCH_ROWS = 100_000


class DuckDbEngine:
    def __init__(
        self, connection: Connection, recipe: Recipe, plan: Plan, scratch: Path, check_claim: Callable[[], None]
    ) -> None:
        self._connection, self._recipe, self._plan, self._scratch = connection, recipe, plan, scratch
        self._check_claim = check_claim
        self._groups = min(1 + sum(table.pages for table in recipe.page_tables) // GROUP_PAGES, _MAX_GROUPS)
        self._rows: dict[str, Rows] = {}

    def run(self, folder: Path) -> tuple[dict[str, StoredProduct], dict[str, int]]:
        """Write the plan's stored products into the folder. Returns their files, and the facts."""
        plan = self._plan
        self._rows = recipe_rows(self._connection, self._recipe, self._scratch, self._groups, self._check_claim)
        last_readers = {name: product for product in plan.products for name in product.reads}
        stored: dict[str, StoredProduct] = {}
        facts: dict[str, int] = {}
        for product in plan.products:
            target = folder / f"{product.short_name}.parquet" if product in plan.stored else None
            self._rows[product.name] = rows = self.make(product, target)
            if target:
                stored[product.short_name] = StoredProduct(product.version, [target.name])
            if product in plan.facts:
                (row,) = self._connection.sql(rows.whole).to_arrow_table().to_pylist()
                facts |= {name: value or 0 for name, value in row.items()}
            for name in product.reads:
                if last_readers[name] is product:
                    for file in self._rows.pop(name).scratch:
                        file.unlink()
        return stored, facts

    def make(self, product: Product, target: Path | None) -> Rows:
        file = target or self._scratch / f"{product.name}.parquet"
        if not (product.split and self._groups > 1):
            self._write(product, None, file, is_stored=bool(target))
            return Rows(_read(file), scratch=[] if target else [file])

        parts = [self._scratch / f"{product.name}-{group}.parquet" for group in range(self._groups)]
        for group, part in enumerate(parts):
            self._write(product, group, part, is_stored=False)
        rows = Rows(_read(*parts), [_read(part) for part in parts], parts)
        if product.sums:
            totals = ", ".join(f"sum({column}) AS {column}" for column in product.sums)
            self._copy(f"SELECT * REPLACE ({totals}) {rows.whole} GROUP BY ALL", product, file, bool(target))
            for part in parts:
                part.unlink()
            return Rows(_read(file), scratch=[] if target else [file])
        if target:
            self._copy(rows.whole, product, target, is_stored=True)
        return rows

    def _write(self, product: Product, group: int | None, file: Path, is_stored: bool) -> None:
        self._check_claim()
        inputs = {name: self._input(name, group) for name in product.reads}
        if isinstance(product, SqlProduct):
            with self._seeing(inputs):
                constants = {name: self._plan.constants[name] for name in product.constants}
                self._copy(product.sql, product, file, is_stored, constants)
        elif isinstance(product, PythonProduct):
            with ExitStack() as cursors, pq.ParquetWriter(file, product.schema) as writer:
                readers = [self._batches(cursors.enter_context(self._connection.cursor()), q) for q in inputs.values()]
                for batch in product.make(self._recipe.lists, *readers):
                    writer.write_batch(batch)

    def _input(self, name: str, group: int | None) -> str:
        rows = self._rows[name]
        return rows.by_group[group] if group is not None and rows.by_group else rows.whole

    def _batches(self, cursor: Connection, query: str) -> Iterator[pa.RecordBatch]:
        for batch in cursor.sql(query).to_arrow_reader(_BATCH_ROWS):
            self._check_claim()
            yield batch

    @contextmanager
    def _seeing(self, inputs: dict[str, str]) -> Iterator[None]:
        """While a product's SQL runs, its inputs are the only tables."""
        for name, query in inputs.items():
            self._connection.execute(f"CREATE SCHEMA IF NOT EXISTS {name.partition('.')[0]}")
            self._connection.execute(f"CREATE VIEW {name} AS {query}")
        yield
        for name in inputs:
            self._connection.execute(f"DROP VIEW {name}")

    def _copy(
        self, query: str, product: Product, file: Path, is_stored: bool, constants: dict[str, int] | None = None
    ) -> None:
        # DuckDB's sum of integers has 128 bits, which it would write as a float.
        described = self._connection.execute(f"DESCRIBE {query}", constants).fetchall()
        columns = ", ".join(
            f'"{name}"::BIGINT AS "{name}"' if kind == "HUGEINT" else f'"{name}"' for name, kind, *_ in described
        )
        order = f"ORDER BY {product.order}" if is_stored and product.order else ""
        options = _STORED_FORMAT if is_stored else SCRATCH_FORMAT
        self._connection.execute(
            f"COPY (SELECT {columns} FROM ({query}\n) {order}) TO {literal(file)} ({options})", constants
        )


def _read(*files: Path) -> str:
    return f"FROM {parquet(files)}"
