"""Finding the archives in a folder, by what its files hold."""

import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ingest.reading.archive import holds_archive
from ingest.reading.wacz import ARCHIVE_ENDINGS, is_archive_name

_UNFINISHED = (".open", ".part", ".crdownload")  # a crawler or a browser is still writing it
_CHUNK_BYTES = 2**14
_CHUNKS_LOOKED_AT = 2**8


def archives_in(folder: Path) -> list[Path]:
    return [file for file in _files_in(folder) if _is_archive(file)]


def archives_meant_in(folder: Path) -> list[Path]:
    """With the files that are only named like one, so that whoever reads the folder is told what is wrong with them."""
    return [file for file in _files_in(folder) if file.name.lower().endswith(ARCHIVE_ENDINGS) or _is_archive(file)]


def _files_in(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        if not file.name.startswith(".") and not file.name.endswith(_UNFINISHED) and file.is_file():
            yield file


def _is_archive(file: Path) -> bool:
    try:
        status = file.stat()
        return _starts_as_archive(file, (status.st_size, status.st_ctime_ns))
    except OSError:
        return False


@lru_cache(maxsize=2**17)
def _starts_as_archive(file: Path, stamp: object) -> bool:
    """The admin's form asks again at every change, so the answer is kept while the stamp holds."""
    try:
        with zipfile.ZipFile(file) as package:  # its archives may come after gigabytes of other files
            if any(map(is_archive_name, package.namelist())):
                return True
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        pass
    with file.open("rb") as data:
        return holds_archive(islice(iter(lambda: data.read(_CHUNK_BYTES), b""), _CHUNKS_LOOKED_AT))
