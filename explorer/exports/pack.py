"""Writing a version as a pack. `studies/packs/` says what one holds, and reads it."""

import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import msgspec

from explorer.exports.pack_tables import PackedTables
from explorer.exports.remaking import papers
from ingest import __version__, storage
from ingest.errors import InputError
from studies.builds import runs
from studies.builds.errors import LostFileError
from studies.builds.manifest import FORMAT_VERSION, MANIFEST_FILE, RUNS_FOLDER
from studies.builds.reader import OpenBuild
from studies.builds.recipe import RECIPE_FILE
from studies.packs.format import CHECKSUMS_FILE, CONTENTS_FILE, Contents, checksums_text
from studies.versions.access import open_build

_CHUNK_BYTES = 2**20


def write_pack(build: OpenBuild, target: IO[bytes], *, with_pages: bool = False) -> bool:
    """The same version, words and studies give the same bytes. Says whether it could add any pages."""
    manifest = build.manifest
    if build.version is None:
        raise InputError(f"{build.name} is still being read. Wait for it, or pause it, and ask again.")
    build.check_files()
    notice = open_build(build.name, build.version, sees_private=True).kind.words.notice
    contents = Contents(FORMAT_VERSION, f"Crawl Atlas {__version__}", build.about, build.finished_runs(), notice)
    run_files, studies = _finished_runs(build, contents)

    with tempfile.TemporaryDirectory() as folder, PackedTables(build, Path(folder)) as tables:
        recipe = tables.recipe(with_pages)
        texts = {
            **papers(build, recipe, studies, tables.own_list(recipe)),
            CONTENTS_FILE: msgspec.json.format(msgspec.json.encode(contents)),
            MANIFEST_FILE: msgspec.json.encode(msgspec.structs.replace(manifest, products=tables.products())),
            RECIPE_FILE: msgspec.json.encode(recipe),
        }
        with zipfile.ZipFile(target, "w") as archive:
            for name, text in (texts | run_files).items():
                _add(archive, name, [text], len(text), is_text=True)
            for name, opening in tables.files.items():
                with opening() as file:
                    size = file.seek(0, 2)
                    file.seek(0)
                    _add(archive, name, iter(lambda: file.read(_CHUNK_BYTES), b""), size, is_text=False)
            listing = checksums_text({entry.filename: entry.CRC for entry in archive.infolist()})
            _add(archive, CHECKSUMS_FILE, [listing], len(listing), is_text=True)
    return bool(recipe.files)


def _finished_runs(build: OpenBuild, contents: Contents) -> tuple[dict[str, bytes], list[runs.Run]]:
    files: dict[str, bytes] = {}
    studies = []
    for finished in contents.runs:
        folder = f"{RUNS_FOLDER}/{finished.number}"
        try:
            studies.append(run := runs.read_run(stored := f"{build.folder}/{folder}"))
            files |= {f"{folder}/{name}": storage.read(f"{stored}/{name}") for name in run.files}
        except FileNotFoundError:
            raise LostFileError(
                f"Storage lacks files of study {finished.number}. Restore them from a backup, or delete the study."
            ) from None
    return files, studies


def _add(archive: zipfile.ZipFile, name: str, chunks: Iterable[bytes], size: int, *, is_text: bool) -> None:
    entry = zipfile.ZipInfo(name)
    entry.file_size, entry.external_attr = size, 0o644 << 16
    entry.compress_type = zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED
    with archive.open(entry, "w") as member:
        member.writelines(chunks)
