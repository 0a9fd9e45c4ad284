"""A version's products and inputs as a pack holds them: in today's shape, and with nothing that the site would hide."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import IO

from django.conf import settings
from msgspec.structs import replace

from ingest import storage
from ingest.errors import InputError
from ingest.recipes import relations
from ingest.recipes.connections import connect, literal, parquet
from ingest.recipes.credentials import cleaned, has_credentials
from ingest.recipes.inputs import PageTable, ShardEntry
from studies.builds.manifest import StoredProduct
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.builds.recipe import Recipe, stored_recipe
from studies.builds.sql_files import product_versions
from studies.packs.format import INPUTS_FOLDER


class PackedTables(AbstractContextManager["PackedTables"]):
    def __init__(self, build: OpenBuild, scratch: Path) -> None:
        self.files: dict[str, Callable[[], IO[bytes]]] = {}  # how to open each, by its name in the pack
        self._build, self._scratch = build, scratch
        self._connection = connect(settings.ATLAS_MEMORY_MB // 2, scratch / "spill")
        self._connection.execute("SET preserve_insertion_order = true")

    def __exit__(self, *error: object) -> None:
        self._connection.close()

    def products(self) -> dict[str, StoredProduct]:
        stored, today, packed = self._build.products, product_versions(), {}
        for name in sorted(stored.queries):
            is_current = name in stored.products and stored.products[name].version == today[name]
            if is_current and not self._have_credentials(stored.files_of(name)):
                packed[name] = one = stored.products[name]
                if one.shared_folder:
                    packed[name] = replace(one, files=[f"{name}.parquet"], shared_folder="")
                self._copy(dict(zip(packed[name].files, stored.files_of(name), strict=True)))
            else:
                stored.define(self._connection, [name])
                packed[name] = StoredProduct(today[name], [self._write(f"{name}.parquet", f"FROM {name}")])
        return packed

    def recipe(self, with_pages: bool) -> Recipe:
        """Its files are named as in the pack. An older recipe's own names for its sources may be secrets."""
        build, manifest = self._build, self._build.manifest
        stored = stored_recipe(build.folder)
        if with_pages and not stored and build.has(HAS_PAGES):
            raise InputError(
                f"Crawl Atlas 0.1.0 did not record the page tables of {build.full_name}. "
                f"`crawl-atlas reindex {build.name}` makes a version that can be packed with them."
            )
        stored = stored or Recipe(**manifest.origin_fields(), shards=[], directory_files=[], lists={})
        recipe = replace(
            stored,
            **manifest.origin_fields(),
            shards=self._shards(stored),
            lists={name: one for name, one in stored.lists.items() if name in manifest.provenance.lists},
            relations=stored.relations or sorted(_relations_of(build)),
        )
        if not with_pages or recipe.is_of_whole_crawls:
            return recipe.with_files(lambda _: "")
        if not recipe.files and manifest.provenance.pack:
            raise InputError(f"{build.name} came from a pack without its pages.")
        if storage.missing(recipe.files):
            raise InputError(
                f"Some page tables of {build.full_name} are gone, since its files were removed or read again. "
                "Pack its latest version, or leave out --pages."
            )
        return self._with_inputs(recipe)

    def own_list(self, recipe: Recipe) -> str:
        """Its request's list, as far as the build shows it. A slice of format 2 shows only the domains of its pages."""
        if "domains" not in self._build.manifest.request.values:
            return ""
        if not (sites := [one.site for one in recipe.sites]):
            self._build.products.define(self._connection, ["pages"])
            sites = [row[0] for row in self._connection.sql("SELECT DISTINCT domain FROM pages ORDER BY 1").fetchall()]
        return recipe.columns.as_text(sites)

    def _shards(self, stored: Recipe) -> list[ShardEntry]:
        if not self._build.holds(["shards"]):
            return []
        self._build.products.define(self._connection, ["shards"])
        rows = self._connection.sql("SELECT source, state, reason, shard, pages FROM shards ORDER BY position")
        tables, entries = stored.page_tables, []
        for source, state, reason, number, pages in rows.fetchall():
            table = None if number is None else tables[number] if tables else PageTable("", 1, "", pages, {})
            if table and self._build.manifest.provenance.slice:
                table = replace(table, sha256="")  # which is that of its parent's file
            entries.append(ShardEntry(source, state, reason, table, pages - table.pages if table else 0))
        return entries

    def _with_inputs(self, recipe: Recipe) -> Recipe:
        names, directory, recipe = {}, recipe.directory_files, replace(recipe, directory_files=[])
        for number, file in enumerate(recipe.files):
            names[file] = name = f"{INPUTS_FOLDER}/{number:06}.parquet"
            if self._have_credentials([file]):
                self._write(name, cleaned(self._connection, self._rows([file])))
            else:
                self._copy({name: file})
        recipe = recipe.with_files(names.__getitem__)
        if directory:  # a crawl's is a gigabyte, and one's own may name other hosts
            self._build.products.define(self._connection, ["hosts"])
            query = f"FROM {self._rows(directory)} WHERE host IN (SELECT host FROM hosts) ORDER BY ALL"
            recipe.directory_files = [self._write(f"{INPUTS_FOLDER}/directory.parquet", query)]
        return recipe

    def _have_credentials(self, files: list[str]) -> bool:
        return self._build.manifest.may_have_credentials and has_credentials(self._connection, self._rows(files))

    def _copy(self, stored: dict[str, str]) -> None:
        self.files |= {name: partial(storage.reading, file) for name, file in stored.items()}

    def _write(self, name: str, query: str) -> str:
        local = self._scratch / f"{len(self.files)}.parquet"
        self._connection.execute(f"COPY ({query}) TO {literal(local)} (FORMAT parquet, COMPRESSION zstd)")
        self.files[name] = lambda: local.open("rb")
        return name

    @staticmethod
    def _rows(files: list[str]) -> str:
        return parquet([storage.address(file) for file in files])


def _relations_of(build: OpenBuild) -> frozenset[str]:
    """For a recipe that does not list them."""
    if build.has(HAS_PAGES):
        return relations.OF_PAGES
    return relations.OF_A_WEB_GRAPH if build.has(HAS_LINKS) else relations.OF_AN_IMPORT
