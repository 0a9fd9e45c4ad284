"""A language directory from a file."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq

from ingest import storage
from ingest.errors import InputError
from ingest.imports.host_languages import count_parquet, count_text, write_part
from ingest.imports.missing_values import Gaps
from ingest.jobs.model import State
from ingest.models import Dataset, Directory, DirectoryPart
from ingest.sources.source import Source

MAX_TEXT_FILE_BYTES = 100 * 2**20


def store_directory(
    dataset: Dataset, source: Source, patience: float, notify: Callable[[str], object]
) -> DirectoryPart:
    """Its one part. If that is new, neither it nor its directory has been saved."""
    gaps = Gaps()
    with tempfile.TemporaryDirectory() as folder:
        local = Path(folder) / "hosts.parquet"
        if source.name.lower().endswith((".parquet", ".pq")):
            with source.open() as file:
                entries = write_part(count_parquet(source.name, file, gaps), local)
        else:
            entries = write_part([count_text(source.name, source.read(MAX_TEXT_FILE_BYTES, patience), gaps)], local)
        gaps.tell(source.name, notify)
        if not entries:
            raise InputError(f"{source.name} gives the language of no host.")
        if (in_use := dataset.directory) and in_use.source == source.name and _holds_the_same(in_use, local):
            notify(f"{dataset} has this directory already.")
            return in_use.parts.get()
        directory = Directory(source=source.name)
        storage.move_in(local, stored := f"{directory.folder}/{local.name}")
    return DirectoryPart(directory=directory, location=source.location, file=stored, state=State.DONE)


def _holds_the_same(directory: Directory, local: Path) -> bool:
    with suppress(FileNotFoundError), storage.filesystem().open(storage.address(directory.parts.all()[0].file)) as file:
        stored, fresh = pq.ParquetFile(file), pq.ParquetFile(local)
        groups = range(fresh.num_row_groups)
        return stored.num_row_groups == len(groups) and all(
            stored.read_row_group(group).equals(fresh.read_row_group(group)) for group in groups
        )
    return False
