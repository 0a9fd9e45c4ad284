"""A pack, checked: to copy into an installation, or to read where it lies."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ingest import storage
from ingest.errors import InputError
from ingest.formats.page import PAGE_TABLE_VERSION
from ingest.recipes.relations import DIRECTORY, PAGE_TABLES
from studies.builds import runs
from studies.builds.manifest import FORMAT_VERSION, MANIFEST_FILE, RUNS_FOLDER, Manifest
from studies.builds.reader import OpenBuild
from studies.builds.recipe import RECIPE_FILE, Recipe
from studies.builds.sql_files import product_versions
from studies.packs import checks, shapes
from studies.packs.format import CONTENTS_FILE, Contents
from studies.packs.members import Members, PackError

MEMBERS_OF_A_RUN = "run.members"  # its name among the shapes

_MOST_GROWTH = 1000  # of a Parquet file as it is read, in bytes or in rows, besides the allowance
_ALLOWANCE = 2**26


class Pack:
    """To make one checks all but its Parquet files. Whoever unpacks one of those calls `check_table`."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.members = members = Members(file, name)
        self.contents = members.decode(CONTENTS_FILE, Contents)
        self.manifest = members.decode(MANIFEST_FILE, Manifest)
        self.recipe = members.decode(RECIPE_FILE, Recipe)
        if self._is_newer():
            raise members.newer()
        self._refuse(checks.faults_of_contents(self.contents))
        self._refuse(checks.faults_of_manifest(self.manifest))
        self._refuse(checks.faults_of_figures(self.manifest))
        self._refuse(checks.faults_of_recipe(self.recipe))
        self.run_files = {run.number: self._checked_run(run.number) for run in self.contents.runs}
        self._of_runs = {f"{RUNS_FOLDER}/{number}/{file}" for number, files in self.run_files.items() for file in files}
        self.relations = self._relation_of_each_table()
        if lacking := self.relations.keys() - members.names:
            raise members.refusal(f"it lacks {min(lacking)[:80]!a}")

    def check_table(self, member: str, file: IO[bytes]) -> None:
        """By its footer."""
        try:
            table = pq.ParquetFile(file)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            size = sum(max(group.total_byte_size, group.num_rows) for group in groups)
            shape = shapes.shape_of(table.schema_arrow)
        except (pa.ArrowException, OSError, ValueError):
            raise self.members.refusal(f"{member} is no Parquet file") from None
        if max(size, table.metadata.num_rows) > _MOST_GROWTH * file.seek(0, 2) + _ALLOWANCE:
            raise self.members.refusal(f"{member} would unpack to far more than a real table does")
        if misfit := shapes.misfit(*self.relations[member], shape):
            raise self.members.refusal(f"{member} has the wrong shape, since it {misfit}")

    def _is_newer(self) -> bool:
        today = product_versions()
        return (
            self.manifest.format > FORMAT_VERSION
            or any(one.version > today.get(name, one.version) for name, one in self.manifest.products.items())
            or any(table.version > PAGE_TABLE_VERSION for table in self.recipe.page_tables)
        )

    def _checked_run(self, number: int) -> list[str]:
        """The names of its files."""
        folder = f"{RUNS_FOLDER}/{number}"
        run = self.members.decode(f"{folder}/{runs.RUN_FILE}", runs.Run)
        self.members.decode(f"{folder}/{runs.RUN_FILE}", checks.RunShape)
        self._refuse(checks.faults_of_run(run))
        for place in range(run.measured):
            sample = self.members.decode(f"{folder}/{runs.sample_file(place + 1)}", checks.SampleShape)
            if sample.files not in run.sizes or not 1 <= sample.repeat <= run.repeats:
                raise self.members.refusal(f"study {number} has a sample that it did not ask for")
        return run.files

    def _relation_of_each_table(self) -> dict[str, tuple[str, int]]:
        """With its version, by the name of its file."""
        recipe, products = self.recipe, self.manifest.products
        inputs = recipe.tables | {DIRECTORY: recipe.directory_files}
        return {
            **{file: (name, product.version) for name, product in products.items() for file in product.files},
            **{table.file: (PAGE_TABLES, table.version) for table in recipe.page_tables if table.file},
            **{file: (name, 0) for name, files in inputs.items() for file in files},
            **{file: (MEMBERS_OF_A_RUN, 0) for file in self._of_runs if file.endswith(runs.MEMBERS_FILE)},
        }

    def is_a_table(self, member: str) -> bool:
        return member in self.relations

    def is_of_a_run(self, member: str) -> bool:
        return member in self._of_runs

    def _refuse(self, faults: Iterable[str]) -> None:
        for fault in faults:
            raise self.members.refusal(fault)


class _Unpacked:
    """A pack's files, each put into a temporary folder when it is first asked for."""

    def __init__(self, pack: Pack, file: IO[bytes]) -> None:
        self.names, self._pack, self._lock = pack.members.names, pack, threading.Lock()
        self._folder = Path(tempfile.mkdtemp(prefix="crawl-atlas-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        weakref.finalize(self, file.close)

    def path_of(self, name: str) -> Path:
        with self._lock:
            if not (path := self._folder / name.replace("/", " ")).exists() and name in self.names:
                with (partial := self._folder / ".partial").open("w+b") as file:
                    file.writelines(self._pack.members.chunks(name))
                    if self._pack.is_a_table(name):
                        self._pack.check_table(name, file)
                partial.rename(path)
        return path


@dataclass(frozen=True)
class PackedBuild(OpenBuild):
    """It needs no database and no home."""

    recipe: Recipe
    files: storage.Mounted  # which stay for as long as this does

    @property
    def is_from_a_pack(self) -> bool:
        return True


def open_pack(path: Path, name: str = "") -> PackedBuild:
    """`name` is for messages, if not the file's own."""
    name = name or path.name
    try:
        file = path.open("rb")
    except OSError as error:
        raise PackError(f"{name} cannot be opened: {error.strerror}.") from None
    try:
        pack = Pack(file, name)
    except InputError:
        file.close()
        raise
    folder = storage.mount(files := _Unpacked(pack, file))
    manifest, contents = pack.manifest, pack.contents
    recipe = pack.recipe.with_files(lambda member: f"{folder}/{member}")
    return PackedBuild(
        manifest.dataset, manifest.version, folder, recipe, files, about=contents.about, runs=tuple(contents.runs)
    )
