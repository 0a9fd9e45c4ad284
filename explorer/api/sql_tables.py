"""The tables that SQL sees of one version."""

import re
from collections.abc import Set
from dataclasses import replace

import pyarrow as pa
from django.utils.functional import cached_property

from explorer.api.catalogue import no_such, whole
from explorer.exports.parquet_format import arrow_schema
from ingest import storage
from ingest.formats.page_table import SCHEMA
from ingest.recipes.connections import Connection, literal, parquet
from ingest.recipes.credentials import cleaned
from studies.builds.errors import LostFileError, NotInDataError, blaming_pack
from studies.builds.reader import OpenBuild
from studies.builds.recipe import Recipe, stored_recipe
from studies.packs.reader import PackedBuild
from studies.registry import TABLES
from studies.tables.declaration import Column, identifier
from studies.tables.intervals import MACROS
from studies.tables.selection import Selection

PAGE_TABLES, DIRECTORY = "page_tables", "directory"
_DOCUMENTED = {name.replace("-", "_"): table for name, table in TABLES.items()}
_SQL_TYPES = {pa.string(): "VARCHAR", pa.int64(): "BIGINT", pa.float64(): "DOUBLE", pa.bool_(): "BOOLEAN"}


class SqlTables:
    def __init__(self, connection: Connection, build: OpenBuild) -> None:
        self._connection = connection
        self._build = replace(build, pinned=build.version is not None)  # its files and studies are the version's too
        self.defined: set[str] = set()

    def define(self, name: str, *, in_order: bool) -> None:
        """As a view, so that DuckDB reads no more of the files than the query needs."""
        if name not in (names := [*_DOCUMENTED, PAGE_TABLES, DIRECTORY]):
            raise no_such("table", name, names, "SHOW TABLES lists them.")
        # The products that it reads may have the names of tables, so they are in a database that no query sees.
        self._connection.execute(f"ATTACH ':memory:' AS behind_{name} (HIDDEN true); USE behind_{name}")
        with blaming_pack(self._build):
            rows = self._documented(name, in_order) if name in _DOCUMENTED else self._input(name)
            self._connection.execute(f"CREATE VIEW seen AS {rows}")
        self._connection.execute(f'USE memory; CREATE VIEW "{name}" AS FROM behind_{name}.seen')
        self.defined.add(name)

    def outline(self, but: Set[str]) -> None:
        """For a query that lists tables: each with its columns and no rows, so that no file is opened."""
        with blaming_pack(self._build):
            found = {name: whole(table, self._build) for name, table in _DOCUMENTED.items()}
            schemas = {name: arrow_schema(selection) for name, selection in found.items() if selection}
            schemas |= {name: _schema_of(name) for name in (PAGE_TABLES, DIRECTORY) if self._files(name)}
        for name, schema in schemas.items():
            if name in but:
                self.define(name, in_order=False)
            else:
                self._connection.from_arrow(schema.empty_table()).create(name)

    def _documented(self, name: str, in_order: bool) -> str:
        selection = Selection(_DOCUMENTED[name], self._build, {})
        query, products = selection.ordered_query if in_order else selection.query, selection.build.products
        self._connection.execute(MACROS)
        if not products.define(self._connection, products.named_in(query.sql)):
            selection.build.check_files()
        for frame_name, frame in query.frames.items():
            self._connection.from_arrow(frame).create(frame_name)
        for key, value in query.arguments.items():  # a view takes no arguments
            self._connection.execute(f'SET VARIABLE "{name}.{key}" = ?', [value])
        variables = {f"${key}": f"getvariable({literal(f'{name}.{key}')})" for key in query.arguments}
        sql = re.sub(r"\$\w+", lambda found: variables.get(found[0], found[0]), query.sql)
        return f"SELECT {', '.join(_cell(selection, column) for column in selection.columns)} FROM ({sql})"

    def _input(self, name: str) -> str:
        if not (files := self._files(name)):
            raise NotInDataError(f"The answer is not in this data: {self._why_no(name)}")
        if storage.missing(files):  # as after `reread`
            lost = f"Files of {name} in {self._build.full_name} are no longer stored."
            raise LostFileError(f"{lost} A newer version may have others in their place.")
        # Read by name, a table with no rows adds the columns that older files lack.
        self._connection.from_arrow(_schema_of(name).empty_table()).create("template")
        stored = parquet([storage.address(file) for file in files], by_name=True)
        return cleaned(self._connection, f"(FROM template UNION ALL BY NAME FROM {stored})")

    def _files(self, name: str) -> list[str]:
        if (recipe := self._recipe) is None:
            return []
        return recipe.directory_files if name == DIRECTORY else [one.file for one in recipe.page_tables if one.file]

    def _why_no(self, name: str) -> str:
        build, recipe, what = self._build, self._recipe, name.replace("_", " ")
        if recipe is None:
            return f"{build.full_name} does not name its files. `crawl-atlas reindex {build.name}` makes one that does."
        if build.is_from_a_pack and (recipe.page_tables if name == PAGE_TABLES else recipe.provenance.directory):
            return f"{build.name} was packed without its {what}. Ask its maker for a pack with --pages."
        return f"{build.full_name} has no {what}."

    @cached_property
    def _recipe(self) -> Recipe | None:
        return self._build.recipe if isinstance(self._build, PackedBuild) else stored_recipe(self._build.folder)


def _cell(selection: Selection, column: Column) -> str:
    """With the type that it has in Parquet."""
    name = identifier(column.name)
    return f"{name if selection.has(column) else 'NULL'}::{_SQL_TYPES[column.arrow_type]} AS {name}"


def _schema_of(name: str) -> pa.Schema:
    from ingest.imports.host_languages import DIRECTORY_SCHEMA  # slow to import

    return SCHEMA if name == PAGE_TABLES else DIRECTORY_SCHEMA
