"""Making a pack's build a version of this installation."""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from typing import IO
from uuid import uuid4

import msgspec
from django.db import DataError, IntegrityError
from django.utils import timezone
from msgspec.structs import replace

from ingest import storage
from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.models import Dataset
from ingest.recipes.inputs import Inputs
from ingest.recipes.relations import DIRECTORY
from studies.builds.manifest import RUNS_FOLDER, write_manifest
from studies.builds.recipe import RECIPE_FILE
from studies.builds.runs import read_run
from studies.models import Build, BuildCounter, ChosenLists, ScalingRun
from studies.packs.format import CHECKSUMS_FILE, INPUTS_FOLDER
from studies.packs.reader import Pack

_COPIERS = 4  # so that one waits for the disk while another reads


class Unpacking:
    """The `Arrival` of a pack."""

    def __init__(self, file: IO[bytes], name: str, folder: str) -> None:
        self._pack = pack = Pack(file, name)
        self._folder, self._build_folder = folder, f"{folder}/builds/{uuid4()}-index"
        provenance = replace(pack.manifest.provenance, pack=pack.contents.software)
        self._manifest = manifest = replace(pack.manifest, provenance=provenance)
        self._recipe = recipe = pack.recipe.with_files(self._stored_name)

        self.name, self.version, self.crawl_files = manifest.dataset, manifest.version or 1, manifest.crawl_files
        self.identity = hashlib.sha256(pack.members.read(CHECKSUMS_FILE)).hexdigest()
        self.about, self.notice = pack.contents.about, pack.contents.notice
        self.shards, self.relations, self.has_inputs = recipe.shards, recipe.relations, bool(recipe.files)
        tables = recipe.tables | {DIRECTORY: recipe.directory_files}
        self.inputs = Inputs(**manifest.origin_fields(), tables=tables, sites=recipe.sites)

    def store(self) -> None:
        members = self._pack.members
        if storage.is_local():
            _check_room(members.name, members.unpacked_size)
        with ThreadPoolExecutor(_COPIERS) as copiers:
            try:
                list(copiers.map(self._store, sorted(members.names)))
            finally:
                copiers.shutdown(cancel_futures=True)

    def install(self, dataset: Dataset) -> None:
        """It keeps its number, unless a version of this name has had that."""
        number = max(self.version, BuildCounter.next_for(dataset.name))
        write_manifest(self._build_folder, replace(self._manifest, dataset=dataset.name, version=number))
        storage.write(f"{self._build_folder}/{RECIPE_FILE}", msgspec.json.encode(self._recipe))
        done = {"state": State.DONE, "finished_at": timezone.now()}
        try:
            BuildCounter.objects.update_or_create(dataset_name=dataset.name, defaults={"last_number": number})
            build = dataset.builds.create(revision=dataset.revision, number=number, folder=self._build_folder, **done)
            ChosenLists.objects.create(dataset=dataset, contents=msgspec.to_builtins(self._recipe.lists))
            for run in self._pack.contents.runs:
                self._install_run(build, run.number, run.edition, done)
        except (DataError, IntegrityError, OverflowError):
            raise self._pack.members.refusal("its lists or studies cannot be stored as they are") from None
        storage.remove(f"{self._folder}/{RUNS_FOLDER}")

    def _install_run(self, build: Build, number: int, edition: int, done: dict[str, object]) -> None:
        """It gets the next number of this installation."""
        run = read_run(arrived := f"{self._folder}/{RUNS_FOLDER}/{number}")
        asked = {"sizes": ",".join(map(str, run.sizes)), "repeats": run.repeats, "seed": run.seed, "level": run.level}
        row = ScalingRun.objects.create(build=build, edition=edition, endorsed_at=timezone.now(), **asked, **done)
        for name in self._pack.run_files[number]:
            storage.write(f"{row.folder}/{name}", storage.read(f"{arrived}/{name}"))

    def _store(self, member: str) -> None:
        pack, chunks = self._pack, self._pack.members.chunks(member)
        if not (pack.is_a_table(member) or pack.is_of_a_run(member)):
            for _ in chunks:  # for its checksum
                pass
            return
        with storage.writing(stored := self._stored_name(member)) as file:
            file.writelines(chunks)
        if pack.is_a_table(member):
            with storage.reading(stored) as file:
                pack.check_table(member, file)

    def _stored_name(self, member: str) -> str:
        """Inputs outlive the version, and runs wait beside it for their numbers."""
        is_beside = member.partition("/")[0] in (INPUTS_FOLDER, RUNS_FOLDER)
        return f"{self._folder if is_beside else self._build_folder}/{member}"


def _check_room(name: str, size: int) -> None:
    storage.filesystem().makedirs(store := storage.address(""), exist_ok=True)
    if size > (free := shutil.disk_usage(store).free):
        raise InputError(f"{name} unpacks to {size // 2**20:,} MiB, and the disk has {free // 2**20:,} MiB free.")
