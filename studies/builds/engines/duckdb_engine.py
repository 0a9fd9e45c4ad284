"""Runs a plan on this machine.

Each product is written once. One that the build stores goes straight to its file, where later products read it, and the
others are tables in memory. A large dataset is counted one group of domains at a time, and what outlives a group is a
file too.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.recipes.connections import Connection, literal, parquet
from studies.builds.engines.duckdb_inputs import SCRATCH_FORMAT, Rows, recipe_rows
from studies.builds.engines.results import BATCH_ROWS, Built
from studies.builds.manifest import StoredProduct
from studies.builds.plan import Plan
from studies.builds.products import Batches, MappedProduct, Product, PythonProduct, SqlProduct, WorkerProduct
from studies.builds.recipe import Recipe

GROUP_PAGES = 500_000  # about what the default memory holds
_MAX_GROUPS = 256  # past this, groups grow and spill to disk

_STREAMING_SHARE = 0.85  # of the time, where one product streams a web graph
_SUM_TYPE = "HUGEINT"  # DuckDB's sum of integers has 128 bits, which it would write as a float
_STORED_FORMAT = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1"


class DuckDbEngine:
    def __init__(
        self,
        connection: Connection,
        recipe: Recipe,
        plan: Plan,
        scratch: Path,
        folder: Path,
        report: Callable[[float], None],
    ) -> None:
        """`report` takes the share of the work that is done, and raises if the build is to stop."""
        self._connection, self._recipe, self._plan, self._scratch = connection, recipe, plan, scratch
        self._folder, self._report, self._made = folder, report, 0.0
        self._groups = min(1 + sum(table.pages for table in recipe.page_tables) // GROUP_PAGES, _MAX_GROUPS)
        self._rows: dict[str, Rows] = {}
        self._views: dict[str, str] = {}
        self._streamed = self._to_stream = 0

    def run(self) -> Built:
        plan, built = self._plan, Built()
        for schema in {name.partition(".")[0] for product in plan.products for name in product.reads}:
            self._connection.execute(f"CREATE SCHEMA {schema}")
        self._rows = recipe_rows(self._connection, self._recipe, self._scratch, self._groups, self._advance)
        for rows in (rows for rows in self._rows.values() if rows.blocks):
            self._to_stream += self._connection.sql(f"SELECT count(*) FROM ({rows.whole})").fetchall()[0][0]
        left = list(plan.products)
        for products in _passes(plan.products) if self._groups > 1 else ([product] for product in plan.products):
            left = [product for product in left if product not in products]
            if self._groups > 1 and products[0].split:
                self._make_by_group(products, left)
            else:
                self._make_whole(products[0])
            for product in products:
                if product in plan.stored:
                    built.products[product.short_name] = self._as_stored(product)
                if product in plan.facts:
                    built.add_facts(self._batches(self._connection, self._rows[product.name].whole))
            if not self._is_streamed(products[-1]):
                self._discard(self._rows, still_to_make=left)
        return built

    def _as_stored(self, product: Product) -> StoredProduct:
        if isinstance(product, SqlProduct) and product.is_shared:
            (file,) = map(PurePosixPath, self._recipe.tables[product.reads[0]])
            return StoredProduct(product.version, [file.name], product.whole_order, str(file.parent))
        files = [file.name for file in self._rows[product.name].files if file.parent == self._folder]
        return StoredProduct(product.version, files, product.whole_order)

    def _make_whole(self, product: Product) -> None:
        inputs = {name: self._rows[name].whole for name in product.reads}
        is_file = self._groups > 1 or product in self._plan.stored
        self._rows[product.name] = self._make(product, inputs, self._file_of(product) if is_file else None)
        self._advance(1)

    def _make_by_group(self, products: Sequence[Product], later: Sequence[Product]) -> None:
        wanted = {name for one in later for name in one.reads} | {one.name for one in self._plan.stored}
        parts = {
            product.name: [self._file_of(product, group) for group in range(self._groups)]
            for product in products
            if product.name in wanted
        }
        for group in range(self._groups):
            own: dict[str, Rows] = {}
            for number, product in enumerate(products, start=1):
                inputs = {name: (own.get(name) or self._rows[name]).of_group(group) for name in product.reads}
                part = parts[product.name][group] if product.name in parts else None
                rows = self._make(product, inputs, part)
                own[product.name] = Rows(rows.whole) if part else rows  # a part outlives its group
                if not self._is_streamed(product):
                    self._discard(own, still_to_make=products[number:])
                self._advance(1 / self._groups)
        for product in products:
            if files := parts.get(product.name):
                self._rows[product.name] = self._joined(product, files)

    def _joined(self, product: Product, parts: list[Path]) -> Rows:
        """Unless they are summed, the parts stay for later products, which read them group by group."""
        rows = Rows(f"FROM {parquet(parts)}", [f"FROM {parquet([part])}" for part in parts], parts)
        whole = self._file_of(product)
        if product.sums:
            totals = ", ".join(f"sum({column})::BIGINT AS {column}" for column in product.sums)
            summed = self._write(product, f"SELECT * REPLACE ({totals}) {rows.whole} GROUP BY ALL", whole)
            self._delete(rows)
            return summed
        if product in self._plan.stored and not product.in_runs:
            return rows._replace(files=[*parts, *self._write(product, rows.whole, whole).files])
        return rows

    def _file_of(self, product: Product, group: int | None = None) -> Path:
        """In the build's folder if it is to be stored as it is, and otherwise in scratch."""
        suffix = ".parquet" if group is None else f"-{group}.parquet"
        if product in self._plan.stored and (group is None or product.in_runs):
            return self._folder / f"{product.short_name}{suffix}"
        return self._scratch / f"{product.name}{suffix}"

    def _make(self, product: Product, inputs: dict[str, str], file: Path | None) -> Rows:
        """With no file named, it may stay in memory."""
        if isinstance(product, PythonProduct):
            file = file or self._file_of(product)
            with ExitStack() as cursors, pq.ParquetWriter(file, product.schema, use_dictionary=False) as writer:
                for batch in self._computed(product, inputs, cursors):
                    writer.write_batch(batch)
            return Rows.in_file(file)
        assert isinstance(product, SqlProduct)
        if product.is_shared:
            return Rows(inputs[product.reads[0]])
        for name, rows in inputs.items() - self._views.items():
            self._connection.execute(f"CREATE OR REPLACE VIEW {name} AS {rows}")
        self._views |= inputs
        query = product.sql_with(self._plan.constants)
        if self._is_streamed(product):
            return Rows(f"FROM ({query}\n)")
        if file:
            return self._write(product, self._with_plain_types(query), file)
        return self._make_table(f'"{product.name}"', query)

    def _is_streamed(self, product: Product) -> bool:
        """If it only feeds a function, which is made next, its rows need be held nowhere."""
        match self._plan.readers(product.name):
            case [MappedProduct(split=split)]:
                return split == product.split and not product.sums and product not in self._plan.stored
        return False

    def _make_table(self, table: str, query: str) -> Rows:
        """Its sums are narrowed afterwards, since asking for their types first would plan the query twice."""
        self._connection.execute(f"CREATE TABLE {table} AS {query}")
        made = self._connection.table(table)
        for column, kind in zip(made.columns, made.types, strict=True):
            if kind == _SUM_TYPE:
                self._connection.execute(f'ALTER TABLE {table} ALTER "{column}" TYPE BIGINT')
        return Rows(f"FROM {table}", table=table)

    def _computed(self, product: PythonProduct, inputs: dict[str, str], cursors: ExitStack) -> Batches:
        def batches(query: str) -> Batches:
            return self._batches(cursors.enter_context(self._connection.cursor()), query)

        if isinstance(product, MappedProduct):
            return product.make(self._recipe.lists, *map(batches, inputs.values()))
        assert isinstance(product, WorkerProduct)
        orders = {one.name: one.order for one in self._plan.products}

        def in_order(name: str) -> Batches:
            if blocks := self._rows[name].blocks:
                return self._streaming(blocks())
            return batches(f"{inputs[name]} ORDER BY {orders[name]}" if orders.get(name) else inputs[name])

        return product.make(self._recipe.lists, self._scratch, *map(in_order, inputs))

    def _batches(self, connection: Connection, query: str) -> Iterator[pa.RecordBatch]:
        for batch in connection.sql(query).to_arrow_reader(BATCH_ROWS):
            self._advance()
            yield batch

    def _streaming(self, blocks: Batches) -> Iterator[pa.RecordBatch]:
        for block in blocks:
            self._streamed += len(block)
            self._advance()
            yield block

    def _with_plain_types(self, query: str) -> str:
        described = self._connection.execute(f"DESCRIBE {query}").fetchall()
        columns = (
            f'"{name}"::BIGINT AS "{name}"' if kind == _SUM_TYPE else f'"{name}"' for name, kind, *_ in described
        )
        return f"SELECT {', '.join(columns)} FROM ({query}\n)"

    def _write(self, product: Product, query: str, file: Path) -> Rows:
        is_stored = file.parent == self._folder
        order = f"ORDER BY {product.order}" if is_stored and product.order else ""
        options = _STORED_FORMAT if is_stored else SCRATCH_FORMAT
        self._connection.execute(f"COPY (FROM ({query}) {order}) TO {literal(file)} ({options})")
        return Rows.in_file(file)

    def _discard(self, held: dict[str, Rows], still_to_make: Sequence[Product]) -> None:
        for name in held.keys() - {name for product in still_to_make for name in product.reads}:
            self._delete(held.pop(name))

    def _delete(self, rows: Rows) -> None:
        if rows.table:
            self._connection.execute(f"DROP TABLE {rows.table}")
        for file in rows.files:
            if file.parent != self._folder:
                file.unlink()

    def _advance(self, products: float = 0) -> None:
        self._made += products
        share = self._made / len(self._plan.products)
        if self._to_stream:
            share += _STREAMING_SHARE * (self._streamed / self._to_stream - share)
        self._report(share)


def _passes(products: Sequence[Product]) -> Iterator[list[Product]]:
    """The products in an order to make them: each whole one alone, and as many split ones together as can be."""
    left = list(products)
    while left:
        unmade = {product.name for product in left}
        chosen = [one for one in left if not one.split and unmade.isdisjoint(one.reads)][:1]
        if not chosen:
            for product in left:
                if product.split and unmade.isdisjoint(product.reads):
                    chosen.append(product)
                    if not product.sums:  # totals are known only after the last group
                        unmade.remove(product.name)
        yield chosen
        left = [product for product in left if product not in chosen]
