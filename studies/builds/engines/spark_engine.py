"""Runs a plan on Spark. Each product is a folder of files in storage, so a lost executor costs only its tasks."""

import logging
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from ingest import storage
from ingest.errors import InputError, TemporaryError
from ingest.formats.page_table import SCHEMA as PAGE_SCHEMA
from ingest.imports.host_languages import DIRECTORY_SCHEMA
from ingest.recipes.inputs import PARENT_HOST_SCHEMA, shard_frame, site_frame
from ingest.recipes.page_rows import ROW_BITS
from ingest.recipes.relations import DIRECTORY, PAGE_TABLES, PARENT_HOSTS, SHARDS, SITES
from studies.builds.engines.results import BATCH_ROWS, Built
from studies.builds.engines.spark_server import SparkServer
from studies.builds.engines.spark_sql import spark_sql, view_name
from studies.builds.manifest import StoredProduct
from studies.builds.plan import Plan
from studies.builds.products import MappedProduct, Product, SqlProduct, WorkerProduct
from studies.builds.recipe import Recipe

logger = logging.getLogger(__name__)

LOOKING_SECONDS = 45.0  # for the server to find one small file; with a wrong endpoint, it would try for many minutes

_BLIND = (
    "The Spark server cannot see the storage. Every Spark machine must be able to read and write ATLAS_STORAGE_URL, "
    "at the same address."
)
_PAGES_IN_A_PARTITION = 100_000
_SOURCE = Path(__file__).parents[3]


class SparkEngine:
    def __init__(
        self,
        server: SparkServer,
        recipe: Recipe,
        plan: Plan,
        scratch: Path,
        stored_scratch: str,
        report: Callable[[float], None],
    ) -> None:
        """`scratch` is a folder on this machine, and `stored_scratch` one in storage."""
        self._server, self._session, self._recipe, self._plan = server, server.session, recipe, plan
        self._scratch, self._stored_scratch, self._report = scratch, stored_scratch, report
        self._folders: dict[str, str] = {}

    def run(self, folder: str) -> Built:
        plan, built = self._plan, Built()
        self._check_storage()
        self._call("read the page tables", self._prepare)
        for number, product in enumerate(plan.products):
            self._report(number / len(plan.products))
            is_stored = product in plan.stored
            self._folders[product.name] = (
                f"{folder}/{product.short_name}" if is_stored else f"{self._stored_scratch}/{product.name}"
            )
            self._call(f"make {product.name}", partial(self._make, product))
            if is_stored:
                files = [file.removeprefix(f"{folder}/") for file in self._files(product.name)]
                built.products[product.short_name] = StoredProduct(product.version, files, product.whole_order)
            if product in plan.facts:
                built.add_facts(self._batches(product.name))
            self._discard_inputs(product)
        return built

    def _discard_inputs(self, product: Product) -> None:
        """Those that are scratch, and that no later product reads."""
        for name in product.reads:
            is_scratch = self._folders.get(name, "").startswith(self._stored_scratch)
            if is_scratch and self._plan.readers(name)[-1] is product:
                storage.remove(self._folders[name])

    def _call(self, purpose: str, work: Callable[[], object]) -> None:
        try:
            self._server.call(work)
        except PySparkException as error:
            logger.warning("Spark could not %s: %s", purpose, error)  # it names paths, and a build's reason is public
            raise TemporaryError(f"Spark could not {purpose}; see the log") from None

    def _check_storage(self) -> None:
        """A file goes there and back."""
        there, back = self._upload(shard_frame(self._recipe.shards), SHARDS), f"{self._stored_scratch}/echo"
        try:
            # Only the look has a time limit: a job may rightly wait its turn on a busy cluster.
            self._server.call(
                lambda: self._read([there], pa.schema({"shard": pa.int32()})).inputFiles(), LOOKING_SECONDS
            )
            self._server.call(lambda: self._read([there]).write.parquet(_address(back)))
        except (PySparkException, TimeoutError) as error:
            logger.warning("Spark cannot see the storage: %r", error)
            raise InputError(_BLIND) from None
        if not _parts(back):
            raise InputError(_BLIND)
        self._folders[SHARDS] = back

    def _prepare(self) -> None:
        pages = sum(table.pages for table in self._recipe.page_tables)
        options: dict[str, int | str] = {
            "spark.sql.shuffle.partitions": max(4, pages // _PAGES_IN_A_PARTITION),
            "spark.sql.parquet.compression.codec": "zstd",
            "spark.sql.execution.arrow.maxRecordsPerBatch": BATCH_ROWS,
        }
        for option, value in options.items():
            self._session.conf.set(option, value)
        self._session.addArtifacts(str(_packed_source(self._scratch / "crawl_atlas.zip")), pyfile=True)
        for name, frame in self._recipe_frames().items():
            frame.createOrReplaceTempView(view_name(name))

    def _recipe_frames(self) -> dict[str, DataFrame]:
        recipe = self._recipe
        directory = recipe.directory_files or [self._upload(DIRECTORY_SCHEMA.empty_table(), DIRECTORY)]
        shared = {SHARDS: self._read([self._folders[SHARDS]]), DIRECTORY: self._read(directory, DIRECTORY_SCHEMA)}
        shared |= {name: self._read(files) for name, files in recipe.tables.items() if files and name != PARENT_HOSTS}
        if PAGE_TABLES not in recipe.relations:
            return shared
        tables = [table.file for table in recipe.page_tables]
        names = [PurePosixPath(table).name for table in tables]
        numbers = pa.table({"file_name": names, "shard": pa.array(range(len(names)), pa.int32())})
        # With today's schema, a fact that an older table lacks is read as null.
        pages = (
            self._read(tables, PAGE_SCHEMA)
            .selectExpr("*", "_metadata.file_name", "_metadata.row_index")
            .join(self._read([self._upload(numbers, "numbers")]).hint("broadcast"), "file_name")
            .selectExpr("shard", f"shiftleft(bigint(shard), {ROW_BITS}) + row_index AS page", *PAGE_SCHEMA.names)
        )
        parent_hosts = recipe.tables.get(PARENT_HOSTS) or [self._upload(PARENT_HOST_SCHEMA.empty_table(), PARENT_HOSTS)]
        sites = site_frame(recipe.sites)
        return shared | {
            PAGE_TABLES: pages,
            SITES: self._read([self._upload(sites, SITES)], sites.schema),
            PARENT_HOSTS: self._read(parent_hosts, PARENT_HOST_SCHEMA),
        }

    def _make(self, product: Product) -> None:
        folder = self._folders[product.name]
        if isinstance(product, WorkerProduct):
            batches = product.make(self._recipe.lists, self._scratch, *map(self._batches, product.reads))
            # In row groups of a batch each, which Spark can read apart.
            with pq.ParquetWriter(local := self._scratch / "part-00000.parquet", product.schema) as writer:
                for batch in batches:
                    writer.write_batch(batch)
            storage.move_in(local, f"{folder}/{local.name}")
            schema = from_arrow_schema(product.schema)
        else:
            frame = self._frame(product)
            schema = frame.schema
            if product.order:
                frame = self._session.sql(f"SELECT * FROM {{rows}} ORDER BY {product.order}", rows=frame)
            frame.write.parquet(_address(folder))
        written = self._session.read.schema(schema).parquet(_pattern(folder))
        written.createOrReplaceTempView(view_name(product.name))

    def _frame(self, product: Product) -> DataFrame:
        if isinstance(product, SqlProduct):
            return self._session.sql(spark_sql(product, self._plan.constants))
        assert isinstance(product, MappedProduct)
        rows = self._session.table(view_name(*product.reads))
        return rows.mapInArrow(partial(product.make, self._recipe.lists), from_arrow_schema(product.schema))

    def _read(self, names: Sequence[str], schema: pa.Schema | None = None) -> DataFrame:
        reader = self._session.read.schema(from_arrow_schema(schema)) if schema else self._session.read
        return reader.parquet(*map(_pattern, names))

    def _upload(self, table: pa.Table, name: str) -> str:
        pq.write_table(table, local := self._scratch / f"{name}.parquet")
        storage.move_in(local, stored := f"{self._stored_scratch}/{local.name}")
        return stored

    def _files(self, product: str) -> list[str]:
        if not (files := _parts(self._folders[product])):  # even a product with no rows has one
            raise InputError(_BLIND)
        return files

    def _batches(self, product: str) -> Iterator[pa.RecordBatch]:
        for name in self._files(product):
            with storage.filesystem().open(storage.address(name)) as file:
                for batch in pq.ParquetFile(file).iter_batches(BATCH_ROWS):
                    self._server.check_claim()
                    yield batch


def _address(name: str) -> str:
    address = storage.address(name)
    return f"file://{address}" if storage.is_local() else address.replace("s3://", "s3a://", 1)


def _pattern(name: str) -> str:
    """Spark takes a path to read for a glob."""
    return re.sub(r"[][{}*?\\]", r"\\\g<0>", _address(name))


def _parts(folder: str) -> list[str]:
    """Spark numbers its files in the order of their rows."""
    names = [name for name in storage.names_in(folder) if name.startswith("part-")]
    return [f"{folder}/{name}" for name in sorted(names, key=lambda name: (int(re.split(r"[-.]", name)[1]), name))]


def _packed_source(archive: Path) -> Path:
    """Executors run this worker's code, and so need no copy of their own."""
    with zipfile.ZipFile(archive, "w") as packed:
        for file in (file for package in ("ingest", "studies") for file in (_SOURCE / package).rglob("*.py")):
            packed.write(file, file.relative_to(_SOURCE))
    return archive
