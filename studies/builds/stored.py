"""A build's stored products, as queries see them."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

import duckdb
from django.utils.functional import cached_property

from ingest import storage
from ingest.recipes.connections import Connection, parquet
from ingest.recipes.credentials import cleaned
from studies.builds.manifest import StoredProduct
from studies.builds.sql_files import product_files
from studies.builds.upgrades import adapters_for


@dataclass(frozen=True)
class StoredProducts:
    folder: str
    products: Mapping[str, StoredProduct]
    may_have_credentials: bool = True

    @cached_property
    def queries(self) -> dict[str, str]:
        """For each product that the build has in today's version, or that an adapter can give it."""
        versions = {name: product.version for name, product in self.products.items()}
        current = {(file.path.stem, file.version) for file in product_files()}
        adapted = {one.product: one.sql for one in adapters_for(versions) if (one.product, one.version) in current}
        return adapted | {name: f"FROM stored.{name}" for name in versions if (name, versions[name]) in current}

    def named_in(self, sql: str, prefix: str = "") -> set[str]:
        """All that a query reads. It names each right after FROM or JOIN."""
        named = re.findall(rf"\b(?:FROM|JOIN)[\s(]+(?=(?:stored\.|main\.)?{prefix}(\w+))", sql)
        return set(named) & {*self.products, *self.queries}

    def define(self, connection: Connection, names: Collection[str]) -> bool:
        """Make these the tables of the connection's database. False if some cannot be, for lack of a file.

        Each opens its file, which on S3 takes several requests, so name only those that will be read.
        """
        queries = {name: self.queries[name] for name in names if name in self.queries}
        stored = {*names, *self.named_in(" ".join(queries.values()))} & self.products.keys()
        connection.execute("CREATE SCHEMA IF NOT EXISTS stored")
        defined = 0
        for name in stored:
            with suppress(duckdb.IOException):
                files = parquet([storage.address(file) for file in self.files_of(name)])
                rows = cleaned(connection, files) if self.may_have_credentials else f"FROM {files}"
                connection.execute(f"CREATE VIEW IF NOT EXISTS stored.{name} AS {rows}")
                defined += 1
        for name, query in queries.items():
            with suppress(duckdb.IOException, duckdb.CatalogException):
                connection.execute(f"CREATE VIEW IF NOT EXISTS {name} AS {query}")
                defined += 1
        return defined == len(stored) + len(queries)

    def is_in_order(self, name: str, order: str) -> bool:
        return self.queries.get(name) == f"FROM stored.{name}" and self.products[name].order == order

    def lost_files(self) -> list[str]:
        return storage.missing([file for name in self.products for file in self.files_of(name)])

    def files_of(self, name: str) -> list[str]:
        product = self.products[name]
        return [f"{product.shared_folder or self.folder}/{file}" for file in product.files]
